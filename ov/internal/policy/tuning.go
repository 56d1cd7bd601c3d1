package policy

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/ov/internal/policy/document"
	"github.com/ov-guard/ov/ov/internal/policy/match"
	"github.com/ov-guard/ov/runtime/guard"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// Tune gives a call the threshold, detectors and credential paths of the policy
// that applies where it is, for a caller that wants findings and not verdicts.
// Only the call's Home, Dir and Project need be set. The error is a broken layer's.
func Tune(c *guard.Call) error {
	s := Load(dirs.Home(c.Home), c.Dir, c.Project)
	if problems := s.Health().Problems; len(problems) > 0 {
		return problems[0]
	}
	// What a team or a project only tries out must not fail a commit.
	layers := slices.DeleteFunc(s.Layers, func(l *Layer) bool { return l.Owner != User && l.monitors() })
	tuning(layers).apply(c, c.Options)
	return nil
}

// tuning is the layers, highest first, whose settings the built-in guards run under.
type tuning []*Layer

// loosens reports whether a layer owns the built-in guards.
func (t tuning) loosens(l *Layer) bool { return l == t[0] && l.Owner != Project }

// tunes reports whether the layer changes anything about the built-in guards.
func (l *Layer) tunes() bool {
	p := l.Policy
	return p.BlockAt != 0 || len(p.Builtin)+len(p.Detectors)+len(p.CredentialPaths) > 0
}

// options combines the layers with the hook's command line, which is part of the user's layer.
func (t tuning) options(line hookcmd.Options) hookcmd.Options {
	options := line
	for _, l := range t {
		switch level := l.Policy.BlockAt; {
		case l.Owner == Team:
			options.Guards, options.BlockAt = hookcmd.AllGuards, cmp.Or(level, verdict.DefaultThreshold)
		case level == 0:
			continue
		case t.loosens(l):
			options.BlockAt = level
		default:
			options.BlockAt = min(options.BlockAt, level)
		}
		// The installer always writes --block-at, so the default there is no choice of the user's.
		if line.BlockAt != verdict.DefaultThreshold {
			options.BlockAt = min(options.BlockAt, line.BlockAt)
		}
	}
	return options
}

func (t tuning) apply(c *guard.Call, line hookcmd.Options) {
	c.Options = t.options(line)
	c.ExtraDetectors, c.Rerate, c.ExtraCredentialFile, c.Binding = nil, nil, nil, nil
	for _, l := range t {
		if len(l.Policy.Detectors) > 0 {
			c.ExtraDetectors, c.Binding = t.detect, t.binding
		}
		if len(l.Policy.Builtin) > 0 {
			c.Rerate = t.rerate
		}
		if len(l.Policy.CredentialPaths) > 0 {
			c.ExtraCredentialFile = func(path string) bool { return t.credentialFile(c, path) }
		}
	}
}

func (t tuning) detect(text string) []secret.Finding {
	var findings []secret.Finding
	for _, l := range t {
		for _, d := range l.Policy.Detectors {
			for _, span := range d.Pattern.Find(text) {
				findings = append(findings, secret.Finding{Detector: d.ID, Severity: d.Severity, Start: span.Start, End: span.End})
			}
		}
	}
	return findings
}

// binding keeps "ov allow" from accepting what the team's own detectors find.
func (t tuning) binding(detector string) bool {
	return t[0].Owner == Team && slices.ContainsFunc(t[0].Policy.Detectors, func(d document.Detector) bool { return d.ID == detector })
}

func (t tuning) rerate(detector string, severity verdict.Severity) verdict.Severity {
	for _, l := range t {
		if setting, named := l.Policy.Builtin[detector]; named {
			if level, ok := setting.Severity(); ok && (t.loosens(l) || level > severity) {
				severity = level
			}
		}
	}
	return severity
}

func (t tuning) credentialFile(c *guard.Call, path string) bool {
	for _, l := range t {
		for _, roots := range l.roots(c) {
			if slices.ContainsFunc(l.Policy.CredentialPaths, func(p match.Path) bool { return p.MatchForDeny(path, roots) }) {
				return true
			}
		}
	}
	return false
}

// roots returns where the layer's path patterns start: as written, and with links
// followed if that differs. For a project's file the project is its own folder.
func (l *Layer) roots(c *guard.Call) []match.Roots {
	written := match.Roots{Home: c.Home, Project: c.Project}
	if l.Owner == Project {
		written.Project = filepath.Dir(l.Source)
	}
	return slices.Compact([]match.Roots{written, {Home: c.RealPath(written.Home), Project: c.RealPath(written.Project)}})
}

// judge runs the built-in guards on a call that has not been judged yet.
func (t tuning) judge(c *guard.Call, line hookcmd.Options, builtin guard.Judge) []verdict.Verdict {
	t.apply(c, line)
	var verdicts []verdict.Verdict
	for _, v := range builtin(c) {
		if v, kept := t.override(v, c.Phase); kept {
			verdicts = append(verdicts, v)
		}
	}
	return verdicts
}

// strictness orders the settings of a rule. It is negative for a detector's.
func strictness(s document.Setting) int {
	return slices.Index([]document.Setting{document.Off, document.Monitored, document.Asks, document.Denies}, s)
}

// setting returns what the [builtin] tables make of a verdict's rule, and the layer that changed it, if one did.
func (t tuning) setting(v verdict.Verdict) (setting document.Setting, by Owner) {
	if setting = document.Denies; v.Decision == verdict.Ask {
		setting = document.Asks
	}
	for _, l := range t {
		wanted := l.Policy.Builtin[v.Guard]
		if byRule := l.Policy.Builtin[v.Rule]; strictness(byRule) >= 0 {
			// A verdict on findings bears the id of the gravest. That detector's setting is rerate's to apply.
			if _, isDetector := document.UsualSeverity(v.Rule); !isDetector {
				wanted = byRule
			}
		}
		if strictness(wanted) > strictness(setting) || strictness(wanted) >= 0 && wanted != setting && t.loosens(l) {
			setting, by = wanted, l.Owner
		}
	}
	return setting, by
}

// override applies the [builtin] tables to a verdict, and reports whether it is still given.
func (t tuning) override(v verdict.Verdict, phase event.Phase) (verdict.Verdict, bool) {
	if v.Guard == failureGuard {
		return v, true
	}
	setting, by := t.setting(v)
	v.Layer = string(by)
	// Only a call that has not run can be put to the user, and a note stays a note.
	stops := phase == event.BeforeTool && v.Decision >= verdict.Ask
	switch {
	case setting == document.Monitored:
		v.Monitored = true
	case setting == document.Asks && stops:
		v.Decision = verdict.Ask
	case setting == document.Denies && stops:
		v.Decision = verdict.Deny
	}
	return v, setting != document.Off
}
