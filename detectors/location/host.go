package location

import (
	"net/netip"
	"strconv"
	"strings"

	"github.com/ov-guard/ov/shared/urltext"
)

// Reach says how far away a host is.
type Reach uint8

// The reaches.
const (
	Public Reach = iota
	// Loopback is this machine.
	Loopback
	// Internal is a private or link-local address, or a name that only a private network resolves.
	Internal
)

// Host returns the lower-case host of a URL or of "user@host:port", as a browser
// would read it. It is empty if there is none.
func Host(address string) string {
	address = strings.Map(foldAddress, strings.TrimSpace(address))
	scheme, rest, _ := strings.Cut(address, ":")
	switch strings.ToLower(scheme) {
	case "file":
		return ""
	case "http", "https", "ws", "wss", "ftp":
		address = rest
	default:
		if strings.HasPrefix(rest, "//") {
			address = rest
		}
	}
	address = strings.TrimLeft(address, "/")
	if end := strings.IndexAny(address, "/?#"); end >= 0 {
		address = address[:end]
	}
	host := address[strings.LastIndexByte(address, '@')+1:]
	if inner, ok := strings.CutPrefix(host, "["); ok {
		host, _, _ = strings.Cut(inner, "]")
		host, _, _ = strings.Cut(host, "%")
	} else if strings.Count(host, ":") == 1 {
		host, _, _ = strings.Cut(host, ":")
	}
	host = strings.Map(foldAddress, urltext.Unescape(host))
	return strings.TrimRight(strings.ToLower(host), ".")
}

// foldAddress maps the characters that URL parsers drop or take for ASCII.
func foldAddress(r rune) rune {
	switch {
	case strings.ContainsRune("\t\n\r\u00ad\u200b", r):
		return -1
	case r == '\\':
		return '/'
	case r == '。' || r == '｡':
		return '.'
	case r >= '！' && r <= '～':
		return r - '！' + '!'
	case r >= '①' && r <= '⑨':
		return r - '①' + '1'
	case r == '⓪':
		return '0'
	case r >= 'ⓐ' && r <= 'ⓩ':
		return r - 'ⓐ' + 'a'
	}
	return r
}

// ReachOf judges a result of Host by its spelling alone, with no DNS look-up.
func ReachOf(host string) Reach {
	if addr, ok := parseAddress(host); ok {
		return reachOfAddress(addr)
	}
	switch {
	case host == "":
		return Public
	case inDomain(host, "localhost localhost.localdomain ip6-localhost ip6-loopback host.docker.internal"),
		inDomain(host, "localtest.me lvh.me vcap.me"):
		return Loopback
	case inDomain(host, "nip.io sslip.io xip.io traefik.me"):
		return reachOfWildcard(host)
	case !strings.Contains(host, "."),
		inDomain(host, "internal local localdomain lan home corp intranet private home.arpa"),
		inDomain(host, "svc consul ts.net metadata.goog"):
		return Internal
	}
	return Public
}

func inDomain(host, domains string) bool {
	for domain := range strings.FieldsSeq(domains) {
		if rest, ok := strings.CutSuffix(host, domain); ok && (rest == "" || strings.HasSuffix(rest, ".")) {
			return true
		}
	}
	return false
}

// reachOfWildcard reads the address out of a name such as app.10-0-0-1.nip.io, which resolves to it.
func reachOfWildcard(host string) Reach {
	labels := strings.FieldsFunc(host, func(r rune) bool { return r == '.' || r == '-' })
	labels = labels[:len(labels)-2]
	if len(labels) == 0 {
		return Public
	}
	dotted, hex := strings.Join(labels[max(0, len(labels)-4):], "."), "0x"+labels[len(labels)-1]
	for _, spelling := range [...]string{dotted, hex} {
		if addr, ok := parseAddress(spelling); ok {
			return reachOfAddress(addr)
		}
	}
	return Public
}

// parseAddress also takes what inet_aton does: fewer than four parts, each in decimal, octal or hex.
func parseAddress(host string) (netip.Addr, bool) {
	if strings.Contains(host, ":") {
		addr, err := netip.ParseAddr(host)
		return addr, err == nil
	}
	parts := strings.SplitN(host, ".", 4)
	var number uint64
	for i, part := range parts {
		bits, shift := 8, 24-8*i
		if i == len(parts)-1 {
			bits, shift = 32-8*i, 0
		}
		n, err := strconv.ParseUint(part, 0, bits)
		if err != nil {
			return netip.Addr{}, false
		}
		number |= n << shift
	}
	return netip.AddrFrom4([4]byte{byte(number >> 24), byte(number >> 16), byte(number >> 8), byte(number)}), true
}

func reachOfAddress(addr netip.Addr) Reach {
	addr = addr.Unmap()
	if addr.IsLoopback() || addr.IsUnspecified() {
		return Loopback
	}
	if addr.IsPrivate() || addr.IsLinkLocalUnicast() || addr.IsMulticast() {
		return Internal
	}
	bytes := addr.As16()
	in := func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(addr) }
	switch {
	case in("::/96"), in("64:ff9b::/96"): // IPv4 inside IPv6: compatible and NAT64
		return reachOfAddress(netip.AddrFrom4([4]byte(bytes[12:])))
	case in("2002::/16"): // 6to4
		return reachOfAddress(netip.AddrFrom4([4]byte(bytes[2:6])))
	case in("0.0.0.0/8"), in("100.64.0.0/10"), in("192.0.0.0/24"), in("198.18.0.0/15"),
		in("240.0.0.0/4"), in("fec0::/10"):
		return Internal
	}
	return Public
}
