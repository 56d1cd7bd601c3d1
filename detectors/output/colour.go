package output

import (
	"sort"
	"strings"
)

const controlSequence = "\x1b["

// ResetColour is the code that ends every colour.
const ResetColour = controlSequence + "m"

// Cuts are the places where codes were taken out of a text, in order.
type Cuts []cut

// cut says that before offset at of the plain text, removed bytes are missing in all.
type cut struct{ at, removed int }

// With adds a cut after the others: before offset at of the plain text, removed bytes are missing in all.
func (c Cuts) With(at, removed int) Cuts { return append(c, cut{at, removed}) }

// Original returns the offset, in the text as it was, of a byte of the plain text.
func (c Cuts) Original(at int) int {
	if i := sort.Search(len(c), func(i int) bool { return c[i].at > at }); i > 0 {
		return at + c[i-1].removed
	}
	return at
}

// Readable returns text as a person reads it: with no colour codes, and without
// the NULs between the letters of UTF-16 that was taken for bytes.
func Readable(text string) (string, Cuts) {
	if strings.IndexByte(text, 0) < 0 {
		return WithoutColour(text)
	}
	return without(text, "\x1b\x00")
}

// WithoutColour returns text as a terminal shows it. A code may stand inside a token, as when grep marks its match.
func WithoutColour(text string) (string, Cuts) {
	if !strings.Contains(text, controlSequence) {
		return text, nil
	}
	return without(text, "\x1b")
}

// without takes out the codes and the padding that start with one of the openers.
func without(text, openers string) (string, Cuts) {
	var plain strings.Builder
	plain.Grow(len(text))
	var made Cuts
	for at := 0; ; {
		next := strings.IndexAny(text[at:], openers)
		if next < 0 {
			plain.WriteString(text[at:])
			return plain.String(), made
		}
		plain.WriteString(text[at : at+next])
		at += next
		switch {
		case strings.HasPrefix(text[at:], controlSequence):
			length, movesCursor := codeAt(text[at:])
			if movesCursor {
				plain.WriteByte(' ') // It parts two words.
			}
			at += length
		case isPadding(text, at):
			at++
		default:
			plain.WriteByte(text[at])
			at++
			continue
		}
		made = made.With(plain.Len(), at-plain.Len())
	}
}

// isPadding tells the NULs of UTF-16, which come at every second byte, from those that end the items of a list.
func isPadding(text string, at int) bool {
	isNUL := func(at int) bool { return 0 <= at && at < len(text) && text[at] == 0 }
	return isNUL(at) && (isNUL(at-2) || isNUL(at+2))
}

const parameters = "0123456789;:?"

// codeAt returns the length of the control sequence that starts text.
func codeAt(text string) (length int, movesCursor bool) {
	rest := strings.TrimLeft(text[len(controlSequence):], parameters)
	if rest == "" || rest[0] < '@' || rest[0] > '~' {
		return len(text) - len(rest), false
	}
	return len(text) - len(rest) + 1, rest[0] != 'm' && rest[0] != 'K'
}

// OpenCode returns the offset of a code that the end of text cuts short, or len(text).
func OpenCode(text string) int {
	const longestCode = 64
	start := strings.LastIndexByte(text, controlSequence[0])
	if start < 0 || len(text)-start > longestCode {
		return len(text)
	}
	code := text[start:]
	if code == controlSequence[:1] || strings.TrimRight(code, parameters) == controlSequence {
		return start
	}
	return len(text)
}
