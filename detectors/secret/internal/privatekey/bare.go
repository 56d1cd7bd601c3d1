package privatekey

import (
	"bytes"
	"encoding/base64"
	"strings"

	"github.com/ov-guard/ov/detectors/secret/internal/ascii"
	"github.com/ov-guard/ov/detectors/secret/internal/sighting"
	"github.com/ov-guard/ov/shared/verdict"
)

// openingLength is how much base64 shows what a DER structure is.
const openingLength = 32

// pkcs is how the object identifiers of the PKCS standards start.
const pkcs = "\x2a\x86\x48\x86\xf7\x0d\x01"

// matchBare reads a key without its header, from the start of its base64.
func (m *Matcher) matchBare(at int) sighting.Sighting {
	if ascii.Base64.End(m.Text, at, openingLength) < at+openingLength || !ascii.StartsWord(m.Text, at) {
		return sighting.Sighting{}
	}
	opening, err := base64.StdEncoding.DecodeString(m.Text[at : at+openingLength])
	if err != nil || !opensKey(string(opening)) {
		return sighting.Sighting{}
	}
	b := readBody(m.Text, at)
	if b.length < shortestKey || b.isAbridged(m.Text) || isTrustStore(string(opening), m.Text, b) {
		return sighting.Sighting{}
	}
	key := keyAt(at, b.end)
	if footer, ok := footerAfter(m.Text, b.end); ok {
		key.End = footer.end
		// Go's convention for a key that was made to be published: no tool loads it under this label.
		if strings.HasSuffix(footer.label, "TESTING KEY") {
			key.Severity = verdict.Medium
		}
	}
	return key
}

// opensKey reports whether data starts as a private key does. Certificates,
// public keys and signed messages start with a SEQUENCE too, but never go on like these.
func opensKey(data string) bool {
	if strings.HasPrefix(data, "openssh-key-v1\x00") {
		return true
	}
	inside, ok := enterSequence(data)
	if !ok {
		return false
	}
	if algorithm, ok := enterSequence(inside); ok {
		// Encrypted PKCS #8 names a password-based scheme of PKCS #5 or #12.
		return strings.HasPrefix(algorithm, "\x06\x09"+pkcs+"\x05") ||
			strings.HasPrefix(algorithm, "\x06\x0a"+pkcs+"\x0c\x01")
	}
	rest, versioned := strings.CutPrefix(inside, "\x02\x01")
	if !versioned {
		return false
	}
	if algorithm, ok := enterSequence(rest[1:]); ok {
		// PKCS #8 is version 0 or 1, and PKCS #12 version 3.
		return rest[0] <= 3 && algorithm[0] == 0x06
	}
	// PKCS #1 and DSA go on with a long INTEGER, and SEC 1 with an OCTET STRING.
	isPKCS1 := rest[0] <= 1 && rest[1] == 0x02 && rest[2] >= 0x20
	isSEC1 := rest[0] == 1 && rest[1] == 0x04
	return isPKCS1 || isSEC1
}

// isTrustStore reports whether a body with this opening is a whole PKCS #12 file that
// holds only certificates. Its writers encrypt a key inside its bag, so the bag's type shows.
func isTrustStore(opening, text string, b body) bool {
	if !strings.HasPrefix(opening, "\x30\x82") || !strings.HasPrefix(opening[4:], "\x02\x01\x03") {
		return false
	}
	var joined strings.Builder
	for at := b.start; at < b.end; {
		start, end := nextRun(text, at, b.end)
		joined.WriteString(text[start:end])
		at = max(end, at+1)
	}
	file, _ := base64.StdEncoding.DecodeString(joined.String())
	const bag = pkcs + "\x0c\x0a\x01"
	return len(file) == 4+int(opening[2])<<8+int(opening[3]) &&
		!bytes.Contains(file, []byte(bag+"\x01")) && !bytes.Contains(file, []byte(bag+"\x02"))
}

// enterSequence returns what follows the tag and length of the SEQUENCE that opens data.
func enterSequence(data string) (string, bool) {
	if len(data) < 8 || data[0] != 0x30 || data[1] > 0x82 {
		return "", false
	}
	return data[2+max(int(data[1])-0x80, 0):], true
}
