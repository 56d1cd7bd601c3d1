package main

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/secret/internal/ascii"
	"github.com/ov-guard/ov/detectors/secret/internal/automaton"
)

// pattern is an anchor as the sets of bytes that it matches in turn.
type pattern struct {
	automaton.Anchor
	sets []ascii.Set
}

func newPattern(matcher automaton.Matcher, index int, literal string) pattern {
	p := pattern{Anchor: automaton.Anchor{Matcher: matcher, Length: uint8(len(literal)), Index: uint16(index)}}
	for i := range len(literal) {
		p.sets = append(p.sets, eitherCase(literal[i:i+1]))
	}
	return p
}

func eitherCase(members string) ascii.Set {
	return ascii.Of(strings.ToLower(members) + strings.ToUpper(members))
}

// after narrows a pattern to where it follows a byte of set.
func (p pattern) after(set ascii.Set) pattern {
	p.sets = append([]ascii.Set{set}, p.sets...)
	return p
}

func patternsOf(matcher automaton.Matcher, anchors []string) []pattern {
	patterns := make([]pattern, len(anchors))
	for i, anchor := range anchors {
		patterns[i] = newPattern(matcher, i, anchor)
	}
	return patterns
}

// progress is a pattern of which some sets have been matched.
type progress struct{ pattern, matched int }

type state struct {
	next    [automaton.Columns]int
	anchors []automaton.Anchor
	// number is the state's row in the table.
	number int
}

type dfa struct {
	columnOf [256]int
	// states are in breadth-first order, and rows has the accepting ones moved to the end.
	states, rows   []*state
	firstAccepting int
}

// buildDFA runs the subset construction, which for literal patterns gives Aho-Corasick's automaton.
func buildDFA(patterns []pattern) (*dfa, error) {
	for _, p := range patterns {
		if len(p.sets) > automaton.Depth {
			return nil, fmt.Errorf("anchor %d of matcher %d is longer than %d bytes", p.Index, p.Matcher,
				automaton.Depth)
		}
	}
	d := new(dfa)
	members := d.classifyBytes(patterns)
	if len(members) > automaton.Columns {
		return nil, fmt.Errorf("the anchors tell %d kinds of byte apart, and a row holds %d", len(members),
			automaton.Columns)
	}
	fresh := make([]progress, len(patterns))
	for i := range fresh {
		fresh[i].pattern = i
	}
	begun := make([][]progress, len(members))
	for column, b := range members {
		begun[column] = advance(patterns, fresh, b)
	}
	subsets, known := [][]progress{nil}, map[string]int{"": 0}
	for i := 0; i < len(subsets); i++ {
		s := new(state)
		for _, p := range subsets[i] {
			if p.matched == len(patterns[p.pattern].sets) {
				s.anchors = append(s.anchors, patterns[p.pattern].Anchor)
			}
		}
		for column, b := range members {
			// What has just begun follows from the column, so it need not be spelled out in the key.
			carried := advance(patterns, subsets[i], b)
			key := fmt.Sprint(column, carried)
			if len(carried)+len(begun[column]) == 0 {
				key = ""
			}
			if _, seen := known[key]; !seen {
				known[key] = len(subsets)
				subsets = append(subsets, append(carried, begun[column]...))
			}
			s.next[column] = known[key]
		}
		d.states = append(d.states, s)
	}
	if len(d.states) > math.MaxUint16 {
		return nil, fmt.Errorf("%d states do not fit in 16 bits", len(d.states))
	}
	d.numberStates()
	return d, nil
}

func advance(patterns []pattern, subset []progress, b byte) (next []progress) {
	for _, p := range subset {
		if sets := patterns[p.pattern].sets; p.matched < len(sets) && sets[p.matched].Has(b) {
			next = append(next, progress{p.pattern, p.matched + 1})
		}
	}
	return next
}

// classifyBytes gives bytes that no pattern tells apart the same column, and returns a member of each.
func (d *dfa) classifyBytes(patterns []pattern) (members []byte) {
	var sets []ascii.Set
	for _, p := range patterns {
		for _, set := range p.sets {
			if !slices.Contains(sets, set) {
				sets = append(sets, set)
			}
		}
	}
	// Letters come first, so that they share a cache line of each row.
	for _, b := range append([]byte("\x00 etaoinsrclpdumfghbvwykxjqz_."), allBytes()...) {
		column := slices.IndexFunc(members, func(member byte) bool {
			return !slices.ContainsFunc(sets, func(set ascii.Set) bool { return set.Has(member) != set.Has(b) })
		})
		if column < 0 {
			column, members = len(members), append(members, b)
		}
		d.columnOf[b] = column
	}
	return members
}

func allBytes() []byte {
	all := make([]byte, 256)
	for i := range all {
		all[i] = byte(i)
	}
	return all
}

func (d *dfa) numberStates() {
	d.rows = slices.Clone(d.states)
	slices.SortStableFunc(d.rows, func(a, b *state) int { return min(len(a.anchors), 1) - min(len(b.anchors), 1) })
	for number, s := range d.rows {
		s.number = number
	}
	d.firstAccepting = slices.IndexFunc(d.rows, func(s *state) bool { return len(s.anchors) > 0 })
}

func (d *dfa) transitions() (table []byte) {
	for _, s := range d.rows {
		for _, next := range s.next {
			table = binary.LittleEndian.AppendUint16(table, uint16(d.states[next].number))
		}
	}
	return table
}

func (d *dfa) source() string {
	var anchors []string
	first := []int{0}
	for _, s := range d.rows[d.firstAccepting:] {
		for _, a := range s.anchors {
			anchors = append(anchors, fmt.Sprintf("{%d, %d, %d}", a.Matcher, a.Length, a.Index))
		}
		first = append(first, len(anchors))
	}
	return fmt.Sprintf("const states, firstAccepting = %d, %d\n\n", len(d.rows), d.firstAccepting) +
		array("columnOf", "uint8", d.columnOf[:], 32) + array("firstAnchor", "uint16", first, 20) +
		array("anchors", "Anchor", anchors, 8)
}

// array declares a Go array, perLine elements to a line.
func array[T any](name, elementType string, elements []T, perLine int) string {
	var out strings.Builder
	for line := range slices.Chunk(elements, perLine) {
		for _, element := range line {
			fmt.Fprintf(&out, "%v, ", element)
		}
		out.WriteByte('\n')
	}
	return fmt.Sprintf("var %s = [...]%s{\n%s}\n\n", name, elementType, out.String())
}
