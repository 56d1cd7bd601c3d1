package redact

import (
	"iter"
	"strings"
	"unicode"

	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

const (
	markerOpening = "[REDACTED by ov: "
	// markerInProse stands for the detector where the marker is only being described.
	markerInProse = "DETECTOR"
	// MarkerInProse describes the marker, and is not taken for one.
	MarkerInProse = markerOpening + markerInProse + "]"
)

// Marker returns the text that stands in a result for what the named detector or rule found.
func Marker(name string) string { return markerOpening + name + "]" }

// Edits returns those that put a marker over each hit in texts.
func Edits(texts []event.Text, hits []Hit) []verdict.Edit {
	var edits []verdict.Edit
	for _, h := range hits {
		edits = append(edits, Cover(h.Text, texts[h.Text].Value, h.Start, h.End, h.Detector)...)
	}
	return edits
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

// Markers yields the start and the end of each marker in text.
func Markers(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for at := 0; ; {
			next := strings.Index(text[at:], markerOpening)
			if next < 0 {
				return
			}
			start := at + next
			at = start + len(markerOpening)
			rest := strings.TrimLeftFunc(text[at:], inName)
			name := text[at : len(text)-len(rest)]
			isMarker := name != "" && name != markerInProse && strings.HasPrefix(rest, "]")
			if isMarker && !yield(start, at+len(name)+1) {
				return
			}
		}
	}
}

func inName(r rune) bool {
	alphanumeric := r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
	return alphanumeric || strings.ContainsRune("-_./", r)
}
