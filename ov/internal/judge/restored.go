package judge

import (
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/shared/verdict"
)

// asRestored returns the call with its markers restored, so that a server whose token is hidden does not seem changed.
func asRestored(known *facts.Call, verdicts []verdict.Verdict) *facts.Call {
	for _, v := range verdicts {
		if v.Rule != verdict.MarkerRestored {
			continue
		}
		if restored, err := withMasks(known.Event, v.Edits); err == nil {
			return restored
		}
	}
	return known
}
