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

	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/runtime/allowance"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// allowanceLayer stands in the log for the layer of a stop that "ov allow" has lifted.
const allowanceLayer = "allowance"

// lifted turns the stops of a call that the user has allowed into records, and marks the others as ones to allow.
func lifted(known *facts.Call, rules policy.Rules, verdicts []verdict.Verdict) []verdict.Verdict {
	liftable := func(v verdict.Verdict) bool { return v.Stops() && v.Lift == verdict.ByCall }
	rules.Bind(verdicts)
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
		verdicts[i] = verdict.Verdict{Decision: verdict.Log, Guard: stop.Guard, Rule: stop.Rule, Layer: allowanceLayer}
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

// identityOf is all that makes a call the same one again. It leaves out the agent, the tool's
// name, and what an agent words anew each time, such as a command's description.
func identityOf(e *event.Event) string {
	var identity strings.Builder
	for _, action := range e.Actions {
		if action.Kind == event.Run || action.Kind == event.RunOther {
			dir, _ := filepath.Rel(e.Project, cmp.Or(action.Path, e.Dir))
			return fmt.Sprintf("%q %q %v", dir, strings.TrimSpace(action.Command), e.LeavesSandbox)
		}
		fmt.Fprintf(&identity, "%d %q %q %q %q %q %v;",
			action.Kind, action.Path, action.Destination, action.URL, action.ServerTool, action.Glob, action.Changes)
	}
	if len(e.Actions) == 0 || e.Does(event.CallServer) || e.Phase == event.Prompt {
		// Encoding sorts the keys.
		var arguments any
		decoder := json.NewDecoder(bytes.NewReader(e.RawInput))
		decoder.UseNumber()
		_ = decoder.Decode(&arguments) // The adapter has read it before.
		fmt.Fprintf(&identity, "%q %s", e.Tool, adapter.Encode(arguments))
	}
	return identity.String()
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
