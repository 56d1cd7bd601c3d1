package contextual

import (
	"strings"

	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/secret/internal/ascii"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/shared/verdict"
)

// assigned grades the value of a name, reports it if it is a credential, and says whether that settles the
// name. Unless the syntax makes it certain that the text is the value itself, only its shape can make it count.
func (f *Finder) assigned(n name, l literal, certain bool) bool {
	if l.end-l.start < minChosen {
		return false
	}
	detector := genericCredential
	if scheme, _, ok := strings.Cut(window(f.Text, l.start, min(l.end, l.start+12)), " "); ok && isScheme(scheme) {
		l.start += len(scheme) + 1
		detector, n.kind, certain = authorizationHeader, sensitive.Token, false
	}
	value, label := f.textOf(l), f.labelOf(n)
	repeatsName := strings.EqualFold(strings.TrimRight(value, "=:("), label)
	if repeatsName || ascii.IsEllipsis(f.Text, l.end) || isConcatenation(value) {
		return false
	}
	if found, isLogin := f.userAndPassword(label, l); isLogin {
		return found
	}
	severity := grade(value, n.kind, l.quoted, certain)
	switch {
	case severity == 0:
		return false
	case f.isIdentifier(n, l), isKeyMaterial(n, label, value) && f.amongVectors(l):
		return true
	case len(label) > 24 && isDense(label):
		return false // not a name, but encoded data that happens to hold one
	case n.kind == sensitive.Password:
		detector = genericPassword
	case n.vendor:
		detector = providerKey
	}
	switch {
	case isKeyMaterial(n, label, value) && f.isCipherInput(n, l):
		severity = verdict.Medium
	case f.mayBeHash(label, l), callsItFake(label):
		severity = verdict.Medium
	case severity == verdict.Medium && isTypedForService(n, label, value):
		severity = verdict.High
	case severity == verdict.High && isAWSSecret(value) && fold.HasSuffix(label, awsSecretNames[:]...):
		detector, severity = awsSecretKey, verdict.Critical
	}
	return f.report(detector, severity, l.start, l.end)
}

// isTypedForService is true of a key that was typed on the keyboard, where a service's name does the work of a prefix.
func isTypedForService(n name, label, value string) bool {
	if n.kind < sensitive.Token || len(value) < minTypedKey {
		return false
	}
	namesService := n.vendor || fold.HasSuffix(label, "_api_key", "_api_token") && !fold.Contains(label, "test")
	return namesService && all(value, isNameByte) && isTyped(value)
}

// callsItFake reports whether a name says that its value opens nothing.
func callsItFake(label string) bool {
	return fold.HasPrefix(label[strings.LastIndexByte(label, '.')+1:], "fake", "dummy", "mock", "bogus")
}

// mayBeHash is true of a digest in the password field of a record, or under a name that gives its algorithm.
// The password of a service, such as DB_PASSWORD, is as often made in hexadecimal, and is never stored hashed.
func (f *Finder) mayBeHash(label string, l literal) bool {
	value, _, _ := strings.Cut(f.textOf(l), ":") // its salt may follow
	if !hasDigestShape(value) {
		return false
	}
	if fold.Contains(label, "md5", "sha1", "sha2", "sha5") && fold.Contains(label, "pass", "pw") {
		return true
	}
	switch strings.TrimPrefix(label[strings.LastIndexByte(label, '.')+1:], "user_") {
	case "password", "Password", "passwd", "pass", "pwd", "userPassword":
		return l.quoted || fold.HasSuffix(f.Text[:l.start], ": ")
	}
	return false
}

// hasDigestShape leaves out 16 and 32 bytes in base64, since passwords are generated so.
func hasDigestShape(value string) bool {
	if strings.HasSuffix(value, "=") {
		return len(value) == 28 || len(value) == 88 // SHA-1 and SHA-512
	}
	return len(value) >= 32 && len(value)%4 == 0 && all(value, isHex)
}
