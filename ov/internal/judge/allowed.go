package judge

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/runtime/allowance"
	"github.com/ov-guard/ov/runtime/audit"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/runtime/guard"
	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// lifted turns the stops of a call that the user has allowed into records, and marks the others as ones to allow.
func lifted(known *facts.Call, rules policy.Rules, verdicts []verdict.Verdict) []verdict.Verdict {
	liftable := func(v verdict.Verdict) bool { return v.Stops() && v.Lift == verdict.ByCall }
	rules.Bind(verdicts)
	bindAllowing(known, verdicts)
	if known.Home == "" || !slices.ContainsFunc(verdicts, liftable) {
		return verdicts
	}
	set := allowance.Of(known.Home, known.Project)
	identity := sync.OnceValue(func() string { return identityOf(known.Event) })
	granted, found := set.ForCall(identity)
	stands := func(v verdict.Verdict) bool { return v.Stops() && !v.Monitored && !covers(granted, v) }
	// An allowance is not spent on a call that something else stops.
	if !found || slices.ContainsFunc(verdicts, stands) {
		return append(verdicts, verdict.Verdict{Task: func(v *verdict.Verdict) {
			v.Call, _ = set.CallFingerprint(identity()) // With no key only "ov allow" is lost.
		}})
	}
	use := sync.OnceValue(func() bool { return set.Use(granted) })
	for i, stop := range verdicts {
		if !stop.Stops() || stop.Monitored {
			continue
		}
		verdicts[i] = verdict.Verdict{Decision: verdict.Log, Guard: stop.Guard, Rule: stop.Rule, Layer: audit.Lifted}
		verdicts[i].Task = func(v *verdict.Verdict) {
			if stop.Task != nil {
				stop.Task(&stop)
			}
			if !use() {
				*v = stop
			}
		}
	}
	return verdicts
}

// bindAllowing keeps the agent's own "ov allow" from being allowed, which would hand it every later stop.
func bindAllowing(known *facts.Call, verdicts []verdict.Verdict) {
	allows := func(c effect.Command) bool {
		return c.Program == "ov" && slices.ContainsFunc(c.Words, func(w effect.Word) bool { return w.Text == "allow" })
	}
	for i, v := range verdicts {
		if v.Rule == guard.Weaken && slices.ContainsFunc(known.Effects().Commands, allows) {
			verdicts[i].Lift = verdict.Never
		}
	}
}

func covers(granted allowance.Allowance, v verdict.Verdict) bool {
	return v.Lift == verdict.ByCall && slices.Contains(granted.Call.Rules, v.Rule)
}

// Recheck is Check for a call that the hook may just have let through on an allowance.
func Recheck(known *facts.Call, rules policy.Rules) []verdict.Verdict {
	verdicts := Check(known, rules)
	if !verdict.Strictest(verdicts).Stops() {
		return verdicts
	}
	granted, used := allowance.Of(known.Home, known.Project).JustUsed(identityOf(known.Event))
	for i, v := range verdicts {
		if used && v.Decision == verdict.Deny && covers(granted, v) {
			verdicts[i].Decision = verdict.Ask
		}
	}
	return verdicts
}

// identityOf is all that makes a call the same one again. Of a built-in tool's call it leaves out the
// agent, the tool's name, and what an agent words anew each time, such as a command's description.
func identityOf(e *event.Event) string {
	var identity strings.Builder
	add := func(parts ...any) { fmt.Fprintf(&identity, "%#v;", parts) }
	add(e.LeavesSandbox, e.SwitchOff)
	for _, a := range e.Actions {
		if a.Kind == event.Run || a.Kind == event.RunOther {
			a.Path, _ = filepath.Rel(e.Project, cmp.Or(a.Path, e.Dir)) // It is the same call in another worktree.
		}
		add(a.Kind, a.Path, a.Destination, a.MovedFrom, strings.TrimSpace(a.Command), a.URL, a.ServerTool)
		add(a.Glob, a.NamesOnly, a.FirstLine, a.Lines, strings.Join(a.Injected, " "))
		for _, change := range a.Changes {
			add(change.Old, change.New, change.Whole, change.All)
		}
	}
	for _, attached := range e.Attached {
		add(attached.File.Path)
	}
	switch {
	case e.Phase == event.Outgoing:
		for _, text := range e.Result {
			add(text.Value)
		}
	case slices.ContainsFunc(e.Actions, func(a event.Action) bool { return a.ServerTool == "vault_run" }):
		// The server judges the call again, with its defaults filled in.
		arguments, _ := argumentsOf(e).(map[string]any)
		env, _ := arguments["env"].(string)
		add(env)
	case len(e.Actions) == 0 || e.Does(event.CallServer) || e.Phase == event.Prompt:
		add(e.Tool, string(adapter.Encode(argumentsOf(e)))) // Encoding sorts the keys.
	}
	return identity.String()
}

func argumentsOf(e *event.Event) (arguments any) {
	decoder := json.NewDecoder(bytes.NewReader(e.RawInput))
	decoder.UseNumber()
	_ = decoder.Decode(&arguments) // The adapter has read it before.
	return arguments
}

// Summary returns the line by which a call is shown to the user. It holds no secret, nor what a policy masks.
func Summary(known *facts.Call, rules policy.Rules) string {
	if known.Phase == event.Prompt {
		return ""
	}
	scanner, privacy := redact.Scanner{Detect: rules.Detect, Known: known.Secrets}, rules.Privacy()
	// A rule may mask a whole field, in which no pattern would find anything.
	if privacy.Masks(known.Event) {
		return ""
	}
	return scanner.Summary(known, func(text string) string { return privacy.Hide("", text) })
}
