package contextual

import (
	"strings"

	"github.com/ov-guard/ov/shared/urltext"

	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/shared/verdict"
)

const maxAuthority = 512

func isAuthorityByte(c byte) bool { return c != '/' && (bareBytes.Has(c) || c == ',' || c == ';') }

// url reads the user, the password and the path of a URL whose authority starts at i.
func (f *Finder) url(i int) {
	authority := f.Text[i:skip(f.Text, i, maxAuthority, isAuthorityByte)]
	f.path(authority, i+len(authority))
	at := strings.LastIndexByte(authority, '@')
	if at < 0 {
		if user, _, ok := strings.Cut(authority, ":"); ok && all(user, isNameByte) {
			f.unescapedLogin(i + len(user))
		}
		return
	}
	user, password, _ := strings.Cut(authority[:at], ":")
	port, _, hasOptions := strings.Cut(password, ";")
	if hasOptions && all(port, isDigit) && hasAssignment(password) {
		return // host:1433;user=name@server
	}
	if strings.ContainsAny(user, "?#,[") || f.login(i+len(user)+1, password, authority[at+1:]) {
		return
	}
	// Some services take a token as the user. Sentry's is public.
	if all(user, isNameByte) && !contains(authority[at:], "sentry") {
		f.report(urlPassword, grade(user, sensitive.Hinted, true, false), i, i+len(user))
	}
}

// unescapedLogin reads the password after a colon, if it has signs that only a lax driver accepts in a URL.
func (f *Finder) unescapedLogin(colon int) {
	s := f.Text
	afterPort := skip(s, colon+1, len("65535"), isDigit)
	if afterPort > colon+1 && peek(s, afterPort) == '/' {
		return
	}
	inPassword := func(c byte) bool { return c > ' ' && strings.IndexByte(`@",;\`, c) < 0 }
	end := skip(s, colon+1, maxChosen, inPassword)
	if peek(s, end) == '@' && isAlnum(peek(s, end+1)) {
		f.login(colon+1, s[colon+1:end], window(s, end+1, end+maxGap))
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

// oracleLogin reads user/password@host at i, in a JDBC URL or after sqlplus.
func (f *Finder) oracleLogin(i int) {
	s := f.Text
	start := skip(s, i, maxGap, isNameByte) + 1
	if start > i+1 && peek(s, start-1) == '/' {
		password, host, _ := strings.Cut(s[start:skip(s, start, maxGap, isAuthorityByte)], "@")
		f.login(start, password, host)
	}
}

// login reports the password at start. One for this machine is high only if it is generated.
func (f *Finder) login(start int, password, host string) bool {
	plain := urltext.Unescape(password)
	severity := gradeLogin(plain)
	if severity == verdict.High && isThisMachine(host) {
		severity = grade(plain, sensitive.Password, true, true)
	}
	return f.report(urlPassword, severity, start, start+len(password))
}

func isThisMachine(host string) bool {
	return fold.HasPrefix(host, "localhost", "127.", "0.0.0.0", "[::1]")
}
