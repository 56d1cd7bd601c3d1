package judge

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/shared/verdict"
)

// asRestored returns the call with its markers restored, so that a server whose token is hidden does not seem changed.
func asRestored(known *facts.Call, verdicts []verdict.Verdict) *facts.Call {
	for _, v := range verdicts {
		if v.Rule != verdict.MarkerRestored {
			continue
		}
		var swaps []string
		for _, edit := range v.Edits {
			swaps = append(swaps, known.Input[edit.Text].Value[edit.Start:edit.End], edit.With)
		}
		swap, restored := strings.NewReplacer(swaps...), *known.Event
		restored.Actions = slices.Clone(restored.Actions)
		for i, action := range restored.Actions {
			restored.Actions[i] = action.Replacing(swap)
		}
		return facts.Of(&restored)
	}
	return known
}
