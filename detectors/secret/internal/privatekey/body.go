package privatekey

import (
	"strings"

	"github.com/ov-guard/ov/detectors/secret/internal/ascii"
)

const (
	// shortestLine is the least base64 that is taken for a line of a key.
	shortestLine = 16
	// shortestKey is the base64 of the smallest key, Ed25519 in PKCS #8, less a little.
	shortestKey = 60
	// Two lines of a key are at most widestGap bytes and mostBreaks line breaks apart,
	// which leaves room for quotes, indentation, and the path that grep prints.
	widestGap, mostBreaks = 320, 2
	dashes                = "----"
)

// body is lines of base64 that belong together.
type body struct {
	start, end int
	// length counts the base64 alone.
	length int
}

// nextRun returns the first run of base64 in text[from:to], with its padding.
// The letter of an escape such as \n is no part of it, and JSON's \/ does not end it.
func nextRun(text string, from, to int) (start, end int) {
	for start = from; start < to && !ascii.Base64.Has(text[start]); start++ {
		if text[start] == '\\' && start+1 < to && strings.IndexByte("nrt", text[start+1]) >= 0 {
			start++
		}
	}
	end = ascii.Base64.End(text, start, longestKey)
	for strings.HasPrefix(text[end:], `\/`) && end-start < longestKey {
		end = ascii.Base64.End(text, end+1, longestKey)
	}
	return start, ascii.PaddingEnd(text, end)
}

// isKeyLine tells a line of a key from a word, a path or one repeated character.
// OpenSSH's lines of zeros, and lines typed in capitals, lack the usual mix.
func isKeyLine(run string) bool {
	if len(run) < shortestLine || strings.Trim(run, run[:1]) == "" {
		return false
	}
	return ascii.LooksEncoded(run) || strings.Contains(run, "AAAA") ||
		len(run) >= 48 && ascii.Upper.Count(run)*2 > len(run) && strings.Count(run, run[:1])*2 < len(run)
}

// readBody reads the lines that follow offset from, up to the next armour line or
// the end of the key. Without any, the body is empty and stands at from.
func readBody(text string, from int) body {
	b := body{start: from, end: from}
	for at := from; b.end-from < longestKey; {
		start, end := nextRun(text, at, min(b.end+widestGap, len(text)))
		gap := text[b.end:start]
		isFar := len(gap) >= widestGap || breaksIn(gap) > mostBreaks
		if start == end || isFar || strings.Contains(text[at:start], dashes) {
			break
		}
		at = end
		run := text[start:end]
		// A last line is short. It is known by its padding, or by being all that is left.
		last := b.length > 0 && len(run)%4 == 0 && !strings.Contains(gap, " ") &&
			(strings.HasSuffix(run, "=") && !ascii.Alnum.At(text, end) || strings.TrimSpace(text[end:min(end+4,
				len(text))]) == "") && breaksIn(gap) == 1
		if !last && !isKeyLine(run) {
			continue
		}
		if b.length == 0 {
			b.start = start
		}
		b.end, b.length = end, b.length+len(run)
	}
	return b
}

// breaksIn counts the line breaks in a gap, less those of header lines such as "DEK-Info: ...".
func breaksIn(gap string) int {
	breaks := strings.Count(gap, "\n")
	if breaks > mostBreaks {
		for _, header := range [...]string{"Proc-Type:", "DEK-Info:", "Version:", "Comment:", "Subject:"} {
			breaks -= strings.Count(gap, header)
		}
	}
	return breaks
}

// isAbridged reports whether a body is the opening of a key with the rest left out, as documentation prints it.
func (b body) isAbridged(text string) bool {
	// One line that opens like this is a whole Ed25519 key.
	if b.length >= 6*64 || b.length >= 64 && strings.HasPrefix(text[b.start:], "MC4C") {
		return false
	}
	block := text[b.start:min(b.end+16, len(text))]
	return strings.Contains(block, "...") || strings.Contains(block, "…") ||
		strings.HasPrefix(text[b.end:], "..") || strings.HasPrefix(text[b.end:], ". ")
}
