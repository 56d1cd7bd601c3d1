package contextual

import (
	"strings"

	"github.com/ov-guard/ov/detectors/secret/internal/ascii"
)

func isLower(c byte) bool  { return c-'a' < 26 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isDigit(c byte) bool  { return c-'0' < 10 }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isHex(c byte) bool    { return isDigit(c) || c|0x20-'a' < 6 }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isSpace(c byte) bool  { return isBlank(c) || c == '\n' || c == '\r' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }

// isLineEnd is also true of the zero that peek gives past the end of the text.
func isLineEnd(c byte) bool { return c == '\n' || c == '\r' || c == 0 }

var nameBytes = ascii.Set{0x3ff<<'0' | 1<<'-' | 1<<'.', 0x3ffffff<<('A'-64) | 0x3ffffff<<('a'-64) | 1<<('_'-64)}

// isNameByte is true of letters, digits and the joints of names: _ - .
func isNameByte(c byte) bool { return nameBytes.Has(c) }

var tokenBytes = ascii.Set{
	0x3ff<<'0' | 1<<'-' | 1<<'.' | 1<<'+' | 1<<'/' | 1<<'=',
	0x3ffffff<<('A'-64) | 0x3ffffff<<('a'-64) | 1<<('_'-64) | 1<<('~'-64),
}

// isTokenByte is true of the characters of hex, base64, base64url and their usual joints.
func isTokenByte(c byte) bool { return tokenBytes.Has(c) }

// peek returns s[i], or 0 outside s.
func peek(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0
}

// maxGap bounds padding between the parts of a statement.
const maxGap = 80

// skip returns the end of the run of at most limit bytes from i that are in the class.
func skip(s string, i, limit int, in func(byte) bool) int {
	for end := min(len(s), i+limit); i >= 0 && i < end && in(s[i]); {
		i++
	}
	return i
}

// skipBack returns the start of the run of at most limit bytes before i that are in the class.
func skipBack(s string, i, limit int, in func(byte) bool) int {
	for start := max(0, i-limit); i > start && in(s[i-1]); {
		i--
	}
	return i
}

func skipBlanks(s string, i int) int { return skip(s, i, maxGap, isBlank) }
func skipSpace(s string, i int) int  { return skip(s, i, maxGap, isSpace) }

func all(s string, in func(byte) bool) bool { return skip(s, 0, len(s), in) == len(s) }

func count(s string, in func(byte) bool) int {
	n := 0
	for i := range len(s) {
		if in(s[i]) {
			n++
		}
	}
	return n
}

// window returns s[from:to], cut to the bounds of s.
func window(s string, from, to int) string {
	return s[min(max(from, 0), len(s)):min(max(to, 0), len(s))]
}

func contains(s string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(s, part) {
			return true
		}
	}
	return false
}
