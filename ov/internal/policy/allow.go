package policy

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/ov/internal/policy/document"
	"github.com/ov-guard/ov/ov/internal/policy/match"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// layerRule is a rule and its layer.
type layerRule struct {
	layer *Layer
	rule  *document.Rule
}

// allowance returns an Allow for each rule that is needed to cover the call, or nothing if any of it is left uncovered.
func (r Rules) allowance(s *subject) []verdict.Verdict {
	var all, enforced []layerRule
	for _, l := range r.Layers {
		for i := range l.Policy.Rules {
			rule := &l.Policy.Rules[i]
			if rule.Action != document.Allow || l.Owner == Project {
				continue
			}
			all = append(all, layerRule{l, rule})
			if rule.Mode == document.Enforce && !r.silenced(l) {
				enforced = append(enforced, layerRule{l, rule})
			}
		}
	}
	used, onTrial := s.cover(enforced), false
	if used == nil && len(all) > len(enforced) {
		used, onTrial = s.cover(all), true
	}
	var verdicts []verdict.Verdict
	for _, grant := range used {
		v := verdict.Verdict{
			Decision: verdict.Allow, Guard: Guard, Rule: grant.rule.ID, Layer: string(grant.layer.Owner),
			Reason: say(grant.layer, grant.rule, "allows this call"), Monitored: onTrial,
		}
		if !among(v, verdicts) {
			verdicts = append(verdicts, v)
		}
	}
	return verdicts
}

// cover returns the grants that between them cover all of the call, or nil.
func (s *subject) cover(grants []layerRule) []layerRule {
	grants = slices.DeleteFunc(slices.Clone(grants), func(g layerRule) bool { return !s.admits(g.rule) })
	if len(grants) == 0 || s.LeavesSandbox || s.isTheUsers(grants) {
		return nil
	}
	if s.Truncated || !s.Effects().KnownExceptLocalScripts() {
		return nil
	}
	// A test of a command line's text says nothing of its second command.
	oneCommand := len(s.needs()) == 1 && !s.Effects().Sets
	single := !s.Does(event.RunOther) && (oneCommand || !s.Does(event.Run))
	coversAll := func(g layerRule) bool { return !namesPart(g.rule) && (single || len(g.rule.Where) == 0) }
	if i := slices.IndexFunc(grants, coversAll); i >= 0 {
		return grants[i : i+1]
	}
	if s.Effects().Sets || slices.ContainsFunc(s.Actions, outOfSight) {
		return nil
	}
	var used []layerRule
	for _, p := range s.needs() {
		i := slices.IndexFunc(grants, func(g layerRule) bool { return s.covers(g, p) })
		if i < 0 {
			return nil
		}
		used = append(used, grants[i])
	}
	return used
}

// admits reports whether an allow rule's tool and where fit the call.
func (s *subject) admits(r *document.Rule) bool {
	// What an MCP tool does with a command, a path or a URL is a guess, so only a rule that names it allows it.
	if !s.isNamedBy(r) || len(r.Tool) == 0 && s.Does(event.CallServer) {
		return false
	}
	picked, err := s.pick(r)
	return err == nil && picked.matched
}

// isTheUsers reports whether a prompt is more than a check of the call: a question, a
// plan, a change while planning, or a change of a protected file that no grant names.
func (s *subject) isTheUsers(grants []layerRule) bool {
	if s.Class == event.QuestionTool {
		return true
	}
	named := func(name string) bool {
		return slices.ContainsFunc(grants, func(g layerRule) bool {
			return slices.ContainsFunc(g.rule.Path, func(p match.Path) bool {
				return Protected(string(p), s.Place) && s.coversName(g.layer, p, name)
			})
		})
	}
	reserved := func(name string) bool { return Protected(name, s.Place) && !named(name) }
	for _, p := range s.parts() {
		for _, t := range p.touches {
			changes := accessOf(t) == document.Write || accessOf(t) == document.Delete
			if changes && (s.Planning || slices.ContainsFunc(s.Locate(t).Names(), reserved)) {
				return true
			}
		}
	}
	return false
}

// outOfSight reports whether an action does something that its parts do not show.
func outOfSight(a event.Action) bool {
	leavesFolder := filepath.IsAbs(a.Glob) || strings.HasPrefix(a.Glob, "~") || strings.Contains(a.Glob, "..")
	return a.Kind == event.RunOther || leavesFolder
}

// needs lists what must be covered: each command, and each file and host that is reached by no command.
func (s *subject) needs() []*part {
	parts := s.parts()
	own := parts[0]
	var needs []*part
	for _, t := range own.touches {
		needs = append(needs, &part{touches: []effect.Effect{t}, hosts: own.hosts})
	}
	if len(own.hosts) > 0 {
		needs = append(needs, &part{hosts: own.hosts})
	}
	for _, p := range parts[1:] {
		if !transparent(p) {
			needs = append(needs, p)
		}
	}
	return needs
}

// transparent reports whether a wrapper changes nothing about what it runs but when and how fast.
func transparent(p *part) bool {
	return p.command.Wraps && len(p.touches) == 0 && plain(p.command) &&
		slices.Contains([]string{"timeout", "time", "nice", "nohup", "stdbuf", "command"}, p.command.Words[0].Text)
}

// plain reports whether a command is all there in its words.
func plain(c *effect.Command) bool {
	return len(c.Assigns) == 0 && every(c.Words, func(w effect.Word) bool { return w.Known })
}

// covers needs a command pattern for a command and a path pattern for a file. The
// rule's other conditions narrow it: each must hold for all that the part reaches.
func (s *subject) covers(g layerRule, p *part) bool {
	r := g.rule
	if p.command != nil {
		if !plain(p.command) || !slices.ContainsFunc(r.Command, p.isCoveredBy) {
			return false
		}
	} else if len(r.Command) > 0 || len(p.touches) > 0 && len(r.Path) == 0 || !namesPart(r) {
		return false
	}
	coversHost := func(host string) bool { return !strings.Contains(host, effect.Unknown) && namesHost(r, host) }
	if len(r.Host) > 0 && !every(p.hosts, coversHost) {
		return false
	}
	return len(r.Path) == 0 || every(p.touches, func(e effect.Effect) bool { return s.coversTouch(g, e) })
}

// isCoveredBy also takes a pattern that spells a command out behind its wrappers, as "uv run pytest *" does pytest.
func (p *part) isCoveredBy(pattern match.Command) bool {
	for w := p.wrapper; w != nil; w = w.wrapper {
		if pattern.MatchForAllowWithin(w.argv, p.argv) {
			return true
		}
	}
	return pattern.MatchForAllow(p.argv)
}

// coversTouch wants every name of the file covered, so that a link cannot lead out of what is allowed.
func (s *subject) coversTouch(g layerRule, e effect.Effect) bool {
	otherAccess := len(g.rule.Access) > 0 && !slices.Contains(g.rule.Access, accessOf(e))
	if otherAccess || strings.Contains(e.Path+e.Matching, effect.Unknown) {
		return false
	}
	return every(s.Locate(e).Names(), func(name string) bool {
		return slices.ContainsFunc(g.rule.Path, func(p match.Path) bool { return s.coversName(g.layer, p, name) })
	})
}

func (s *subject) coversName(l *Layer, p match.Path, name string) bool {
	return slices.ContainsFunc(l.roots(s.Call), func(root match.Roots) bool { return p.MatchForAllow(name, root) })
}

// every reports whether there is at least one item and all of them pass.
func every[T any](items []T, passes func(T) bool) bool {
	return len(items) > 0 && !slices.ContainsFunc(items, func(item T) bool { return !passes(item) })
}
