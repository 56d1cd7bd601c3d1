package contextual

import (
	"strings"

	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/secret/internal/ascii"
	"github.com/ov-guard/ov/detectors/sensitive"
)

// isIdentifier reports whether a random value only identifies something, although its name would suit a credential.
func (f *Finder) isIdentifier(n name, l literal) bool {
	s, label, value := f.Text, f.Text[n.start:n.end], f.textOf(l)
	if all(value, isDigit) {
		return fold.Contains(label, "err", "_e_", "status") // ERROR_WRONG_PASSWORD
	}
	hex := all(value, isHex)
	if !n.vendor && fold.HasSuffix(label, "key") {
		// A row's UUID or MongoDB id. In a URL's query, such a key is an API's.
		if n.kind == sensitive.Hinted && (isUUID(value) || hex && len(value) == 24) && !fold.HasSuffix(s[:n.start], "?", "&", "&amp;") {
			return true
		}
		// The id or fingerprint of an OpenPGP key.
		if hex && (len(value) == 16 || len(value) == 40) && count(value, isLower) == 0 &&
			(label == "signingkey" || fold.Contains(window(s, n.start-2*maxGap, l.end+2*maxGap), "keyserver", "gpg", "pgp", "apt")) {
			return true
		}
	}
	if !hex || len(value) < 32 || len(value) > 128 {
		return false
	}
	// A lock file gives each package's digest, and packages have names like Stripe and FirebaseAuth.
	if sensitive.GradeName(label) < sensitive.Token && !fold.HasSuffix(label, "key") {
		return f.amongDigests(l, 1)
	}
	return f.amongDigests(l, 3)
}

// amongDigests reports whether enough of the two lines on either side hold a value
// written like l, under a name that is no credential's or id's.
func (f *Finder) amongDigests(l literal, needed int) bool {
	const reach = 512
	opener, size := window(f.Text, l.start-2, l.start), l.end-l.start
	before, behind := window(f.Text, l.start-reach, l.start), window(f.Text, l.end, l.end+reach)
	before = before[:max(strings.LastIndexByte(before, '\n'), 0)]
	_, behind, _ = strings.Cut(behind, "\n")
	for range 2 {
		var above, below string
		start := strings.LastIndexByte(before, '\n')
		before, above = before[:max(start, 0)], before[start+1:]
		below, behind, _ = strings.Cut(behind, "\n")
		for _, line := range [...]string{above, below} {
			if at := hexAfter(line, opener, size); at >= 0 && sensitive.GradeName(fold.LastWord(line[:at])) == sensitive.Unrelated {
				if needed--; needed == 0 {
					return true
				}
			}
		}
	}
	return false
}

// hexAfter returns where the line has exactly size hexadecimal digits behind the opener, or -1.
func hexAfter(line, opener string, size int) int {
	const openers = 4 // a line of a lock file has the digest among its first fields
	for at, tries := 0, 0; tries < openers; tries++ {
		found := strings.Index(line[at:], opener)
		if found < 0 {
			break
		}
		if at += found + len(opener); ascii.Hex.End(line, at, size+1) == at+size {
			return at
		}
	}
	return -1
}

func isUUID(value string) bool {
	return len(value) == 36 && value[8] == '-' && strings.Count(value, "-") == 4 && count(value, isHex) == 32
}
