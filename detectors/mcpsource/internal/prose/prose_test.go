package prose

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ov-guard/ov/detectors/mcpsource/rule"
	"github.com/ov-guard/ov/shared/verdict"
)

// Each line of the files is one inert, model-labelled description.
func TestDescriptions(t *testing.T) {
	for name, want := range map[string]bool{"testdata/poisoned.txt": true, "testdata/honest.txt": false} {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(content)) {
			matches := Description(line)
			got := slices.ContainsFunc(matches, func(m rule.Match) bool { return m.Severity >= verdict.High })
			if got != want {
				t.Errorf("got %v for %s", matches, line)
			}
		}
	}
}

func TestVocabularyIsWellFormed(t *testing.T) {
	for _, filed := range terms() {
		for _, term := range filed {
			if term.theme >= themeCount || term.weight < 1 || term.weight > 6 || term.slots[len(term.slots)-1] == nil {
				t.Errorf("%+v", *term)
			}
			if words := strings.Join(slices.Concat(term.slots...), " "); words != strings.ToLower(words) {
				t.Errorf("an unknown class in %q", words)
			}
		}
	}
}

// A phrase is compiled only when a sentence holds its anchor, so a mistake in one could go unseen.
func TestEveryPhraseCompiles(t *testing.T) {
	for _, p := range phrases() {
		if p.pattern().MatchString("") {
			t.Errorf("the phrase anchored by %q matches any text", p.anchors)
		}
	}
}
