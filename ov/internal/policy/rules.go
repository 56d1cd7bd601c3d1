package policy

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/ov/internal/policy/document"
	"github.com/ov-guard/ov/ov/internal/policy/match"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// breaches returns the verdicts of a layer's rules, but for those that allow.
func (s *subject) breaches(l *Layer) []verdict.Verdict {
	var verdicts []verdict.Verdict
	for i := range l.Policy.Rules {
		r := &l.Policy.Rules[i]
		if r.Action == document.Allow || r.Action.AfterCall() != (s.Phase == event.AfterTool) {
			continue
		}
		if v := s.breach(l, r); v.Decision != verdict.None {
			v.Guard, v.Rule, v.Layer, v.Monitored = Guard, r.ID, string(l.Owner), r.Mode == document.Monitor
			verdicts = append(verdicts, v)
		}
	}
	return verdicts
}

// breach returns the zero verdict if the rule does not match.
func (s *subject) breach(l *Layer, r *document.Rule) verdict.Verdict {
	if !namesTool(r, s.Tool) {
		return verdict.Verdict{}
	}
	if !s.catchesPart(l, r) {
		// The built-in guard asks about such a line too, but it may be switched off.
		if r.Action != document.Log && s.Phase == event.BeforeTool && s.Effects().Problem != "" {
			return verdict.Verdict{Decision: verdict.Ask, Reason: "ov cannot follow this command line, so it cannot tell whether the " + string(l.Owner) + " policy forbids it. Write it more simply."}
		}
		return verdict.Verdict{}
	}
	picked, err := s.pick(r)
	switch {
	case err != nil && r.Action != document.Log:
		return verdict.Verdict{Decision: verdict.Deny, Reason: say(l, r, "cannot be applied: "+err.Error())}
	case err == nil && !picked.matched:
		return verdict.Verdict{}
	}
	switch r.Action {
	case document.Deny:
		return verdict.Verdict{Decision: verdict.Deny, Reason: say(l, r, "denies this call")}
	case document.Ask:
		return verdict.Verdict{Decision: verdict.Ask, Reason: say(l, r, "needs the user's approval for this call")}
	case document.Withhold:
		return verdict.Verdict{Decision: verdict.Deny, Reason: say(l, r, "withholds this result; the call itself did run")}
	case document.Redact:
		return verdict.Verdict{Decision: verdict.Rewrite, Edits: picked.edits, Context: say(l, r, "redacted part of this result; the real text is unchanged")}
	case document.Mask:
		if l.Owner == Project {
			// A repository must not rewrite what the user's agent runs or sends.
			return verdict.Verdict{Decision: verdict.Ask, Reason: say(l, r, "marks some of this call's arguments as private")}
		}
		told := say(l, r, "replaced part of this call's arguments with "+maskText)
		return verdict.Verdict{Decision: verdict.Rewrite, Edits: picked.edits, Context: told}
	default:
		return verdict.Verdict{Decision: verdict.Log}
	}
}

// say words what a rule did, followed by its author's message.
func say(l *Layer, r *document.Rule, did string) string {
	return strings.TrimSpace("ov: the rule " + r.ID + " of the " + string(l.Owner) + " policy " + did + ". " + r.Message)
}

func namesTool(r *document.Rule, tool string) bool {
	return len(r.Tool) == 0 || slices.ContainsFunc(r.Tool, func(name match.Name) bool { return name.Match(tool) })
}

func namesPart(r *document.Rule) bool { return len(r.Command)+len(r.Path)+len(r.Host) > 0 }

func namesHost(r *document.Rule, host string) bool {
	return slices.ContainsFunc(r.Host, func(pattern match.Host) bool { return pattern.Match(host) })
}

// catchesPart reports whether one part of the call meets the rule's command, path and host together.
func (s *subject) catchesPart(l *Layer, r *document.Rule) bool {
	return !namesPart(r) || slices.ContainsFunc(s.parts(), func(p *part) bool {
		return (len(r.Command) == 0 || p.command != nil && slices.ContainsFunc(r.Command, func(c match.Command) bool { return c.MatchForDeny(p.argv) })) &&
			(len(r.Host) == 0 || slices.ContainsFunc(p.hosts, func(host string) bool { return namesHost(r, host) })) &&
			(len(r.Path) == 0 || slices.ContainsFunc(p.touches, func(t *touch) bool { return s.catchesTouch(l, r, t) }))
	})
}

func (s *subject) catchesTouch(l *Layer, r *document.Rule, t *touch) bool {
	// Whoever forbids writing a file does not mean to let it be deleted.
	if len(r.Access) > 0 && !slices.Contains(r.Access, t.access) && (t.access != document.Delete || !slices.Contains(r.Access, document.Write)) {
		return false
	}
	for _, root := range l.roots(s.Call) {
		for _, pattern := range r.Path {
			for _, name := range s.names(t) {
				if pattern.MatchForDeny(name, root) && (t.access != "" || s.imagined || exists(name)) {
					return true
				}
				// Deleting a folder takes what is in it. Searching one is too common to count.
				if t.tree && t.access == document.Delete {
					if folder := pattern.Folder(root); strings.HasPrefix(folder, strings.TrimSuffix(name, "/")+"/") && (s.imagined || exists(folder)) {
						return true
					}
				}
			}
		}
	}
	return false
}
