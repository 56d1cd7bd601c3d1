package main

import (
	"strings"
	"testing"
)

func TestPlantedLinesAreWhereTheCaseSays(t *testing.T) {
	counts := map[row]int{}
	for c, text := range positives([]string{strings.Repeat("around\n", excerptLines)}) {
		counts[c.Row]++
		planted := strings.Join(strings.Split(text, "\n")[c.FirstLine-1:c.LastLine], "\n")
		if planted != c.Origin || strings.Contains(planted, "«") {
			t.Fatalf("lines %d to %d are %q, want %q with every slot filled", c.FirstLine, c.LastLine, planted,
				c.Origin)
		}
	}
	if len(counts) != 3 {
		t.Errorf("got %v, want cases in three rows", counts)
	}
}

func TestScoring(t *testing.T) {
	cases := []testCase{
		{Row: tokens, Origin: "found", FirstLine: 5, LastLine: 6},
		{Row: tokens, Origin: "elsewhere", FirstLine: 5, LastLine: 6},
		{Row: tokens, Origin: "unseen", FirstLine: 5, LastLine: 6, HeldOut: true},
	}
	tool := newColumn("tool")
	tool.add("cases/0/0", finding{"rule", 6, 6})
	tool.add("cases/0/1", finding{"rule", 7, 7})
	if got, want := tableRow(cases, []column{tool}, tokens, false), "| Tokens and keys | 2 | 50.0% |\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := mistakes(cases, []column{tool}), "tool\tmissed\tTokens and keys\t\"elsewhere\"\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
