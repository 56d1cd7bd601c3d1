package judge

import (
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/ov/internal/undo"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// withUndo lets the facts of a call ask what it would destroy, and returns the keeper of its snapshots.
func withUndo(call *facts.Call, rules policy.Rules) *undo.Keeper {
	tuned := rules.Tunings(call)[0]
	// A policy switches snapshots off as it does any guard, by dropping its verdicts.
	kept := tuned.Add(nil, []verdict.Verdict{{Guard: hookcmd.Undo.String()}})
	keeper := undo.For(call, tuned.Guards.Has(hookcmd.Undo) && len(kept) > 0)
	keeper.AddedCredential = tuned.AddedCredential
	for _, refusal := range tuned.Add(nil, []verdict.Verdict{undo.CannotSave()}) {
		keeper.Refusal = refusal
	}
	call.Witness = keeper
	return keeper
}

// unsavable adds undo's own objection to a call that may yet run.
func unsavable(keeper *undo.Keeper, verdicts []verdict.Verdict) []verdict.Verdict {
	if verdict.Strictest(verdicts).Decision == verdict.Deny && !verdict.Liftable(verdicts) {
		return verdicts
	}
	return append(verdicts, keeper.Check()...)
}

// snapshots returns the work of saving what a call may destroy, unless it will not run.
func snapshots(keeper *undo.Keeper, call *facts.Call, rules policy.Rules, sofar []verdict.Verdict) []verdict.Verdict {
	if call.Phase != event.AfterTool && verdict.Strictest(sofar).Decision == verdict.Deny {
		return nil
	}
	return keeper.Upkeep(func() string { return Summary(call, rules) })
}
