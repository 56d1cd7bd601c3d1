// Package review lets a model answer the routine ones among an agent's permission
// prompts. An allow overrides every other reason for a prompt, so the model is
// asked only when no local check has one, and any doubt leaves the prompt to the user.
package review

import (
	"context"
	"errors"
	"slices"

	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/ov/internal/review/model"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// GuardName is the guard of every verdict that this package gives.
const GuardName = "review"

// The rules that code tells apart. docs/review.md lists them all.
const (
	ruleGuard = "guard"
	ruleModel = "model"
	ruleError = "error"
)

// Outcome is what became of one prompt.
type Outcome struct {
	// Decision is Allow, Deny, or Ask for a prompt that is left to the user.
	Decision verdict.Decision `json:"decision"`
	// Rule is a fixed word for who decided, or for why nobody did.
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
	// Usage is set if a request was sent.
	Usage *verdict.Usage `json:"usage,omitempty"`
	// Failed is set when Reason is a fault and not a judgement.
	Failed bool `json:"failed,omitempty"`
}

func leave(rule, reason string) Outcome {
	return Outcome{Decision: verdict.Ask, Rule: rule, Reason: reason}
}

func failure(err error) Outcome {
	o := Outcome{Decision: verdict.Ask, Rule: ruleError, Reason: err.Error(), Failed: true}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		o.Rule, o.Reason = "timeout", "no verdict came in time; `ov review enable --timeout` allows longer"
	case errors.Is(err, model.ErrNoKey):
		o.Rule = "no-key"
	case errors.Is(err, model.ErrRefused):
		o.Rule = "refusal"
	case errors.Is(err, model.ErrMalformed):
		o.Rule = "malformed"
	}
	return o
}

// Prompt is a call that awaits permission, with all that the guards and the policy say of it.
type Prompt struct {
	*facts.Call
	// Line is the hook's own command line.
	Line hookcmd.Options
	// Verdicts are those of every guard, and Wary those at the lowest threshold with no redaction to rely on.
	Verdicts, Wary []verdict.Verdict
	// Scanner and Privacy say what must not be sent.
	Scanner redact.Scanner
	Privacy policy.Privacy
}

// enabled returns a user's settings, and whether a prompt is for the reviewer. With an error it
// is, so that the log shows it.
func enabled(home dirs.Home) (settings Settings, on bool, err error) {
	if home == "" {
		return settings, false, nil
	}
	settings, err = LoadSettings(home)
	if err != nil {
		return settings, !errors.Is(err, ErrNotSetUp), err
	}
	return settings, settings.Enabled, nil
}

// answer is the hook's verdict on a prompt. broken is the error from enabled.
func (s Settings) answer(p Prompt, broken error) verdict.Verdict {
	var o Outcome
	if broken != nil {
		o = failure(broken)
	} else {
		o = s.Review(p, recentHistory)
	}
	v := verdict.Verdict{Decision: o.Decision, Guard: GuardName, Rule: o.Rule, Usage: o.Usage, Lift: verdict.Never}
	v.Monitored = s.Shadow || p.Line.Monitor
	switch {
	case o.Decision == verdict.Ask:
		v.Decision = verdict.Log
	case o.Rule == ruleGuard:
		v.Reason = o.Reason
	case o.Decision == verdict.Deny:
		v.Reason = "ov's reviewer refused this call: " + o.Reason +
			"\nFind a way that stays within the user's request, or ask them."
	}
	return v
}

// Review judges the prompt for a call. history is read only if the model is to be
// asked. A call with no session, such as the user's own test, is neither counted nor remembered.
func (s Settings) Review(p Prompt, history func(*event.Event) History) Outcome {
	if o, settled := judgeLocally(p.Verdicts, p.Line.Guards); settled {
		return o
	}
	if o, settled := reserved(p); settled {
		return o
	}
	for _, v := range p.Wary {
		if v.Decision == verdict.Ask {
			return leftToRule(v)
		}
	}

	ctx, cancel := context.WithTimeout(context.Background(), s.Timeout())
	defer cancel()
	conn, err := Connect(ctx, s.Config, p.Home, p.Project)
	if err != nil {
		return failure(err)
	}
	past, redactor := history(p.Event), newRedactor(p.Scanner, p.Privacy, conn.secrets)
	// A repository must not win an allow by hiding the telling part of a call, or a limit that the user set.
	if slices.ContainsFunc(p.Input, func(t event.Text) bool { return p.Privacy.ProjectHides(t.Key(), t.Value) }) ||
		slices.ContainsFunc(past.Requests, func(request string) bool { return p.Privacy.ProjectHides("", request) }) {
		return leave(ruleGuard, "the project's policy would hide part of the call or of your request from the model")
	}
	q := newQuestion(p.Event, past, redactor)
	if p.Session == "" {
		return conn.ask(ctx, q, redactor)
	}

	book := ledgerOf(p.Home, p.Session)
	key := verdictKey(s.Config, p.Event, past.Requests)
	if o, ok := book.recall(key); ok {
		return o
	}
	// Without a count there is no cap, so without one there is no call.
	if calls, err := book.countCall(); err != nil {
		return failure(err)
	} else if calls > int64(s.MaxCalls) {
		return leave("cap", "this session has used its calls of the model")
	}
	o := conn.ask(ctx, q, redactor)
	// With no request in sight, there is no telling when the user has made another.
	if !o.Failed && len(q.Requests) > 0 {
		book.remember(key, o)
	}
	return o
}

// judgeLocally settles a prompt that a guard or a policy has a view on, even a monitored
// one. That includes a policy's allow: if the prompt arose despite it, something else wants the user.
func judgeLocally(verdicts []verdict.Verdict, enforced hookcmd.Guards) (Outcome, bool) {
	if v := verdict.Strictest(verdicts); v.Decision == verdict.Deny && enforced == hookcmd.AllGuards {
		return Outcome{Decision: verdict.Deny, Rule: ruleGuard, Reason: v.Explanation()}, true
	}
	for _, v := range verdicts {
		if v.Decision > verdict.Log {
			return leftToRule(v), true
		}
	}
	return Outcome{}, false
}

func leftToRule(v verdict.Verdict) Outcome { return leave(ruleGuard, "the rule "+v.Rule+" applies") }
