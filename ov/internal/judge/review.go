package judge

import (
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/ov/internal/review"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// reviewed returns the verdict on a permission prompt. Asking a model is its task.
func reviewed(e *event.Event, rules policy.Rules) []verdict.Verdict {
	settings, on, err := review.Enabled(e.Home)
	if !on {
		return nil
	}
	prompt := Prompt(e, rules)
	return []verdict.Verdict{{Task: func(v *verdict.Verdict) { *v = settings.Answer(prompt, err) }}}
}

// Prompt gathers all that the guards and the policy have to say of a call that awaits permission.
func Prompt(e *event.Event, rules policy.Rules) review.Prompt {
	before := *e
	before.Phase = event.BeforeTool
	known := facts.Of(&before)
	// Every guard looks, even one that the hook has off: off must not come to mean approved.
	thorough := rules.Under(hookcmd.Options{BlockAt: rules.Line.BlockAt, Guards: hookcmd.AllGuards})
	// The hook that raised the prompt may have other flags, and the guards ask more without redaction behind them.
	wary := rules.Under(hookcmd.Options{BlockAt: verdict.Medium, Guards: hookcmd.AllGuards &^ (hookcmd.Redact | hookcmd.MCP)})
	withSecrets(known, rules)
	scanner := thorough.Tunings(known)[0].Scanner(known.Place)
	scanner.Known = known.Secrets
	return review.Prompt{
		Call:     known,
		Line:     rules.Line,
		Verdicts: Recheck(known, thorough),
		Wary:     Check(known, wary),
		Scanner:  scanner.Eager(),
		Privacy:  rules.Privacy(),
	}
}
