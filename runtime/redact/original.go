package redact

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/output"
	"github.com/ov-guard/ov/shared/event"
)

// Original is the text that a marker stands for. It has no line break.
type Original struct {
	Text string
	// Places are where its file has it.
	Places []output.Span
	// Whole is the first value of which it is one line, or all.
	Whole output.Span
}

// Hidden returns the hits that a read of a file's text would hide.
func (o *Output) Hidden(text string) []Hit {
	hits, _ := o.Scan([]event.Text{{Value: text}}) // What is past the limit has no marker.
	return merged(hits)
}

// Originals finds in a file's text what the markers with the given tags stand for.
// A tag is left out if it stands for nothing there, or for two different texts.
func (o *Output) Originals(text string, tags []string) map[string]Original {
	tag := o.Allowed.Tagger()
	if tag == nil {
		return nil
	}
	wanted, found := map[string]bool{}, map[string]Original{}
	for _, t := range tags {
		wanted[t] = t != ""
	}
	consider := func(start, end int) {
		for _, line := range Cover(0, text, start, end, "") {
			piece := text[line.Start:line.End]
			t := tag(piece)
			original, seen := found[t]
			if !seen {
				original = Original{Text: piece, Whole: output.Span{Start: start, End: end}}
			}
			original.Places = append(original.Places, output.Span{Start: line.Start, End: line.End})
			if original.Text != piece {
				wanted[t] = false
				delete(found, t)
			} else if wanted[t] {
				found[t] = original
			}
		}
	}
	for _, h := range o.Hidden(text) {
		consider(h.Start, h.End)
	}
	if !slices.ContainsFunc(tags, func(t string) bool { return wanted[t] && found[t].Text == "" }) {
		return found
	}
	// A search, a diff or a slice of the file is covered in other places than the whole is.
	for _, h := range o.Eager().Hits(text) {
		consider(h.Start, h.End)
	}
	for at, line := range output.Lines(text) {
		_, value := output.SplitAssignment(line)
		consider(at+len(line)-len(value), at+len(line))
		start, end := output.Base64In(line)
		consider(at+start, at+end)
		consider(at+len(line)-len(strings.TrimLeft(line, " \t")), at+len(line))
	}
	return found
}
