package contextual

import (
	"net/url"
	"strings"

	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/secret/internal/ascii"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/shared/verdict"
)

const maxAuthority = 512

func isAuthorityByte(c byte) bool {
	return c > ' ' && c < 0x7f && c != '/' && c != '<' && c != '\\' && !isQuote(c)
}

// url reads the user and password of a URL whose authority starts at i.
func (f *Finder) url(i int) {
	authority := f.Text[i:skip(f.Text, i, maxAuthority, isAuthorityByte)]
	at := strings.LastIndexByte(authority, '@')
	if at < 0 {
		return
	}
	user, password, _ := strings.Cut(authority[:at], ":")
	if strings.ContainsAny(user, "?#,[") {
		return
	}
	if !f.login(i+len(user)+1, password, authority[at+1:]) && all(user, isNameByte) && !contains(authority[at:], "sentry") {
		// Some services take a token as the user. Sentry's is public.
		f.report(urlPassword, grade(user, sensitive.Hinted, true, false), i, i+len(user))
	}
}

// dsn reads user:password@tcp(host), the form of Go's MySQL driver, given its @.
func (f *Finder) dsn(at int) {
	s := f.Text
	start := skipBack(s, at, maxGap, func(c byte) bool { return isAuthorityByte(c) && c != '(' })
	if user, password, ok := strings.Cut(s[start:at], ":"); ok {
		f.login(start+len(user)+1, password, window(s, at+len("@tcp("), at+maxGap))
	}
}

// oracleLogin reads user/password@host at i in a JDBC URL.
func (f *Finder) oracleLogin(i int) {
	s := f.Text
	start := skip(s, i, maxGap, isNameByte) + 1
	if peek(s, start-1) != '/' {
		return
	}
	if password, host, ok := strings.Cut(s[start:skip(s, start, maxGap, isAuthorityByte)], "@"); ok {
		f.login(start, password, host)
	}
}

// login reports the password at start. One for this machine is high only if it is generated.
func (f *Finder) login(start int, password, host string) bool {
	plain, err := url.PathUnescape(password)
	if err != nil {
		plain = password
	}
	severity := gradeLogin(plain)
	if severity == verdict.High && fold.HasPrefix(host, "localhost", "127.", "0.0.0.0", "[::1]") {
		severity = grade(plain, sensitive.Password, true, true)
	}
	return f.report(urlPassword, severity, start, start+len(password))
}

// inAddress reads a key in a URL on the service's host n: after the version, as in
// infura.io/v3/x, or under the name appid.
func (f *Finder) inAddress(n name) {
	s := f.Text
	if version := skip(s, n.end+len("/v"), 2, isDigit); fold.At(s, n.end, "/v") && peek(s, version) == '/' {
		f.inURL(n, version+1)
	}
	if !fold.At(s, n.start-len("://"), "://") {
		return
	}
	address := s[n.end:skip(s, n.end, 2*maxGap, func(c byte) bool { return c > ' ' && c != ':' && !isQuote(c) })]
	if _, id, ok := strings.Cut(address, "appid="); ok && skip(id, 0, len(id), isHex) == 32 {
		f.inURL(n, n.end+len(address)-len(id))
	}
}

// inURL reads the step of a URL at start as a key.
func (f *Finder) inURL(n name, start int) {
	if end := skip(f.Text, start, 128, ascii.Base64URL.Has); end-start >= 20 {
		n.kind = sensitive.Hinted
		f.assigned(n, literal{start, end, end, true}, false)
	}
}
