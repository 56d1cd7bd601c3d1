package contextual

import (
	"strings"

	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/secret/internal/ascii"
	"github.com/ov-guard/ov/detectors/sensitive"
)

// isIdentifier reports whether a random value only identifies something, although its name would suit a credential.
func (f *Finder) isIdentifier(n name, l literal) bool {
	label, value := f.labelOf(n), f.textOf(l)
	switch {
	case all(value, isDigit):
		return fold.Contains(label, "err", "_e_", "status") // ERROR_WRONG_PASSWORD
	case f.isSchemaName(l):
		return true
	case fold.HasSuffix(f.Text[:n.start], ".svg?", ".png?") && label == "token":
		return true // a README's badge, which is meant to be published
	case saysItIsPublic(value):
		return true
	case !n.vendor && fold.HasSuffix(label, "key", "seed") && f.identifiesRowOrKey(n, l):
		return true
	case len(value) < 32 || len(value) > 128 || !all(value, isHex):
		return false
	case sensitive.GradeName(label) < sensitive.Token && !fold.HasSuffix(label, "key"):
		// A lock file gives each package's digest, and packages have names like Stripe and FirebaseAuth.
		return f.amongDigests(l, 1) || fold.Contains(window(f.Text, n.start-16, n.start), "hash", "digest", "checksum")
	}
	return f.amongDigests(l, 3)
}

// saysItIsPublic is true of a key that opens with its own kind, as pubkey:x and nodekey:x do.
func saysItIsPublic(value string) bool {
	kind, _, found := strings.Cut(value, ":")
	return found && strings.HasSuffix(kind, "key") && sensitive.GradeName(kind) == sensitive.Excluded
}

// isSchemaName reports whether SQL takes the value as the name of a constraint or an index.
func (f *Finder) isSchemaName(l literal) bool {
	before := strings.TrimRight(window(f.Text, l.start-32, l.start), "\"'`[\\ ")
	if fold.HasSuffix(before, "constraint", "index", "foreign key", "unique key", "primary key", "exists", "trigger",
		"drop key") {
		return true
	}
	call := window(f.Text, l.start-maxGap, l.start)
	call = call[strings.LastIndexAny(call, ")\n")+1:]
	if fold.Contains(call, "foreignkey(", "foreign_key(", "constraint(", "dropindex(", "drop_index(") {
		return true // a migration
	}
	return strings.HasSuffix(before, "KEY") && fold.At(f.Text, l.end, "` (")
}

// identifiesRowOrKey reports whether a "key" is a row's UUID or MongoDB id, or the id of an OpenPGP key.
func (f *Finder) identifiesRowOrKey(n name, l literal) bool {
	s, value := f.Text, f.textOf(l)
	hex := all(value, isHex)
	if n.kind == sensitive.Hinted && (isUUID(value) || hex && len(value) == 24) {
		// In a query, a property or a variable of its own, it is an API's.
		isVariable := fold.At(s, n.end, " = ") && peek(s, n.start-1) == ' ' && !startsLine(s, n.start)
		return !isVariable && !fold.HasSuffix(s[:n.start], "?", "&", "&amp;", "-d")
	}
	isFingerprint := hex && (len(value) == 16 || len(value) == 40) && count(value, isLower) == 0
	return isFingerprint && (f.labelOf(n) == "signingkey" ||
		fold.Contains(window(s, n.start-2*maxGap, l.end+2*maxGap), "keyserver", "gpg", "pgp", "apt"))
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
			at := hexAfter(line, opener, size)
			if at >= 0 && sensitive.GradeName(fold.LastWord(line[:at])) == sensitive.Unrelated {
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

// isID is true of a UUID, with or without its dashes.
func isID(value string) bool { return isUUID(value) || len(value) == 32 && all(value, isHex) }

func isUUID(value string) bool {
	return len(value) == 36 && value[8] == '-' && strings.Count(value, "-") == 4 && count(value, isHex) == 32
}
