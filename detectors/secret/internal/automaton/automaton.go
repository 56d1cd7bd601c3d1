// Package automaton finds every anchor in a text in one pass. An anchor is a few
// bytes, in either letter case, that a matcher wants to be shown. The automaton is
// a generated Aho-Corasick DFA: it needs no start-up work, and its shallow states,
// which ordinary text seldom leaves, share the first pages of its table.
package automaton

import (
	_ "embed"
)

// Columns is the number of byte classes: the width of a row of the table.
const Columns = 64

// Depth is the greatest length of an anchor. The state after any Depth bytes depends on them alone.
const Depth = 20

// Anchor says which matcher to call, and with which of its anchors.
type Anchor struct {
	Matcher Matcher
	// Length is the number of bytes matched.
	Length uint8
	Index  uint16
}

// Matcher names the package that an anchor belongs to.
type Matcher uint8

// The matchers.
const (
	Format Matcher = iota
	JWT
	PrivateKey
	Contextual
)

// transitions holds a row of little-endian states for each state.
//
//go:embed transitions.bin
var transitions []byte

type table [states * Columns * 2]byte

func (t *table) next(state uint, b byte) uint {
	at := state*Columns*2 + uint(columnOf[b])*2
	// One check here spares the compiler's two, which is a fifth of a scan's time.
	if at >= uint(len(t))-1 {
		panic("the table is corrupt")
	}
	return uint(t[at]) | uint(t[at+1])<<8
}

// Walk calls visit for each anchor whose last byte is in text[from:to], in the
// order of their ends, with the offset of its first byte.
func Walk(text string, from, to int, visit func(anchor Anchor, at int)) {
	report := func(state uint, end int) {
		state -= firstAccepting
		for _, anchor := range anchors[firstAnchor[state]:firstAnchor[state+1]] {
			visit(anchor, end-int(anchor.Length))
		}
	}
	t := (*table)(transitions)
	if head := min(to, Depth); from < head {
		t.walkOneLane(text, from, head, report)
		from = head
	}
	if to-from >= blockLength {
		from = t.walkBlocks(text, from, to, report)
	}
	t.walkOneLane(text, from, to, report)
}

func (t *table) walkOneLane(text string, from, to int, report func(state uint, end int)) {
	// A text starts as if after a space, so that its first word has a boundary.
	state := t.next(0, ' ')
	for i := max(from-Depth, 0); i < to; i++ {
		if state = t.next(state, text[i]); state >= firstAccepting && i >= from {
			report(state, i+1)
		}
	}
}

// Each step of a DFA waits for the load before it. Four lanes, each on its own
// quarter of a block, keep four loads in flight.
const (
	lanes       = 4
	laneLength  = 256
	blockLength = lanes * laneLength
)

// hits holds, for each step at which some lane accepted, the step and every lane's state.
type hits [laneLength]struct {
	step   uint16
	states [lanes]uint16
}

// walkBlocks walks the whole blocks of text[from:to] and returns where they end.
func (t *table) walkBlocks(text string, from, to int, report func(state uint, end int)) int {
	var found hits
	for ; to-from >= blockLength; from += blockLength {
		count := t.walkBlock(text[from-Depth:from+blockLength], &found)
		for lane := range lanes {
			for i := range found[:count] {
				if state := uint(found[i].states[lane]); state >= firstAccepting {
					report(state, from+lane*laneLength+int(found[i].step)+1)
				}
			}
		}
	}
	return from
}

// walkBlock walks a block, given with the Depth bytes before it, and returns the number of hits.
func (t *table) walkBlock(block string, found *hits) (count int) {
	block = block[:Depth+blockLength]
	var a, b, c, d uint
	for i := range Depth + laneLength {
		a = t.next(a, block[i])
		b = t.next(b, block[i+laneLength])
		c = t.next(c, block[i+2*laneLength])
		d = t.next(d, block[i+3*laneLength])
		if a < firstAccepting && b < firstAccepting && c < firstAccepting && d < firstAccepting {
			continue
		}
		if i >= Depth {
			found[count].step = uint16(i - Depth)
			found[count].states = [lanes]uint16{uint16(a), uint16(b), uint16(c), uint16(d)}
			count++
		}
	}
	return count
}
