package format

import (
	"strings"

	"github.com/ov-guard/ov/detectors/secret/internal/ascii"
)

const (
	// A keyword counts within this many bytes before or after a token.
	nearBefore, nearAfter = 160, 60
	// blobLength is how much random base64 beside a token makes it a part of that data.
	blobLength = 24
)

// isNear reports whether one of the words, joined by spaces, stands close to the token.
func isNear(text string, t token, words string) bool {
	before, behind := text[max(t.start-nearBefore, 0):t.start], text[t.end:min(t.end+nearAfter, len(text))]
	around := strings.ToLower(before + " " + behind)
	for word := range strings.SplitSeq(words, " ") {
		if strings.Contains(around, word) {
			return true
		}
	}
	return false
}

// standsAlone reports whether the token is more than a piece of a longer name, path or call.
func standsAlone(text string, t token) bool {
	if t.secret > t.start {
		return true
	}
	joins := func(at, beyond int, joiners string) bool {
		return ascii.Alnum.At(text, beyond) && strings.IndexByte(joiners, text[at]) >= 0
	}
	return !joins(t.start-1, t.start-2, "-_.") && !joins(t.end, t.end+1, "-_+") && !strings.HasPrefix(text[t.end:], "(")
}

// insideBlob reports whether the token is a chance stretch of longer base64 data, on one line or wrapped.
func insideBlob(text string, t token) bool {
	// A prefix of six bytes or more does not turn up by chance.
	if t.body-t.start >= 6 || t.secret > t.start {
		return false
	}
	for _, alphabet := range [...]*ascii.Set{&ascii.Base64, &ascii.Base64URL} {
		if !alphabet.All(strings.TrimRight(text[t.start:t.end], "=")) {
			continue
		}
		isData := func(from, to int) bool { return to-from == blobLength && ascii.LooksEncoded(text[from:to]) }
		start, end := alphabet.Start(text, t.start, blobLength), alphabet.End(text, t.end, blobLength)
		if isData(start, t.start) || isData(t.end, end) {
			return true
		}
		if alphabet == &ascii.Base64 && t.body > t.start && continuesLine(text, t) {
			return true
		}
	}
	return false
}

// continuesLine reports whether the token opens a line below a full line of wrapped
// base64. In a list of tokens the line above has the same prefix.
func continuesLine(text string, t token) bool {
	end := ascii.Space.Start(text, t.start, blobLength)
	start := ascii.Base64.Start(text, end, 2*blobLength+32)
	return end-start >= 60 && strings.Contains(text[end:t.start], "\n") && !ascii.Hex.All(text[start:end]) &&
		(start == 0 || ascii.Space.At(text, start-1)) && !strings.HasPrefix(text[start:], text[t.start:t.body])
}
