// Package judge is the whole pipeline, so that the hook, "ov check",
// vault_run and the reviewer cannot disagree about a call.
package judge

import (
	"slices"

	"github.com/ov-guard/ov/ov/internal/agents"
	"github.com/ov-guard/ov/ov/internal/commit"
	"github.com/ov-guard/ov/ov/internal/mcp/gate"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/runtime/audit"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/runtime/guard"
	"github.com/ov-guard/ov/runtime/hook"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// Answer takes a hook's call from its facts to its reply.
func Answer(call hook.Request) hook.Answer {
	known := facts.Of(call.Event())
	rules := policy.At(known.Place).Under(call.Options)
	secrets := withSecrets(known, rules)
	keeper := withUndo(known, rules)

	var verdicts []verdict.Verdict
	switch {
	case call.Failure != "":
		verdicts = rules.Refuse(call.Failure)
	case known.RestoreOnly:
		tuned := rules.Tunings(known)[0]
		verdicts = tuned.Add(nil, guard.Restore(known, tuned.Settings))
	default:
		verdicts = guards(known, rules)
		verdicts = govern(known, rules, verdicts)
		verdicts = unsavable(keeper, verdicts)
		verdicts = lifted(known, rules, verdicts)
		verdicts = append(verdicts, snapshots(keeper, known, rules, verdicts)...)
		verdicts = append(verdicts, upkeep(call.Call, rules, verdicts)...)
		verdicts = append(verdicts, verdict.Later(secrets.Upkeep))
	}

	// Nothing above has written a file or started a process that outlives it.
	if known.Session != hookcmd.CanarySession {
		verdict.RunTasks(verdicts)
	}
	outcome := verdict.Fit(verdicts, call.Abilities())
	asApplied(verdicts, outcome.Decision)
	answer := hook.Answer{Verdicts: verdicts, Reply: call.Reply(outcome)}
	if call.Failure == "" && audit.Records(verdicts) {
		answer.Summary = Summary(known, rules)
	}
	return answer
}

// asApplied has the verdicts say, for the log, what became of the call on an agent that cannot do as they ask.
func asApplied(verdicts []verdict.Verdict, applied verdict.Decision) {
	wanted := verdict.Strictest(verdicts).Decision
	for i, v := range verdicts {
		switch {
		case applied < wanted:
			verdicts[i].Monitored = true
		case v.Decision == wanted && !v.Monitored:
			verdicts[i].Decision = applied
		}
	}
}

// Check returns the verdicts that the hook would give on a call, and changes nothing.
func Check(known *facts.Call, rules policy.Rules) []verdict.Verdict {
	if known.Secrets == nil {
		withSecrets(known, rules)
	}
	keeper := withUndo(known, rules)
	verdicts := lifted(known, rules, unsavable(keeper, govern(known, rules, guards(known, rules))))
	return slices.DeleteFunc(verdicts, func(v verdict.Verdict) bool { return v.Rule == "" })
}

// guards runs the built-in guards: once, and again only if a layer that is on trial would tune them otherwise.
func guards(known *facts.Call, rules policy.Rules) []verdict.Verdict {
	var verdicts []verdict.Verdict
	for _, tuned := range rules.Tunings(known) {
		tuned.InGit, tuned.Committed = inGit, commit.Holds
		found := guard.Check(known, tuned.Settings)
		if tuned.Guards.Has(hookcmd.Secrets) {
			found = append(found, commit.Check(known, tuned.Settings)...)
		}
		if tuned.Guards.Has(hookcmd.MCP) {
			found = append(found, gate.Check(asRestored(known, found), tuned.Guards)...)
		}
		verdicts = tuned.Add(verdicts, found)
	}
	return verdicts
}

// govern adds the verdicts of the policy's own rules. If they mask part of a call, the call that will
// really run is judged too: masking a quote, a comment sign or a --dry-run can make a harmless command harmful.
func govern(known *facts.Call, rules policy.Rules, verdicts []verdict.Verdict) []verdict.Verdict {
	verdicts = rules.Apply(known, verdicts)
	masks := policy.Masks(known.Event, verdicts)
	if len(masks) == 0 {
		return verdicts
	}
	masked, err := withMasks(known.Event, masks)
	if err != nil {
		return append(verdicts, verdict.ParseError.Verdict())
	}
	masked.Secrets, masked.Witness = known.Secrets, known.Witness
	return policy.AfterMasking(verdicts, rules.Apply(masked, guards(masked, rules)))
}

// withMasks returns the facts of the same call with the edits applied to its arguments.
func withMasks(e *event.Event, masks []verdict.Edit) (*facts.Call, error) {
	arguments, err := adapter.ArgumentsOf(e)
	if err != nil {
		return nil, err
	}
	masked, err := agents.Describe(e.Agent, e.Tool, arguments.Rewritten(masks), e.Place)
	if err != nil {
		return nil, err
	}
	masked.Session, masked.Planning = e.Session, e.Planning
	return facts.Of(masked), nil
}
