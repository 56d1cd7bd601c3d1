package claudecode

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// The client shortens a failed command's output before any hook sees it: first to its head, and then in the middle.
const (
	cutOpening, cutClosing = "\n\n... [", " characters truncated] ...\n\n"
	defaultOutputLimit     = 30_000
	// keptOfFailure is what the second cut leaves.
	keptOfFailure = 10_000
	// shortestFragment is the least of a credential that would help anyone.
	shortestFragment = 6
)

// cutFragments returns the edits that drop the random-looking words which the client has cut
// in two. No detector knows half a credential, and half of any other such word is of no use.
func cutFragments(index int, text string, at event.Place) (edits []verdict.Edit) {
	closing := strings.Index(text, cutClosing)
	opening := strings.LastIndex(text[:max(closing, 0)], cutOpening)
	if opening < 0 {
		return nil
	}
	drop := func(start, end int) {
		if looksRandom(text[start:end]) {
			edits = append(edits, verdict.Edit{Text: index, Start: start, End: end})
		}
	}
	dropBefore := func(end int) { drop(len(strings.TrimRightFunc(text[:end], isInToken)), end) }

	dropBefore(opening)
	resumed := closing + len(cutClosing)
	drop(resumed, len(text)-len(strings.TrimLeftFunc(text[resumed:], isInToken)))
	removed, _ := strconv.Atoi(text[opening+len(cutOpening) : closing])
	limit, _ := strconv.Atoi(at.Getenv("BASH_MAX_OUTPUT_LENGTH"))
	if removed+keptOfFailure >= cmp.Or(limit, defaultOutputLimit) {
		dropBefore(len(text))
	}
	return edits
}

func isInToken(r rune) bool {
	return r < unicode.MaxASCII && isWordByte(byte(r)) || strings.ContainsRune("_-+/=.", r)
}

// looksRandom reports whether a word mixes two of digits, capitals and small letters.
func looksRandom(word string) bool {
	kinds := 0
	for _, is := range [...]func(rune) bool{unicode.IsDigit, unicode.IsUpper, unicode.IsLower} {
		if strings.ContainsFunc(word, is) {
			kinds++
		}
	}
	return kinds >= 2 && len(word) >= shortestFragment
}
