// Package match holds the kinds of pattern that a policy is written in. Each is
// cheap to make, since every call makes them all, and puts off real work until
// a text could match. No error repeats the pattern.
package match

import (
	"errors"
	"net/netip"
	"strings"

	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/shared/wildcard"
)

// Name matches a tool's name, in any letter case. It has * and alternatives joined by |.
type Name string

// ParseName reads a tool pattern.
func ParseName(source string) (Name, error) {
	// The client's own settings take "Bash(git *)" and "mcp__.*". Here those would silently match nothing.
	if strings.ContainsAny(source, "()^$,") || strings.Contains(source, ".*") {
		return "", errors.New(`write a name, with * for any text, such as "mcp__github__*"; a command goes in command`)
	}
	return Name(source), nil
}

// Match reports whether the pattern names tool. A server's name stands for all of its tools.
func (n Name) Match(tool string) bool {
	tool = strings.ToLower(tool)
	for name := range strings.SplitSeq(strings.ToLower(string(n)), "|") {
		name = strings.TrimSpace(name)
		namesServer := strings.HasPrefix(name, "mcp__") && strings.Count(name, "__") == 1
		if wildcard.Match(name, tool) || namesServer && strings.HasPrefix(tool, name+"__") {
			return true
		}
	}
	return false
}

// Host matches a host's name, with * for any text, or an address in a network such as 10.0.0.0/8.
type Host string

// ParseHost reads a host pattern.
func ParseHost(source string) (Host, error) {
	source = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(source)), ".")
	if !strings.ContainsAny(source, "/:@ ") {
		return Host(source), nil
	}
	if _, err := netip.ParsePrefix(source); err == nil {
		return Host(source), nil
	}
	if _, err := netip.ParseAddr(source); err == nil {
		return Host(location.Host("[" + source + "]")), nil
	}
	return "", errors.New(`write a host with no scheme, port or path, such as "*.example.com" or "10.0.0.0/8"`)
}

// Match reports whether the pattern names a result of location.Host.
func (h Host) Match(host string) bool {
	if !strings.Contains(string(h), "/") {
		return wildcard.Match(string(h), strings.TrimSuffix(host, "."))
	}
	network, _ := netip.ParsePrefix(string(h))
	address, _ := netip.ParseAddr(host)
	return network.Contains(address.Unmap())
}
