package contextual

import (
	"strings"

	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/sensitive"
)

// isKeyMaterial reports whether the name and value could be an input of a
// cipher's test. A name like api_key never is, whatever stands around it.
func isKeyMaterial(n name, label, value string) bool {
	if n.vendor || n.kind == sensitive.Password && !all(value, isHex) {
		return false
	}
	return fold.Contains(label, "traffic") ||
		!fold.Contains(label, "api", "access", "token", "client", "app", "auth", "consumer", "signing", "webhook")
}

// isCipherInput reports whether a key is written as tests of ciphers write theirs: as
// a number, or in hexadecimal that is decoded on the spot.
func (f *Finder) isCipherInput(n name, l literal) bool {
	value, before := f.textOf(l), window(f.Text, l.start-16, l.start)
	if all(value, isDigit) {
		return true
	}
	if !l.quoted {
		return fold.HasPrefix(value, "0x") && n.end < l.start && fold.HasSuffix(before, " = ", ":= ")
	}
	return all(value, isHex) && fold.HasSuffix(strings.TrimRight(before, `b"'`), "hex(", "hexlify(", "decodestring(",
		"hex!(", "hex2bin(", "hextobytes(", "hex.decode(")
}

// amongVectors reports whether the fields around a value are those of a test vector.
func (f *Finder) amongVectors(l literal) bool {
	const reach = 300
	if l.start >= f.vectorsEnd {
		f.vectorsEnd = l.end + reach/3
		before, behind := window(f.Text, l.start-reach, l.start), window(f.Text, l.end, l.end+reach)
		f.vectors = hasVectorField(before) || hasVectorField(behind)
	}
	return f.vectors
}

// hasVectorField reports whether a field in text is named for a cipher's other inputs or outputs, and holds data.
func hasVectorField(text string) bool {
	for i := 0; i < len(text); i++ {
		end := skip(text, i, len(text), func(c byte) bool { return isAlnum(c) || c == '_' })
		if end > i && isVectorField(fold.LastWord(text[i:end])) {
			start := skip(text, end, 24, func(c byte) bool { return !isAlnum(c) && c != '\n' })
			inner, _ := unwrap(text, start)
			start = fold.Skip(text, skipQuote(text, inner), "0x")
			data := text[start:skip(text, start, 32, isTokenByte)]
			if len(data) >= 8 && (all(data, isHex) || isDense(data)) {
				return true
			}
		}
		i = end
	}
	return false
}

func isVectorField(word string) bool {
	var buffer fold.Buffer
	switch string(buffer.Of(word)) {
	case "aad", "cipher", "ciphertext", "ct", "digest", "expect", "expected", "hash", "ikm", "in", "input", "iv",
		"mac", "md", "message", "msg", "nonce", "okm", "out", "output", "plain", "plaintext", "pt", "result", "seed",
		"shared", "sig", "signature", "tag", "text", "want":
		return true
	}
	return false
}
