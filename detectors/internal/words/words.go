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
	var end int
	for start := 0; start < len(patterns); start = end + 1 {
		for end = start; end < len(patterns) && patterns[end] != ' '; {
			end++
		}
		if wildcard.Match(patterns[start:end], word) {
			return true
		}
	}
	return false
}
