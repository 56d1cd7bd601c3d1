// Package weburl checks the addresses and headers that settings name, without linking an HTTP client.
package weburl

import (
	"errors"
	"net/netip"
	"net/url"
	"strings"
)

// Parse accepts an HTTPS URL, or an HTTP one on this machine. The error does not repeat the address.
func Parse(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Hostname() == "":
		return nil, errors.New("this is not a URL such as https://example.com/path")
	case u.User != nil:
		return nil, errors.New("a URL must not hold a user name or a password")
	case !Private(u):
		return nil, errors.New("the URL must be https://, or http:// to this machine")
	}
	return u, nil
}

// Private reports whether nobody on the network can read a request to u.
func Private(u *url.URL) bool {
	ip, _ := netip.ParseAddr(u.Hostname())
	return u.Scheme == "https" || u.Scheme == "http" && (u.Hostname() == "localhost" || ip.IsLoopback())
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
