package policy

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ov-guard/ov/ov/internal/detach"
	"github.com/ov-guard/ov/ov/internal/otlp"
	"github.com/ov-guard/ov/ov/internal/policy/membership"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/runtime/guard"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

const (
	// syncInterval keeps a session that runs for days up to date, and mendInterval retries for one that is failing closed.
	syncInterval = time.Hour
	mendInterval = time.Minute
	// ExportWindow is how long one background export answers for what is logged.
	ExportWindow = 30 * time.Second
)

// fault is the verdict on a tool's call or result when a layer could not be read.
func (g governor) fault(l *Layer, phase event.Phase) []verdict.Verdict {
	v := verdict.Verdict{Guard: Guard, Layer: string(l.Owner)}
	switch {
	case l.Err == nil, l.Owner != Team && phase != event.BeforeTool:
		return nil
	case l.Owner == Team:
		v.Decision, v.Rule, v.Monitored = verdict.Deny, "no-valid-bundle", !g.Team.Enforcing
		v.Reason = "ov stops every call until it has the team's policy: " + l.Err.Error() + ". Ask the user to run `" + g.Team.Mend + "` in a terminal."
	default:
		v.Decision, v.Rule = verdict.Ask, "broken-policy"
		v.Reason = "ov asks about every call until the policy file " + l.Source + " is mended: " + l.Err.Error() +
			". `ov policy check` lists each problem."
	}
	return []verdict.Verdict{v}
}

// upkeep is all that policy does beside judging: it records, warns, and starts
// the background work. verdicts are those that the call has had so far.
func (g governor) upkeep(c *guard.Call, verdicts []verdict.Verdict) []verdict.Verdict {
	var notes []verdict.Verdict
	home, starting := dirs.Home(c.Home), c.Phase == event.SessionStart
	record := func(owner Owner, rule string) {
		notes = append(notes, verdict.Verdict{Decision: verdict.Log, Guard: Guard, Rule: rule, Layer: string(owner)})
	}
	if l := g.recordsEveryCall(); l != nil && c.Phase == event.BeforeTool && !c.Rehearsal &&
		!slices.ContainsFunc(verdicts, func(v verdict.Verdict) bool { return v.Decision > verdict.None }) {
		record(l.Owner, "call")
	}
	expired := g.Team != nil && g.Team.Policy != nil && g.Team.Bundle.Expired()
	if starting {
		if g.Team != nil {
			record(Team, "check-in")
		}
		if expired {
			record(Team, "bundle-expired")
		}
		health := g.Health()
		for _, issue := range slices.Concat(health.Problems, health.Warnings) {
			notes = append(notes, notice(issue))
		}
	} else if expired && c.Phase == event.BeforeTool && (c.Rehearsal || statefile.Due(filepath.Join(home.State(), "expiry-notice.stamp"), syncInterval)) {
		notes = append(notes, notice(g.expiry()))
	}
	if !c.Rehearsal {
		g.startBackground(home, starting)
	}
	return notes
}

func notice(issue Issue) verdict.Verdict {
	return verdict.Verdict{Guard: Guard, Notice: "ov: " + strings.ReplaceAll(issue.Error(), "\n", ". ")}
}

// startBackground ignores a failure to start: the next call tries again, and no verdict depends on it.
func (g governor) startBackground(home dirs.Home, starting bool) {
	if g.Team != nil {
		interval := syncInterval
		if starting {
			interval = 0
		} else if g.Team.Fault != nil {
			interval = mendInterval
		}
		if membership.SyncDue(home, interval) {
			_ = detach.Start("/", "policy", "sync", "--background")
		}
	}
	if len(g.Collectors()) > 0 && statefile.Due(filepath.Join(home.State(), "export.stamp"), ExportWindow) {
		_ = detach.Start("/", "log", "export", "--background")
	}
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

// Collectors returns where the log is exported to: the team's collector, the user's, or both.
func (s Stack) Collectors() []otlp.Collector {
	var collectors []otlp.Collector
	for _, l := range s.logging() {
		if log := l.Policy.Log; log.Endpoint != "" {
			collectors = append(collectors, otlp.Collector{Endpoint: log.Endpoint, Headers: log.Headers})
		}
	}
	return collectors
}
