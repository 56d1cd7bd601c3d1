package verdict

import (
	"cmp"
	"slices"
	"strings"
)

// Abilities are the answers that an agent honours for one call. They vary by phase and tool.
type Abilities struct {
	// Stop refuses a call or a prompt, or withholds a result.
	Stop bool
	// Ask puts a call to the user, and never runs it unasked.
	Ask bool
	// Allow skips the agent's own permission prompt.
	Allow bool
	// Edit changes a call's arguments, or after the call its result.
	Edit bool
}

// Outcome is all that the verdicts on one call come to, and holds only what the agent can do.
type Outcome struct {
	// Decision is the strictest one, and Reason explains an Ask or a Deny.
	Decision Decision
	Reason   string
	// Allowed is set when the agent's own prompt is to be skipped, which may go with Edits.
	Allowed bool
	Edits   []Edit
	// Notice is for the user alone, and Context for the model alone.
	Notice, Context string
}

// maxReasons bounds a reply when a long script breaks many rules.
const maxReasons = 3

const (
	cannotAsk  = "This needs the user's approval, and this agent has no way to ask for it."
	cannotEdit = "ov must take something out of this text, and this agent lets it only refuse the whole."
	mayLift    = "If the user wants exactly this, they can run `ov allow` in their own terminal, " +
		"and it then passes once."
	ifRefused = "ov put this call to the user. If it was not approved:"
)

// Fit combines the verdicts that are not monitored. It is the only place that
// degrades one: what an agent cannot do gives way to the next stricter thing that it can.
func Fit(verdicts []Verdict, can Abilities) Outcome {
	o := Outcome{Decision: Strictest(verdicts).Decision}
	// The person reads an ask, so what the agent needs goes to it apart.
	asksPerson := o.Decision == Ask && can.Ask
	var reasons, advice, notices, context, uneditable lines
	for _, v := range verdicts {
		if v.Monitored {
			continue
		}
		notices.add(v.Notice)
		context.add(v.Context)
		o.Allowed = o.Allowed || v.Decision == Allow
		if len(v.Edits) > 0 {
			o.Edits = append(o.Edits, v.Edits...)
			uneditable.add(cmp.Or(v.IfUneditable, cannotEdit))
		}
		if v.Decision != o.Decision || len(reasons) == maxReasons {
			continue
		}
		if asksPerson {
			reasons.add(v.Reason)
			advice.add(v.Advice)
		} else {
			reasons.add(v.Explanation())
		}
	}
	if o.Decision == Ask && !can.Ask {
		o.Decision = Deny
		reasons.add(cannotAsk)
	}
	if Liftable(verdicts) && asksPerson {
		advice.add(mayLift)
	} else if Liftable(verdicts) && can.Stop {
		reasons.add(mayLift)
	}
	if len(advice) > 0 {
		context.add(ifRefused + " " + strings.Join(advice, " "))
	}
	if o.Decision < Deny && len(o.Edits) > 0 && !can.Edit {
		o.Decision, context = Deny, nil
		reasons = append(reasons, uneditable...)
	}
	if o.Decision == Deny {
		o.Edits = nil
	}
	o.Allowed = o.Allowed && can.Allow && o.Decision < Ask
	if o.Decision == Deny && !can.Stop {
		o.Decision = Log
		notices = append(notices, reasons...)
	}
	o.Reason, o.Notice, o.Context = reasons.String(), notices.String(), context.String()
	return o
}

// Liftable reports whether a call is stopped, and would pass if "ov allow" accepted the call itself.
func Liftable(verdicts []Verdict) bool {
	otherwise := func(v Verdict) bool { return v.Stops() && !v.Monitored && v.Lift != ByCall }
	return Strictest(verdicts).Stops() && !slices.ContainsFunc(verdicts, otherwise)
}

// lines are texts that are each said once.
type lines []string

func (l *lines) add(text string) {
	if text != "" && !slices.Contains(*l, text) {
		*l = append(*l, text)
	}
}

func (l lines) String() string { return strings.Join(l, "\n") }
