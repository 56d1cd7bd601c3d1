package shell

import (
	"cmp"
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ov-guard/ov/detectors/effect"
)

// Words, variables, files and output are all plain strings here. What is not known
// about them is marked in place by runes of the last private-use plane, so it
// follows the text through joining, splitting and nested scripts with no more code.
const (
	unknown = "\U00100000"
	// fieldBreak separates the items of a list, such as "$@".
	fieldBreak = "\U00100001"
	// These are *, ? and [ where they are not quoted.
	globAny, globOne, globSet = "\U00100002", "\U00100003", "\U00100004"

	firstMarker, firstHole = 0x100000, 0x100010
	// markerByte starts the encoding of every marker, and of no other rune.
	markerByte = 0xf4
)

// hole is unknown text of which something is known: its Source, or that it names the files of a target.
type hole struct {
	effect.Source
	names target
	// bare marks names that lack their directory, as those from ls do.
	bare bool
}

// withoutMarkers moves any markers in the input to the plane below, keeping every offset.
func withoutMarkers(input string) string { return strings.ReplaceAll(input, "\xf4", "\xf3") }

// mark returns the marker that stands for a hole.
func (a *analysis) mark(h hole) string {
	if firstHole+len(a.holes) >= utf8.MaxRune-1 {
		a.fail(effect.TooLarge)
		return unknown
	}
	isAt := func(i int) bool { return a.holes[i] == h }
	at := a.holeIndex.Place(isAt, 0, h.Name, h.Matching, h.Loaded, h.names.path, h.names.matching)
	if at == len(a.holes) {
		a.holes, a.markers = append(a.holes, h), append(a.markers, string(rune(firstHole+at)))
	}
	return a.markers[at]
}

// from returns text that comes from a source on this machine.
func (s *session) from(origin effect.Origin, name string) string {
	h := hole{Source: effect.Source{Origin: origin, Name: name, Machine: s.machine}}
	if origin == effect.Variable || origin == effect.Environment {
		h.Loaded, h.Vaulted = s.loaded, s.masked
	}
	return s.mark(h)
}

func (a *analysis) holeOf(r rune) (hole, bool) {
	if i := int(r) - firstHole; i >= 0 && i < len(a.holes) {
		return a.holes[i], true
	}
	return hole{}, false
}

func (a *analysis) holesIn(text string) iter.Seq[hole] {
	return func(yield func(hole) bool) {
		if !marked(text) || !a.spend(len(text)) {
			return
		}
		for _, r := range text {
			if h, ok := a.holeOf(r); ok && !yield(h) {
				return
			}
		}
	}
}

// derived returns the result of changing text in some unknown way: only its holes remain.
func (a *analysis) derived(text string) string { return a.rework(text, a.mark) }

// rework is derived, with each distinct hole replaced by what change returns.
func (a *analysis) rework(text string, change func(hole) string) string {
	if !marked(text) || !a.spend(len(text)) {
		return unknown
	}
	pieces, seen := make([]string, 0, 4), map[rune]bool{}
	for _, r := range text {
		if h, ok := a.holeOf(r); ok && !seen[r] {
			seen[r] = true
			pieces = append(pieces, change(h))
		}
	}
	return cmp.Or(strings.Join(pieces, ""), unknown)
}

func marked(text string) bool { return strings.IndexByte(text, markerByte) >= 0 }

func isGap(r rune) bool { return r == firstMarker || r >= firstHole }

// known reports whether all of text is known.
func known(text string) bool { return !marked(text) || !strings.ContainsFunc(text, isGap) }

// onlyGaps reports whether nothing of text is known, white space aside.
func onlyGaps(text string) bool {
	isText := func(r rune) bool { return !isGap(r) && r != '\n' && r != ' ' }
	return marked(text) && !strings.ContainsFunc(strings.TrimSpace(text), isText)
}

func hasGlob(text string) bool {
	return marked(text) && strings.ContainsAny(text, globAny+globOne+globSet)
}

// plain returns text as people would read it.
func plain(text string) string {
	if !marked(text) {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case isGap(r):
			return '…'
		case r > firstMarker:
			return rune(" *?["[min(r-firstMarker, 4)-1])
		}
		return r
	}, text)
}

// asGlob marks the characters of unquoted text that make it a pattern.
func asGlob(text string) string {
	if !strings.ContainsAny(text, "*?[") {
		return text
	}
	text = strings.ReplaceAll(strings.ReplaceAll(text, "*", globAny), "?", globOne)
	if strings.Contains(text, "]") {
		text = strings.ReplaceAll(text, "[", globSet)
	}
	return text
}

// unescape reads the backslash escapes of $'...', printf and most languages' strings.
func unescape(text string) string {
	var out strings.Builder
	for {
		at := strings.IndexByte(text, '\\')
		if at < 0 || at == len(text)-1 {
			return out.String() + text
		}
		out.WriteString(text[:at])
		r, _, rest, err := strconv.UnquoteChar(text[at:], 0)
		switch {
		case err == nil && r < firstMarker:
			out.WriteRune(r)
		case text[at+1] == '\'' || text[at+1] == '"':
			rest = text[at+2:]
			out.WriteByte(text[at+1])
		default:
			rest = text[at+1:]
			out.WriteByte('\\')
		}
		text = rest
	}
}
