package policy

import (
	"slices"

	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// Guard is the guard's name in a policy's own verdicts.
const Guard = "policy"

// Rules is a stack under one hook command line, which is part of the user's layer.
// It alone applies monitor mode, the hook's --monitor included.
type Rules struct {
	Stack
	Line hookcmd.Options
}

// Under returns the stack's rules under a hook's command line.
func (s Stack) Under(line hookcmd.Options) Rules { return Rules{s, line} }

// trying reports whether the user is in monitor mode, which reaches down to the project's layers but never up.
func (r Rules) trying() bool { return r.Line.Monitor || r.userMonitors() }

// silenced reports whether a layer is monitored from outside, whatever its own file says.
func (r Rules) silenced(l *Layer) bool {
	return l.Owner == User && r.Line.Monitor || l.Owner == Project && r.trying()
}

func (r Rules) stopsNothing() bool {
	return r.trying() && !slices.ContainsFunc(r.Layers, func(l *Layer) bool {
		return !r.silenced(l) && (l.Policy.Enforces() || l.Owner == Team && r.Team.Enforcing)
	})
}

// Refuse returns the verdict on a call that could not be checked.
func (r Rules) Refuse(failure verdict.Failure) []verdict.Verdict {
	return monitored([]verdict.Verdict{failure.Verdict()}, r.stopsNothing())
}

// Apply adds the verdicts of the layers' own rules to those of the guards.
func (r Rules) Apply(known *facts.Call, verdicts []verdict.Verdict) []verdict.Verdict {
	governed := known.Phase == event.BeforeTool || known.Phase == event.AfterTool || known.Phase == event.Outgoing
	if len(r.Layers) == 0 || !governed {
		return verdicts
	}
	s := newSubject(known)
	for _, l := range r.Layers {
		own := slices.Concat(r.fault(l, known.Phase), s.breaches(l))
		verdicts = append(verdicts, monitored(own, r.silenced(l))...)
	}
	// A guard that is only monitored still objects, so monitor mode never approves what enforcing would not.
	if known.Phase == event.BeforeTool && !slices.ContainsFunc(verdicts, verdict.Verdict.Stops) {
		verdicts = append(verdicts, r.allowance(s)...)
	}
	return verdicts
}

// Bind marks the stops that are the team's, which the user cannot lift: its own
// rules, and the denials of the built-in guards where it governs those.
func (s Stack) Bind(verdicts []verdict.Verdict) {
	for i, v := range verdicts {
		governed := s.teamGoverns() && v.Decision == verdict.Deny && v.Guard != Guard
		if v.Lift == verdict.ByCall && (governed || v.Layer == string(Team)) {
			verdicts[i].Lift = verdict.Never
		}
	}
}

// Detect finds in a text what any layer's own detectors do.
func (s Stack) Detect(text string) []secret.Finding { return tuning(s.Layers).detect(text) }

// Masks returns the policy's edits to the arguments of a call. Even a denied one may run, on an allowance.
func Masks(e *event.Event, verdicts []verdict.Verdict) []verdict.Edit {
	if e.Phase != event.BeforeTool {
		return nil
	}
	var edits []verdict.Edit
	for _, v := range verdicts {
		if v.Guard == Guard && !v.Monitored {
			edits = append(edits, v.Edits...)
		}
	}
	return edits
}

// AfterMasking joins the verdicts on a call with those on its masked form. It is allowed only if both are.
func AfterMasking(verdicts, masked []verdict.Verdict) []verdict.Verdict {
	allows := func(v verdict.Verdict) bool { return v.Decision == verdict.Allow && !v.Monitored }
	if !slices.ContainsFunc(masked, allows) {
		verdicts = slices.DeleteFunc(verdicts, allows)
	}
	for _, v := range masked {
		if v.Stops() && !among(v, verdicts) {
			v.Reason, v.Task = "With its arguments masked by policy, this call would be stopped. "+v.Reason, nil
			verdicts = append(verdicts, v)
		}
	}
	return verdicts
}

func among(v verdict.Verdict, verdicts []verdict.Verdict) bool {
	return slices.ContainsFunc(verdicts, func(other verdict.Verdict) bool {
		return other.Guard == v.Guard && other.Rule == v.Rule && other.Decision == v.Decision
	})
}

// monitored marks verdicts as logged but not applied, if it is told to.
func monitored(verdicts []verdict.Verdict, monitor bool) []verdict.Verdict {
	for i := range verdicts {
		verdicts[i].Monitored = verdicts[i].Monitored || monitor
	}
	return verdicts
}
