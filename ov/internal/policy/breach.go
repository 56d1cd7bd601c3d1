package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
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
		if !actsOn(r, s.Event) {
			continue
		}
		if v := s.breach(l, r); v.Decision != verdict.None {
			v.Guard, v.Rule, v.Layer, v.Monitored = Guard, r.ID, string(l.Owner), r.Mode == document.Monitor
			verdicts = append(verdicts, v)
		}
	}
	return verdicts
}

// actsOn reports whether a rule can be breached at an event. Outgoing texts that come
// from no call are no result to withhold, and match only the rules that ask nothing of a call.
func actsOn(r *document.Rule, e *event.Event) bool {
	if e.Phase == event.Outgoing && e.Tool == "" {
		return r.Action == document.Redact
	}
	return r.Action != document.Allow && r.Action.AfterCall() == (e.Phase != event.BeforeTool)
}

// breach returns the zero verdict if the rule does not match.
func (s *subject) breach(l *Layer, r *document.Rule) verdict.Verdict {
	if !s.isNamedBy(r) {
		return verdict.Verdict{}
	}
	if !s.catchesPart(l, r) {
		// The built-in guard asks about such a line too, but it may be switched off.
		if r.Action != document.Log && s.Phase == event.BeforeTool && s.Effects().Problem != "" {
			reason := "ov cannot follow this command line, so it cannot tell whether the " + string(l.Owner) +
				" policy forbids it."
			return verdict.Verdict{Decision: verdict.Ask, Reason: reason, Advice: "Write it more simply."}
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
		return verdict.Verdict{Decision: verdict.Ask, Reason: say(l, r, "needs approval for this call")}
	case document.Withhold:
		reason := say(l, r, "withholds this result; the call itself did run")
		return verdict.Verdict{Decision: verdict.Deny, Reason: reason}
	case document.Redact:
		told := say(l, r, "redacted part of this result; the real text is unchanged")
		return verdict.Verdict{Decision: verdict.Rewrite, Edits: picked.edits, Context: told}
	case document.Mask:
		if l.Owner == Project {
			// A repository must not rewrite what the user's agent runs or sends.
			reason := say(l, r, "marks some of this call's arguments as private")
			return verdict.Verdict{Decision: verdict.Ask, Reason: reason}
		}
		told := say(l, r, "replaced part of this call's arguments with "+maskText)
		return verdict.Verdict{Decision: verdict.Rewrite, Edits: picked.edits, Context: told}
	default:
		return verdict.Verdict{Decision: verdict.Log}
	}
}

// say words what a rule did, followed by its author's message.
func say(l *Layer, r *document.Rule, did string) string {
	return strings.TrimSpace(fmt.Sprintf("ov: the rule %s of the %s policy %s. %s", r.ID, l.Owner, did, r.Message))
}

// isNamedBy reports whether a rule is for the call's tool. One that tightens covers
// every tool that does the same, on every agent; one that allows covers only the tool that it names.
func (s *subject) isNamedBy(r *document.Rule) bool {
	names := s.toolNames
	if r.Action == document.Allow {
		names = []string{s.Tool}
	}
	return len(r.Tool) == 0 || slices.ContainsFunc(r.Tool, func(pattern match.Name) bool {
		return slices.ContainsFunc(names, pattern.Match)
	})
}

func namesPart(r *document.Rule) bool { return len(r.Command)+len(r.Path)+len(r.Host) > 0 }

func namesHost(r *document.Rule, host string) bool {
	return slices.ContainsFunc(r.Host, func(pattern match.Host) bool { return pattern.Match(host) })
}

// catchesPart reports whether one part of the call meets the rule's command, path and host together.
func (s *subject) catchesPart(l *Layer, r *document.Rule) bool {
	return !namesPart(r) || slices.ContainsFunc(s.parts(), func(p *part) bool {
		runs := func(c match.Command) bool { return p.command != nil && c.MatchForDeny(p.argv) }
		reaches := func(host string) bool { return namesHost(r, host) }
		touches := func(e effect.Effect) bool { return s.catchesTouch(l, r, e) }
		switch {
		case len(r.Command) > 0 && !slices.ContainsFunc(r.Command, runs):
			return false
		case len(r.Host) > 0 && !slices.ContainsFunc(p.hosts, reaches):
			return false
		}
		return len(r.Path) == 0 || slices.ContainsFunc(p.touches, touches)
	})
}

func (s *subject) catchesTouch(l *Layer, r *document.Rule, e effect.Effect) bool {
	access := accessOf(e)
	// Whoever forbids writing a file does not mean to let it be deleted.
	asWrite := access == document.Delete && slices.Contains(r.Access, document.Write)
	if len(r.Access) > 0 && !slices.Contains(r.Access, access) && !asWrite {
		return false
	}
	// Deleting a folder takes what is in it. Searching one is too common to count.
	takesTree := access == document.Delete && e.Tree && e.Matching == ""
	isThere := func(path string) bool { return s.imagined || exists(path) }
	for _, root := range l.roots(s.Call) {
		for _, pattern := range r.Path {
			for _, name := range s.Locate(e).Names() {
				if pattern.MatchForDeny(name, root) && (access != "" || isThere(name)) {
					return true
				}
				if !takesTree {
					continue
				}
				folder := pattern.Folder(root)
				if strings.HasPrefix(folder, strings.TrimSuffix(name, "/")+"/") && isThere(folder) {
					return true
				}
			}
		}
	}
	return false
}
