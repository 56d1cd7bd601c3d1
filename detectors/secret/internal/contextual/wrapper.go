package contextual

import (
	"strings"

	"github.com/ov-guard/ov/detectors/internal/fold"
)

// unwrap skips calls, casts and brackets around a string, as in []byte(""), (char *)"" and
// Some(String::from("")). It says whether they only convert the string: another function may look it up.
func unwrap(s string, i int) (inner int, converts bool) {
	inner, converts = i, true
	for range 3 {
		if end := skipCast(s, inner); end > inner && startsString(s, end) {
			return end, converts
		}
		start := fold.Skip(s, inner, "new ", "[]", "&")
		end := skip(s, start, 48, func(c byte) bool { return isNameByte(c) || c == ':' || c == '!' })
		function := s[start:end]
		if peek(s, end) == '<' {
			end = skipCast(s, end)
		}
		if strings.IndexByte("([{", peek(s, end)) < 0 || peek(s, end+1) == '{' {
			break
		}
		converts = converts && s[end] == '(' && (function == "" || isConversion(function))
		if inner = skipSpace(s, end+1); startsString(s, inner) {
			return inner, converts
		}
	}
	return i, false
}

func startsString(s string, i int) bool { return skipQuote(s, i) > i || isQuote(peek(s, i+1)) }

// skipCast returns the end of a type in round or angle brackets at i, or i.
func skipCast(s string, i int) int {
	if peek(s, i) != '(' && peek(s, i) != '<' {
		return i
	}
	end := skip(s, i+1, 32, func(c byte) bool { return isAlnum(c) || strings.IndexByte(" *_:.[]", c) >= 0 })
	if end == i+1 || peek(s, end) != ')' && peek(s, end) != '>' {
		return i
	}
	return skipBlanks(s, end+1)
}

func isConversion(function string) bool {
	return fold.HasSuffix(function, "byte", "bytes", "rune", "default", "string", "str", "from", "some", "ptr",
		"secret", "secretstr", "of", "new", "sensitive", "text", "_t", ".to", "cast", "borrowed", "bcrypt", "hash",
		"::make", "encode", "md5", "sha1", "sha256")
}
