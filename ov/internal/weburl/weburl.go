// Package weburl checks the addresses and headers that settings name. A hook reads
// such settings, so it links neither an HTTP client nor net/url; see package early.
package weburl

import (
	"errors"
	"net/netip"
	"strings"
	"unicode"
)

// Check accepts an HTTPS URL, or an HTTP one on this machine. The error does not repeat the address.
func Check(address string) error {
	scheme, authority, _ := strings.Cut(strings.ToLower(address), "://")
	if end := strings.IndexAny(authority, "/?#"); end >= 0 {
		authority = authority[:end]
	}
	host, plain := hostOf(authority)
	ip, _ := netip.ParseAddr(host)
	isLocal := host == "localhost" || ip.IsLoopback()
	switch {
	case strings.Contains(authority, "@"):
		return errors.New("a URL must not hold a user name or a password")
	case !plain || strings.ContainsFunc(address, unicode.IsControl):
		return errors.New("this is not a URL such as https://example.com/path")
	case scheme != "https" && (scheme != "http" || !isLocal):
		return errors.New("the URL must be https://, or http:// to this machine")
	}
	return nil
}

// hostOf accepts only a host and a port that every parser reads alike.
func hostOf(authority string) (host string, plain bool) {
	host = authority
	if rest, hasPort := strings.CutSuffix(strings.TrimRight(authority, "0123456789"), ":"); hasPort {
		host = rest
	}
	if ip, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil && ip.Is6() {
		return ip.String(), host == "["+strings.Trim(host, "[]")+"]" && ip.Zone() == ""
	}
	isOdd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-._", r)
	}
	return host, host != "" && !strings.ContainsFunc(host, isOdd)
}

// Display returns an address without its query, where signed URLs keep their credential.
func Display(address string) string {
	address, _, _ = strings.Cut(address, "?")
	return address
}

// ValidHeader reports whether HTTP can carry a header.
func ValidHeader(name, value string) bool {
	const token = "abcdefghijklmnopqrstuvwxyz0123456789!#$%&'*+-.^_`|~"
	return name != "" && strings.Trim(strings.ToLower(name), token) == "" &&
		!strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r == 0x7f })
}
