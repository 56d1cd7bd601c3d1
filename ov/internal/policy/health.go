package policy

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ov-guard/ov/ov/internal/policy/document"
	"github.com/ov-guard/ov/runtime/guard"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// Issue is something wrong with a policy, and the next step.
type Issue struct {
	What string `json:"what"`
	Mend string `json:"mend"`
}

func (i Issue) Error() string { return i.What + "\n" + i.Mend }

// Health is the state of the policy in one place.
type Health struct {
	// Summary names the layers in a line. It is empty when there is no policy.
	Summary string
	// Monitoring is set when the user's file is in monitor mode and no team enforces,
	// so the built-in guards stop nothing.
	Monitoring bool
	// Problems are layers that cannot be read. Warnings are the rest.
	Problems, Warnings []Issue
}

// Health judges the layers that were loaded. It reads nothing more.
func (s Stack) Health() Health {
	h := Health{Monitoring: s.userMonitors() && !s.teamGoverns()}
	var layers []string
	for _, l := range s.Layers {
		layers = append(layers, string(l.Owner)+": "+s.Describe(l))
		switch {
		case l.Err != nil && l.Owner == Team:
			effect := "its rules are not being monitored"
			if s.Team.Enforcing {
				effect = "every call is denied"
			}
			what := fmt.Sprintf("there is no valid team bundle, so %s: %v", effect, l.Err)
			h.Problems = append(h.Problems, Issue{what, "Run `" + s.Team.Mend + "`."})
		case l.Err != nil:
			what := fmt.Sprintf("%s is broken, so every call asks: %v", l.Source, l.Err)
			h.Problems = append(h.Problems, Issue{what, "`ov policy check` lists each problem."})
		case l.Owner == Team && s.Team.Bundle.Expired():
			h.Warnings = append(h.Warnings, s.expiry())
		}
		if ignored := s.Ignored(l); len(ignored) > 0 {
			what := l.Source + " has settings with no effect: " + strings.Join(ignored, ", ")
			h.Warnings = append(h.Warnings, Issue{what, "Remove them: " + l.Limit() + "."})
		}
	}
	h.Summary = strings.Join(layers, "; ")
	return h
}

func (s Stack) expiry() Issue {
	return Issue{
		"the team's policy expired on " + s.Team.Bundle.Expires.Format(time.DateOnly) +
			", and stays in force until it is replaced",
		"Run `ov policy sync`; if that brings no new bundle, ask your team to sign one.",
	}
}

// Describe sums up a layer in a few words.
func (s Stack) Describe(l *Layer) string {
	if l.Err != nil {
		return "broken"
	}
	text := l.Policy.Summary()
	if l.Owner == Team && s.Team != nil {
		text += fmt.Sprintf(", serial %d", s.Team.Bundle.Serial)
	}
	return text
}

// Limit says why a layer's Ignored settings have no effect.
func (l *Layer) Limit() string {
	if l.Owner == User {
		return "your team governs the built-in guards, so your policy can only tighten them"
	}
	return "a project's policy can only tighten"
}

// Ignored names what a layer asks for and may not have, because it would loosen a layer above.
func (s Stack) Ignored(l *Layer) []string {
	if l.Owner == Team || l.Owner == User && !s.teamGoverns() {
		return nil
	}
	var ignored []string
	var above tuning
	for _, other := range s.Layers {
		if other.Owner != Project && other.Owner != l.Owner && !other.monitors() {
			above = append(above, other)
		}
	}
	p := l.Policy
	if p.BlockAt > above.options(hookcmd.Defaults()).BlockAt {
		ignored = append(ignored, "block_at")
	}
	for _, id := range slices.Sorted(maps.Keys(p.Builtin)) {
		if above.loosenedBy(id, p.Builtin[id]) {
			ignored = append(ignored, "builtin."+id)
		}
	}
	if l.Owner == User {
		return ignored
	}
	for _, r := range p.Rules {
		if r.Action == document.Allow {
			ignored = append(ignored, "the allow rule "+r.ID)
		}
	}
	if p.Log.EveryCall || p.Log.Endpoint != "" {
		ignored = append(ignored, "[log]")
	}
	return ignored
}

// loosenedBy reports whether a setting is milder than what the layers make of a built-in rule or detector.
func (t tuning) loosenedBy(id string, setting document.Setting) bool {
	if usual, isDetector := document.UsualSeverity(id); isDetector {
		level, _ := setting.Severity()
		return level < t.rerate(id, usual)
	}
	v := verdict.Verdict{Decision: verdict.Ask, Guard: id, Rule: id}
	if rule, ok := guard.RuleByID(id); ok {
		v.Decision, v.Guard = rule.Decision, rule.Guard.String()
	}
	current, _ := t.setting(v)
	return strictness(setting) < strictness(current)
}
