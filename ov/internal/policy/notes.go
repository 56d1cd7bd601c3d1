package policy

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ov-guard/ov/ov/internal/policy/document"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// fault is the verdict on a tool's call or result when a layer could not be read.
func (s Stack) fault(l *Layer, phase event.Phase) []verdict.Verdict {
	v := verdict.Verdict{Guard: Guard, Layer: string(l.Owner)}
	switch {
	case l.Err == nil, l.Owner != Team && phase != event.BeforeTool:
		return nil
	case l.Owner == Team:
		v.Decision, v.Rule, v.Monitored = verdict.Deny, "no-valid-bundle", !s.Team.Enforcing
		v.Reason = "ov stops every call until it has the team's policy: " + l.Err.Error() +
			". Ask the user to run `" + s.Team.Mend + "` in a terminal."
	default:
		v.Decision, v.Rule = verdict.Ask, "broken-policy"
		v.Reason = "ov asks about every call until the policy file " + l.Source + " is mended: " + l.Err.Error() +
			". `ov policy check` lists each problem."
	}
	return []verdict.Verdict{v}
}

// expiryInterval is the time between two notices that the team's policy has expired.
const expiryInterval = time.Hour

// Notes returns what a hook records and tells beside the verdicts that a call has had so far.
func (s Stack) Notes(e *event.Event, sofar []verdict.Verdict) []verdict.Verdict {
	var notes []verdict.Verdict
	record := func(owner Owner, rule string) {
		notes = append(notes, verdict.Verdict{Decision: verdict.Log, Guard: Guard, Rule: rule, Layer: string(owner)})
	}
	expired := s.Team != nil && s.Team.Policy != nil && s.Team.Bundle.Expired()
	switch e.Phase {
	case event.SessionStart:
		if s.Team != nil {
			record(Team, "check-in")
		}
		if expired {
			record(Team, "bundle-expired")
		}
		health := s.Health()
		for _, issue := range slices.Concat(health.Problems, health.Warnings) {
			notes = append(notes, notice(issue))
		}
	case event.BeforeTool:
		logged := slices.ContainsFunc(sofar, func(v verdict.Verdict) bool { return v.Decision > verdict.None })
		if l := s.recordsEveryCall(); l != nil && !logged {
			record(l.Owner, "call")
		}
		if expired {
			notes = append(notes, verdict.Verdict{Task: func(v *verdict.Verdict) {
				if statefile.Due(filepath.Join(e.Home.State(), "expiry-notice.stamp"), expiryInterval) {
					*v = notice(s.expiry())
				}
			}})
		}
	default:
	}
	return notes
}

func notice(issue Issue) verdict.Verdict {
	return verdict.Verdict{Guard: Guard, Notice: "ov: " + strings.ReplaceAll(issue.Error(), "\n", ". ")}
}

// logging returns the layers whose [log] table counts.
func (s Stack) logging() []*Layer {
	return slices.DeleteFunc(slices.Clone(s.Layers), func(l *Layer) bool { return l.Owner == Project })
}

func (s Stack) recordsEveryCall() *Layer {
	for _, l := range s.logging() {
		if l.Policy.Log.EveryCall {
			return l
		}
	}
	return nil
}

// Exports returns the [log] tables that name a collector: the team's, the user's, or both.
func (s Stack) Exports() []document.Logging {
	var exports []document.Logging
	for _, l := range s.logging() {
		if l.Policy.Log.Endpoint != "" {
			exports = append(exports, l.Policy.Log)
		}
	}
	return exports
}
