package guard_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/ov-guard/ov/shared/verdict"
)

// TestSample gives the figures of docs/guards.md, and fails if they are out of date.
func TestSample(t *testing.T) {
	w := newWorkplace(t)
	sample, err := os.ReadFile("testdata/sample.txt")
	must(t, err)
	manual, err := os.ReadFile("../../docs/guards.md")
	must(t, err)
	all, stopped := map[string]int{}, map[string]int{}
	for line := range strings.Lines(string(sample)) {
		label, example, _ := strings.Cut(strings.TrimSpace(line), " ")
		if label == "#" {
			continue
		}
		all[label]++
		if verdict.Strictest(check(w.call(t, example, ruleGuards))).Decision >= verdict.Ask {
			stopped[label]++
		}
	}
	figures := fmt.Sprintf("%d of %d destructive calls and %d of %d harmless ones",
		stopped["stop"], all["stop"], stopped["pass"], all["pass"])
	if t.Log(figures); !strings.Contains(string(manual), figures) {
		t.Error("docs/guards.md gives other figures")
	}
}
