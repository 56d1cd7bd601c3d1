package policy

import (
	"cmp"
	"slices"

	"github.com/ov-guard/ov/ov/internal/policy/document"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// strictness orders the settings of a rule. It is negative for a detector's.
func strictness(s document.Setting) int {
	return slices.Index([]document.Setting{document.Off, document.Monitored, document.Asks, document.Denies}, s)
}

// setting returns what the [builtin] tables make of a verdict's rule, and the layer that changed it, if one did.
func (t tuning) setting(v verdict.Verdict) (setting document.Setting, by Owner) {
	setting = document.Denies
	if v.Decision == verdict.Ask {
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
		tightens := strictness(wanted) > strictness(setting)
		loosens := strictness(wanted) >= 0 && strictness(wanted) < strictness(setting)
		if tightens || loosens && t.loosens(l) {
			setting, by = wanted, l.Owner
		}
	}
	return setting, by
}

// override applies the [builtin] tables to a verdict, and reports whether it is still given.
func (t tuning) override(v verdict.Verdict, phase event.Phase) (verdict.Verdict, bool) {
	if v.Guard == verdict.FailureGuard {
		return v, true
	}
	setting, by := t.setting(v)
	v.Layer = cmp.Or(string(by), v.Layer)
	// Only a call that has not run can be put to the user, and a note stays a note.
	stops := phase == event.BeforeTool && v.Stops()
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
