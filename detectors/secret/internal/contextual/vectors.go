package contextual

import (
	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/sensitive"
)

// isKeyMaterial reports whether the name and value could be an input of a
// cipher's test. A name like api_key never is, whatever stands around it.
func isKeyMaterial(n name, label, value string) bool {
	if n.vendor || n.kind == sensitive.Password && !all(value, isHex) {
		return false
	}
	return fold.Contains(label, "traffic") || !fold.Contains(label, "api", "access", "token", "client", "app", "auth", "consumer", "signing", "webhook")
}

// amongVectors reports whether the fields around a value are those of a test vector.
func (f *Finder) amongVectors(l literal) bool {
	const reach = 300
	if l.start < f.vectorsEnd {
		return f.vectors
	}
	f.vectorsEnd = l.end + reach/3
	f.vectors = vectorWords(window(f.Text, l.start-reach, l.start))+vectorWords(window(f.Text, l.end, l.end+reach)) > 0
	return f.vectors
}

// vectorWords counts the fields in text that are named for a cipher's other inputs and outputs, and hold data.
func vectorWords(text string) int {
	found := 0
	for i := 0; i < len(text); i++ {
		end := skip(text, i, len(text), func(c byte) bool { return isAlnum(c) || c == '_' })
		if end > i && isVectorField(fold.LastWord(text[i:end])) {
			start := skip(text, end, 24, func(c byte) bool { return !isAlnum(c) && c != '\n' })
			inner, _ := unwrap(text, start)
			start = skipQuote(text, inner)
			if data := text[start:skip(text, start, 32, isTokenByte)]; len(data) >= 8 && (all(data, isHex) || isDense(data)) {
				found++
			}
		}
		i = end
	}
	return found
}

func isVectorField(word string) bool {
	var buffer fold.Buffer
	switch string(buffer.Of(word)) {
	case "aad", "cipher", "ciphertext", "ct", "digest", "expect", "expected", "ikm", "in", "input", "iv", "mac", "md",
		"message", "msg", "nonce", "okm",
		"out", "output", "plain", "plaintext", "pt", "result", "seed", "shared", "sig", "signature", "tag", "text", "want", "hash":
		return true
	}
	return false
}
