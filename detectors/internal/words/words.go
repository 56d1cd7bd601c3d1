// Package words matches names against lists that are kept as plain strings, which
// cost nothing when the program starts.
package words

import (
	"strings"

	"github.com/ov-guard/ov/shared/wildcard"
)

// Among reports whether word is one of the space-separated words of list.
func Among(word, list string) bool {
	if word == "" || len(word) > len(list) {
		return false
	}
	for at := 0; ; at++ {
		found := strings.Index(list[at:], word)
		if found < 0 {
			return false
		}
		at += found
		end := at + len(word)
		if (at == 0 || list[at-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return !strings.Contains(word, " ")
		}
	}
}

// Like reports whether word matches one of the space-separated patterns, in which * is any text.
func Like(word, patterns string) bool {
	for patterns != "" {
		end := strings.IndexByte(patterns, ' ')
		if end < 0 {
			return wildcard.Match(patterns, word)
		}
		if pattern := patterns[:end]; mayFit(pattern, word) && wildcard.Match(pattern, word) {
			return true
		}
		patterns = patterns[end+1:]
	}
	return false
}

// mayFit compares only the two ends, which rules out nearly every pattern of a long list.
func mayFit(pattern, word string) bool {
	if pattern == "" || word == "" {
		return true
	}
	first, last := pattern[0], pattern[len(pattern)-1]
	return (first == '*' || first == word[0]) && (last == '*' || last == word[len(word)-1])
}

// IsNumber reports whether a word is all digits.
func IsNumber(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }
