package automaton

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type hit struct {
	Anchor
	at int
}

func collect(hits *[]hit) func(Anchor, int) {
	return func(anchor Anchor, at int) { *hits = append(*hits, hit{anchor, at}) }
}

func TestLanesAndSplitsFindWhatOneLaneFinds(t *testing.T) {
	words := []string{"ghp_", "AKIA", "PRIVATE KEY", "Private-Lines:", "<RSAKeyValue>", "password", "sk", "eyJ",
		" ", "x", "\xff", strings.Repeat("-", 97)}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 200, 600).Draw(t, "words"), "")
		var want, got []hit
		// A range shorter than a block is walked in one lane.
		for from := range len(text) {
			Walk(text, from, from+1, collect(&want))
		}
		split := rapid.IntRange(0, len(text)).Draw(t, "split")
		Walk(text, 0, split, collect(&got))
		Walk(text, split, len(text), collect(&got))
		if !slices.Equal(got, want) {
			t.Fatalf("got %d hits, want %d", len(got), len(want))
		}
		for _, h := range got {
			if h.Matcher == JWT && text[h.at:h.at+int(h.Length)] != "eyJ" {
				t.Fatalf("%+v is not at its anchor", h)
			}
		}
	})
}
