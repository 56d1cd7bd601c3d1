package contextual

import (
	"strings"

	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/secret/internal/ascii"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/shared/urltext"
	"github.com/ov-guard/ov/shared/verdict"
)

// isScheme reports whether the word comes before the credential in an Authorization header.
func isScheme(word string) bool {
	var buffer fold.Buffer
	switch string(buffer.Of(word)) {
	case "bearer", "token", "oauth", "apikey", "api-key", "key", "bot", "ssws", "splunk", "jwt",
		"geniekey", "ntlm", "negotiate", "basic":
		return true
	}
	return false
}

// bearer reads the token after the word Bearer, which ends at i.
func (f *Finder) bearer(at, i int) {
	s := f.Text
	if peek(s, i) != ' ' {
		f.stem(at, i)
		return
	}
	if l, ok := f.bare(skipBlanks(s, i)); ok && !ascii.IsEllipsis(s, l.end) {
		f.report(authorizationHeader, grade(f.textOf(l), sensitive.Token, false, false), l.start, l.end)
	}
}

// basic reads the encoded user and password at i.
func (f *Finder) basic(i int) {
	end := skip(f.Text, i, maxAuthority, isTokenByte)
	severity, _ := gradeBasic(f.Text[i:end])
	f.report(authorizationHeader, severity, i, end)
}

// cookies reads the sessions in a request's Cookie header, whose name is at [at, i).
// They soon expire and recorded tests are full of them, so they are hidden but never blocked.
func (f *Finder) cookies(at, i int) {
	s := f.Text
	if isNameByte(peek(s, at-1)) || i < f.cookiesEnd {
		return
	}
	for i = skipBlanks(s, i); ; i = skipBlanks(s, f.cookiesEnd+1) {
		sign := nameBytes.End(s, i, sensitive.MaxName)
		if peek(s, sign) != '=' {
			return
		}
		f.cookiesEnd = bareBytes.End(s, sign+1, maxValue)
		isSession := fold.Contains(s[i:sign], "sess") || fold.HasSuffix(s[i:sign], "sid")
		if isSession && isClearlyRandom(urltext.Unescape(s[sign+1:f.cookiesEnd])) {
			f.report(sessionCookie, verdict.Medium, sign+1, f.cookiesEnd)
		}
		if peek(s, f.cookiesEnd) != ';' {
			return
		}
	}
}

// userAndPassword reads a value that is user:password, in base64 or plainly,
// if the name or a scheme leads one to expect it.
func (f *Finder) userAndPassword(label string, l literal) (found, isLogin bool) {
	detector := dockerAuth
	if fold.At(f.Text, l.start-len("basic "), "basic ") {
		detector = authorizationHeader
	} else if !fold.HasSuffix(label, "auth") {
		return false, false
	}
	if severity, ok := gradeBasic(f.textOf(l)); ok {
		return f.report(detector, severity, l.start, l.end), true
	}
	user, password, _ := strings.Cut(f.textOf(l), ":")
	if !l.quoted || !isWord(user) || isWord(password) {
		return false, false
	}
	isPassword := all(password, isAlnum) || hasPasswordShape(password)
	found = isPassword &&
		f.report(genericPassword, grade(password, sensitive.Password, true, true), l.end-len(password), l.end)
	return found, found
}

// gradeBasic grades user:password in base64, and says whether the value is that.
func gradeBasic(value string) (verdict.Severity, bool) {
	text, isText := decodeText(value[:min(len(value), sampleSize)])
	user, password, isPair := strings.Cut(strings.TrimSpace(text), ":")
	if !isText || !isPair {
		return 0, false
	}
	password = urltext.Unescape(password)
	severity := gradeLogin(password)
	// Nobody encodes a long password with digits in it but to log in with it.
	if severity == verdict.Medium && len(password) >= minGenerated && hasPasswordShape(password) {
		severity = verdict.High
	}
	return max(severity, grade(user, sensitive.Hinted, true, false)), true
}
