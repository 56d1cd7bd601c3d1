package review

import (
	"github.com/ov-guard/ov/ov/internal/judge"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/runtime/hook"
	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// Answer is the hook's answer to a permission prompt.
func Answer(call hook.Request) hook.Answer {
	e := call.Event()
	settings, on, err := enabled(e.Home)
	if !on || e.Session == hookcmd.CanarySession {
		return hook.Answer{}
	}
	rules := policy.At(e.Place).Under(call.Options)
	prompt := PromptFor(e, rules)
	verdicts := []verdict.Verdict{settings.answer(prompt, err)}
	reply := call.Reply(verdict.Fit(verdicts, call.Abilities()))
	return hook.Answer{Verdicts: verdicts, Reply: reply, Summary: judge.Summary(prompt.Call, rules)}
}

// PromptFor gathers all that the guards and the policy have to say of a call that awaits permission.
func PromptFor(e *event.Event, rules policy.Rules) Prompt {
	before := *e
	before.Phase = event.BeforeTool
	known := facts.Of(&before)
	// Every guard looks, even one that the hook has off: off must not come to mean approved.
	thorough := rules.Under(hookcmd.Options{BlockAt: rules.Line.BlockAt, Guards: hookcmd.AllGuards})
	// The hook that raised the prompt may have other flags, and the guards ask more without redaction behind them.
	unredacted := hookcmd.AllGuards &^ (hookcmd.Redact | hookcmd.MCP)
	wary := rules.Under(hookcmd.Options{BlockAt: verdict.Medium, Guards: unredacted})

	p := Prompt{Call: known, Line: rules.Line, Privacy: rules.Privacy()}
	p.Verdicts, p.Wary = judge.Recheck(known, thorough), judge.Check(known, wary)
	p.Scanner = redact.Scanner{Detect: rules.Detect, Known: known.Secrets}.Eager()
	return p
}
