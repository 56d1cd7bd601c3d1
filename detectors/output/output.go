// Package output reads what programs print: searches, diffs, listings of the environment
// and pieces of key files. It finds the values that are credentials by their origin, whatever they look like.
package output

import (
	"iter"
	"slices"
	"strings"
)

const digits = "0123456789"

// Span is the bytes [Start, End) of a text.
type Span struct{ Start, End int }

// Lines yields each line of text, less its line ending, with its offset.
func Lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		at := 0
		for line := range strings.Lines(text) {
			if !yield(at, trimEnding(line)) {
				return
			}
			at += len(line)
		}
	}
}

func trimEnding(line string) string { return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r") }

func isNumber(text string) bool { return text != "" && strings.Trim(text, digits) == "" }

func inVariableName(c byte) bool {
	isLetter := 'a' <= c|0x20 && c|0x20 <= 'z'
	return isLetter || c == '_' || '0' <= c && c <= '9'
}

func startsWith(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// Source says how far a text is known to be the kind of listing that a function reads.
type Source uint8

// The sources.
const (
	// Document is a file that people write, where such lines are code or an example.
	Document Source = iota
	// Possible is the output of some program, known only by its look.
	Possible
	// Certain is the output of a program that makes such listings.
	Certain
)
