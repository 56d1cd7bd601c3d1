package redact

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

const (
	markerOpening = "[REDACTED by ov: "
	tagOpening    = " #"
	// markerInProse stands for the detector where the marker is only being described.
	markerInProse = "DETECTOR"
	// MarkerInProse describes the marker, and is not taken for one.
	MarkerInProse = markerOpening + markerInProse + "]"
)

// Marker returns the text that stands in a result for what the named detector or rule found.
func Marker(name string) string { return markerOpening + name + "]" }

// Edits returns those that put a marker over each hit in texts. A marker
// has a tag, which stands for the text under it, once the user has a key.
func (s Scanner) Edits(texts []event.Text, hits []Hit) []verdict.Edit {
	return edits(texts, hits, s.Allowed.Tagger())
}

func edits(texts []event.Text, hits []Hit, tag func(string) string) []verdict.Edit {
	var all []verdict.Edit
	for _, h := range merged(hits) {
		text := texts[h.Text].Value
		for _, edit := range Cover(h.Text, text, h.Start, h.End, cmp.Or(h.Variable, h.Detector)) {
			if tag != nil {
				edit.With = strings.TrimSuffix(edit.With, "]") + tagOpening + tag(text[edit.Start:edit.End]) + "]"
			}
			all = append(all, edit)
		}
	}
	return all
}

// merged puts hits in order and joins those that overlap, so that a tag stands for all that its marker hides.
func merged(hits []Hit) []Hit {
	var all []Hit
	inOrder := func(a, b Hit) int { return cmp.Or(a.Text-b.Text, a.Start-b.Start) }
	for _, h := range slices.SortedStableFunc(slices.Values(hits), inOrder) {
		if last := len(all) - 1; last >= 0 && all[last].Text == h.Text && h.Start < all[last].End {
			all[last].End = max(all[last].End, h.End)
		} else {
			all = append(all, h)
		}
	}
	return all
}

// Cover returns the edits that put the named marker over bytes [start, end) of
// the text with the given index. Each line gets its own, which keeps the line count.
func Cover(index int, text string, start, end int, name string) []verdict.Edit {
	var edits []verdict.Edit
	marker := Marker(name)
	for line := range strings.Lines(text[start:end]) {
		if length := len(strings.TrimRight(line, "\r\n")); length > 0 {
			edits = append(edits, verdict.Edit{Text: index, Start: start, End: start + length, With: marker})
		}
		start += len(line)
	}
	return edits
}

// Mark is a marker at bytes [Start, End) of a text. Its Tag may be empty.
type Mark struct {
	Start, End int
	Tag        string
}

// HasMarker reports whether there is one in text.
func HasMarker(text string) bool {
	for range Markers(text) {
		return true
	}
	return false
}

// Markers yields each marker in text.
func Markers(text string) iter.Seq[Mark] {
	return func(yield func(Mark) bool) {
		for rest := text; ; {
			_, inside, found := strings.Cut(rest, markerOpening)
			if !found {
				return
			}
			m := Mark{Start: len(text) - len(inside) - len(markerOpening)}
			var name string
			name, rest = cutName(inside)
			if tagged, ok := strings.CutPrefix(rest, tagOpening); ok {
				m.Tag, rest = cutName(tagged)
			}
			m.End = len(text) - len(rest) + len("]")
			isMarker := name != "" && name != markerInProse && strings.HasPrefix(rest, "]")
			if isMarker && !yield(m) {
				return
			}
		}
	}
}

func cutName(text string) (name, rest string) {
	rest = strings.TrimLeftFunc(text, inName)
	return text[:len(text)-len(rest)], rest
}

func inName(r rune) bool {
	alphanumeric := r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
	return alphanumeric || strings.ContainsRune("-_./", r)
}
