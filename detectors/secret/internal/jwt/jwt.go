// Package jwt recognises signed and encrypted JSON Web Tokens.
package jwt

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"strings"

	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/secret/internal/ascii"
	"github.com/ov-guard/ov/detectors/secret/internal/sighting"
	"github.com/ov-guard/ov/shared/verdict"
)

// The detector's entry in the catalogue.
const (
	Name     = "jwt"
	About    = "Signed JSON Web Token"
	Severity = verdict.High
)

const (
	longestPart = 32 << 10
	// shortestSignature is well under HS256's 43 characters, and over what stands in for one in a test.
	shortestSignature = 20
	// evidence is that of a short prefix, so a provider whose token wraps a JWT keeps its name.
	evidence = 16
)

// Anchors returns how a JSON object starts in base64: with a quote, a space or a line break after its brace.
func Anchors() []string { return []string{"eyj", "eyai", "ewog", "ewoj", "ew0k"} }

// Matcher tests the anchors of one text, in ascending order.
type Matcher struct {
	Text string
	// reach is the end of the last header read.
	reach int
}

// Match reports the token, if any, that starts at offset at.
func (m *Matcher) Match(at int) (sighting.Sighting, bool) {
	if at < m.reach || m.Text[at] != 'e' || !ascii.StartsWord(m.Text, at) {
		return sighting.Sighting{}, false
	}
	// A signed token has three parts, and an encrypted one five.
	var parts [5]string
	count, end := 0, at-1
	for count == 0 || count < len(parts) && strings.HasPrefix(m.Text[end:], ".") {
		start := end + 1
		end = ascii.Base64URL.End(m.Text, start, longestPart)
		parts[count] = m.Text[start:end]
		end = ascii.PaddingEnd(m.Text, end)
		if count++; count == 3 && !strings.Contains(decode(parts[0]), `"enc"`) {
			break
		}
	}
	m.reach = at + len(parts[0])
	if count != 3 && count != 5 {
		return sighting.Sighting{}, false
	}
	if !strings.HasPrefix(parts[1], "eyJ") && !strings.Contains(decode(parts[0]), `"alg"`) {
		return sighting.Sighting{}, false
	}
	m.reach = end
	signature := parts[count-1]
	cutShort := ascii.IsEllipsis(m.Text, end) && len(signature) < 43
	if !isSigned(signature) || cutShort || isPublic(decode(parts[1])) || hasStockKey(parts[0]+"."+parts[1], signature) {
		return sighting.Harmless(at, end), true
	}
	return sighting.Sighting{Detector: Name, Severity: Severity, Start: at, End: end, Evidence: evidence}, true
}

// decode returns as much of a part as is base64.
func decode(part string) string {
	decoded, _ := base64.RawURLEncoding.DecodeString(part)
	return string(decoded)
}

// isSigned tells a signature from "signature_goes_here" and from one repeated character.
func isSigned(signature string) bool {
	lower := strings.ToLower(signature)
	return len(signature) >= shortestSignature && strings.Count(lower, lower[len(lower)-1:])*2 < len(lower) &&
		!fold.Contains(lower, "signature", "example", "xxxxxxxx")
}

// hasStockKey reports whether a token was signed with a key that tutorials use, so that anyone could have made it.
func hasStockKey(signed, signature string) bool {
	if len(signature) != base64.RawURLEncoding.EncodedLen(sha256.Size) {
		return false
	}
	for _, key := range [...]string{"secret", "your-256-bit-secret"} {
		mac := hmac.New(sha256.New, []byte(key))
		mac.Write([]byte(signed))
		if string(mac.Sum(nil)) == decode(signature) {
			return true
		}
	}
	return false
}

// isPublic reports whether the claims are those of a token that everyone is meant to have:
// Supabase's anonymous and local demo keys, a test's foo and bar, and the examples of jwt.io and RFC 7519.
func isPublic(claims string) bool {
	claims = strings.Join(strings.Fields(claims), "")
	for _, marks := range [...][2]string{
		{`"role":"anon"`, ""},
		{`"iss":"supabase-demo"`, ""},
		{`"sub":"1234567890"`, `"name":"JohnDoe"`},
		{`"foo":"bar"`, ""},
		{`"iss":"joe"`, `"exp":1300819380`},
	} {
		if strings.Contains(claims, marks[0]) && strings.Contains(claims, marks[1]) {
			return true
		}
	}
	return false
}
