package weburl

import (
	"net/netip"
	"net/url"
	"strings"
	"testing"
)

var cases = map[string]bool{
	"https://example.com": true, "HTTPS://Example.com:8443/a?b=c@d#e": true, "https://bücher.example/": true,
	"http://localhost:4318": true, "http://127.0.0.1/v1": true, "http://[::1]:80/": true, "https://[2001:db8::1]": true,
	"http://example.com": false, "http://localhost.example.com": false, "http://localhost@example.com": false,
	`http://localhost\.example.com`: false, "http://::1/": false, "https://example.com:port": false,
	"https://": false, "example.com": false, "ftp://localhost": false, "https://example.com/\n": false,
}

func TestOnlyPrivateAddressesPass(t *testing.T) {
	for address, want := range cases {
		if err := Check(address); (err == nil) != want {
			t.Errorf("Check(%q) = %v", address, err)
		}
	}
}

// FuzzTheClientGoesWhereWasChecked holds Check to the parser that makes the request.
func FuzzTheClientGoesWhereWasChecked(f *testing.F) {
	for address := range cases {
		f.Add(address)
	}
	f.Fuzz(func(t *testing.T, address string) {
		u, err := url.Parse(address)
		if err != nil || Check(address) != nil {
			return
		}
		ip, _ := netip.ParseAddr(u.Hostname())
		isLocal := strings.ToLower(u.Hostname()) == "localhost" || ip.IsLoopback()
		if u.User != nil || u.Scheme != "https" && !isLocal {
			t.Errorf("%q passes, and is read as %#v", address, u)
		}
	})
}
