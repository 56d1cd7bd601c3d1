// Package lift takes a secret out of any file by its line or its marker, so that
// it reaches the vault without anyone seeing it. No error holds any of the file's text.
package lift

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/credential"
	"github.com/ov-guard/ov/detectors/dotenv"
	"github.com/ov-guard/ov/detectors/output"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/ov/internal/judge"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/event"
)

// Request names a value by its File, and by one of Line and Marker.
type Request struct {
	File string
	// Line counts from 1. It takes the whole string or address that has the line's secret in it.
	Line int
	// Marker is a redaction marker, or its tag alone. It takes just what that hides.
	Marker string
}

// Value returns the value as a program that reads the file would get it.
func Value(at event.Place, r Request) (string, error) {
	if r.Line < 0 || (r.Line == 0) == (r.Marker == "") {
		return "", errors.New("give either the line of the value, counting from 1, or its marker")
	}
	call, path := facts.Of(&event.Event{Place: at}), at.Absolute(r.File)
	text, whole := call.Disk.Lines(path, 0, 0, redact.MaxText)
	if text == "" || !whole {
		return "", fmt.Errorf("the file is missing, empty, unreadable or over %d MiB; check its path",
			redact.MaxText>>20)
	}
	scanner, err := judge.Scanner(at)
	if err != nil {
		return "", err
	}
	scanner.HidesLifelike = true
	f := file{path, text, &redact.Output{Scanner: scanner, Call: call, Credentials: call.Credentials(nil)}}
	if r.Line > 0 {
		return f.onLine(r.Line)
	}
	return f.under(r.Marker)
}

type file struct {
	path, text string
	output     *redact.Output
}

func (f file) under(marker string) (string, error) {
	tag := strings.TrimPrefix(strings.TrimSpace(marker), "#")
	for m := range redact.Markers(marker) {
		tag = m.Tag
	}
	original, found := f.output.Originals(f.text, []string{tag})[tag]
	if !found {
		return "", errors.New("that marker stands for no value in this file; read the file again, or give the line")
	}
	_, quote := stringAround(f.text, original.Whole)
	if text := f.text[original.Whole.Start:original.Whole.End]; quote == 0 && isQuoted(text) {
		// A search hides all that follows the =.
		return f.onLine(strings.Count(f.text[:original.Places[0].Start], "\n") + 1)
	}
	return f.decoded(original.Whole, quote), nil
}

func (f file) onLine(number int) (string, error) {
	if sensitive.Dotenv(f.path) {
		for entry := range dotenv.Scan(f.text) {
			if entry.Line == number && entry.Name != "" {
				return entry.Value, nil
			}
		}
	}
	line, found := lineOf(f.text, number)
	if !found {
		return "", fmt.Errorf("the file has no line %d", number)
	}
	var values []string
	for _, h := range f.output.Hidden(f.text) {
		if h.Start < line.End && line.Start < h.End {
			values = append(values, f.decoded(stringAround(f.text, output.Span{Start: h.Start, End: h.End})))
		}
	}
	if values == nil {
		for _, a := range credential.Assignments("", strings.TrimRight(f.text[line.Start:line.End], ",; \t")) {
			if escapes := f.formatEscapes(); escapes != nil {
				a.Value = escapes.Replace(a.Value)
			}
			values = append(values, a.Value)
		}
	}
	switch values = slices.Compact(values); len(values) {
	case 0:
		return "", fmt.Errorf("line %d has no secret and gives no name a value; check the number", number)
	case 1:
		return values[0], nil
	}
	return "", fmt.Errorf("line %d has more than one value; give the marker of the one that you mean", number)
}

func lineOf(text string, number int) (output.Span, bool) {
	for at, line := range output.Lines(text) {
		if number--; number == 0 {
			return output.Span{Start: at, End: at + len(line)}, true
		}
	}
	return output.Span{}, false
}
