// Package wildcard is the one matcher of patterns in which * is any text, slashes included.
package wildcard

import "strings"

// Match reports whether all of text fits pattern.
func Match(pattern, text string) bool { return match(pattern, text, false) }

// MatchWords is Match for a line of words, where a * between two spaces can also stand for no word at all.
func MatchWords(pattern, line string) bool { return match(pattern, line, true) }

// MatchAny reports whether text fits one of the patterns.
func MatchAny(patterns []string, text string) bool {
	for _, pattern := range patterns {
		if Match(pattern, text) {
			return true
		}
	}
	return false
}

func match(pattern, text string, shareSpaces bool) bool {
	// Lists of patterns are long and asked often, and the last letter rules out nearly all of them.
	if last := len(pattern) - 1; last >= 0 && pattern[last] != '*' && !strings.HasSuffix(text, pattern[last:]) {
		return false
	}
	piece, pattern, wild := strings.Cut(pattern, "*")
	if !wild {
		return text == piece
	}
	if !strings.HasPrefix(text, piece) {
		return false
	}
	for at := len(piece); ; {
		if shareSpaces && strings.HasSuffix(piece, " ") && strings.HasPrefix(pattern, " ") {
			at--
		}
		piece, pattern, wild = strings.Cut(pattern, "*")
		if !wild {
			return strings.HasSuffix(text[at:], piece)
		}
		found := strings.Index(text[at:], piece)
		if found < 0 {
			return false
		}
		at += found + len(piece)
	}
}
