package verdict

import (
	"maps"
	"testing"

	"github.com/ov-guard/ov/shared/event"
)

func TestOverlappingEditsLeaveNothingShowing(t *testing.T) {
	texts := []event.Text{{Value: "0123456789"}, {Value: "same"}, {Value: "abc"}}
	edits := []Edit{{2, 0, 3, "Z"}, {0, 3, 6, "B"}, {0, 1, 4, "A"}, {0, 4, 5, "C"}, {0, 6, 7, "D"}}
	got := maps.Collect(Apply(texts, edits))
	if want := map[int]string{0: "0AD789", 2: "Z"}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
