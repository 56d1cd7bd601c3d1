package policy

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/ov/internal/policy/document"
	"github.com/ov-guard/ov/ov/internal/policy/match"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/runtime/guard"
	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// Tuned is one run of the built-in guards: their settings, and what then becomes of their verdicts.
type Tuned struct {
	guard.Settings
	layers tuning
	phase  event.Phase
	// monitored marks a run that stops nothing, and onTrial one that only adds to an earlier run.
	monitored, onTrial bool
}

// Tunings returns the run of the guards under the layers that enforce. A
// second follows if they might say more under every layer; that one is only monitored.
func (r Rules) Tunings(known *facts.Call) []Tuned {
	all := tuning(r.Layers)
	wouldBe := Tuned{Settings: all.settings(known, r.Line), layers: all, phase: known.Phase}
	if r.trying() && !r.teamGoverns() {
		wouldBe.monitored = true
		return []Tuned{wouldBe}
	}
	line := r.Line
	if r.trying() {
		line = hookcmd.Defaults()
	}
	idle := func(l *Layer) bool { return l.monitors() || r.silenced(l) }
	enforcing := slices.DeleteFunc(slices.Clone(all), idle)
	enforced := Tuned{Settings: enforcing.settings(known, line), layers: enforcing, phase: known.Phase}

	sameOptions := wouldBe.BlockAt == enforced.BlockAt && wouldBe.Guards == enforced.Guards
	if sameOptions && !slices.ContainsFunc(all, func(l *Layer) bool { return idle(l) && l.tunes() }) {
		return []Tuned{enforced}
	}
	wouldBe.monitored, wouldBe.onTrial = true, true
	return []Tuned{enforced, wouldBe}
}

// Add appends the verdicts that were found in this run, as the [builtin] tables leave them.
func (t Tuned) Add(verdicts, found []verdict.Verdict) []verdict.Verdict {
	for _, v := range found {
		v, kept := t.layers.override(v, t.phase)
		if !kept || t.onTrial && among(v, verdicts) {
			continue
		}
		if t.onTrial {
			v.Task = nil
		}
		v.Monitored = v.Monitored || t.monitored
		verdicts = append(verdicts, v)
	}
	return verdicts
}

// Scanner returns the scanner of a place under its policy, for a caller
// that wants findings and not verdicts. The error is a broken layer's.
func Scanner(at event.Place) (redact.Scanner, error) {
	s := At(at)
	if problems := s.Health().Problems; len(problems) > 0 {
		return redact.Scanner{}, problems[0]
	}
	// What a team or a project only tries out must not fail a commit.
	layers := slices.DeleteFunc(s.Layers, func(l *Layer) bool { return l.Owner != User && l.monitors() })
	return tuning(layers).settings(facts.Of(&event.Event{Place: at}), hookcmd.Defaults()).Scanner(at), nil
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

func (t tuning) settings(known *facts.Call, line hookcmd.Options) guard.Settings {
	s := guard.Settings{Options: t.options(line)}
	for _, l := range t {
		if l.tunes() {
			s.Rate = func(f secret.Finding) redact.Rating { return t.rate(f, line) }
		}
		if len(l.Policy.Detectors) > 0 {
			s.Detect = t.detect
		}
		if len(l.Policy.CredentialPaths) > 0 {
			s.AddedCredential = func(path string) string { return string(t.addsCredential(known, path)) }
		}
	}
	return s
}

func (t tuning) detect(text string) []secret.Finding {
	var findings []secret.Finding
	for _, l := range t {
		for _, d := range l.Policy.Detectors {
			for _, span := range d.Pattern.Find(text) {
				found := secret.Finding{Detector: d.ID, Severity: d.Severity, Start: span.Start, End: span.End}
				findings = append(findings, found)
			}
		}
	}
	return findings
}

// rate credits a finding to the lowest layer without which it would not count.
func (t tuning) rate(f secret.Finding, line hookcmd.Options) redact.Rating {
	author := slices.IndexFunc(t, func(l *Layer) bool {
		return slices.ContainsFunc(l.Policy.Detectors, func(d document.Detector) bool { return d.ID == f.Detector })
	})
	rating := redact.Rating{Severity: t.rerate(f.Detector, f.Severity), Binding: author >= 0 && t[author].Owner == Team}
	for i, l := range slices.Backward(t) {
		above := t[:i]
		countsAbove := i > author && above.rerate(f.Detector, f.Severity) >= above.options(line).BlockAt
		if l.tunes() && !countsAbove {
			rating.Layer = string(l.Owner)
			break
		}
	}
	return rating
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

// AddedCredential returns the test of whether any layer makes a path a credential file, or nil if none can.
func (s Stack) AddedCredential(known *facts.Call) func(path string) bool {
	if !slices.ContainsFunc(s.Layers, func(l *Layer) bool { return len(l.Policy.CredentialPaths) > 0 }) {
		return nil
	}
	return func(path string) bool { return tuning(s.Layers).addsCredential(known, path) != "" }
}

// addsCredential returns the highest layer that makes a path a credential file, or "".
func (t tuning) addsCredential(known *facts.Call, path string) Owner {
	for _, l := range t {
		for _, roots := range l.roots(known) {
			fits := func(p match.Path) bool { return p.MatchForDeny(path, roots) }
			if slices.ContainsFunc(l.Policy.CredentialPaths, fits) {
				return l.Owner
			}
		}
	}
	return ""
}

// roots returns where the layer's path patterns start: as written, and with links
// followed if that differs. For a project's file the project is its own folder.
func (l *Layer) roots(c *facts.Call) []match.Roots {
	written := match.Roots{Home: string(c.Home), Project: c.Project}
	if l.Owner == Project {
		written.Project = filepath.Dir(l.Source)
	}
	actual := match.Roots{Home: c.Disk.Resolve(written.Home), Project: c.Disk.Resolve(written.Project)}
	return slices.Compact([]match.Roots{written, actual})
}
