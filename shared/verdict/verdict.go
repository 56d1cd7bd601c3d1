// Package verdict is what guards say about a call. A verdict is built from
// rule names and fixed guidance, never from the call's own text, so it is safe
// to log and to show to the model.
package verdict

import (
	"fmt"
	"strings"
)

// Decision is what happens to a call. A greater decision is stricter.
type Decision uint8

// The decisions, mildest first.
const (
	// None leaves the call to the agent's own permission flow and is not logged.
	None Decision = iota
	// Log records the call and changes nothing.
	Log
	// Allow skips the agent's permission prompt.
	Allow
	// Rewrite applies the verdict's Edits to a call's arguments, or after the call to its result.
	Rewrite
	// Ask puts the call to the user.
	Ask
	// Deny refuses a call or a prompt, or after the call withholds its result.
	Deny
)

var decisionNames = [...]string{"pass", "log", "allow", "rewrite", "ask", "deny"}

func (d Decision) String() string { return decisionNames[d] }

// MarshalText writes the decision's name.
func (d Decision) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads a decision's name.
func (d *Decision) UnmarshalText(text []byte) error {
	for decision := None; decision <= Deny; decision++ {
		if string(text) == decision.String() {
			*d = decision
			return nil
		}
	}
	return fmt.Errorf("a decision is one of %v", decisionNames)
}

// Verdict is one rule's answer.
type Verdict struct {
	Decision Decision
	Guard    string
	// Rule is the id that users see in the log and name in a policy.
	Rule string
	// Layer names the policy layer that decided; it is empty for a built-in rule.
	Layer string
	// Reason says why the call was stopped: to the person if it is an ask, and else to the agent.
	// Advice tells the agent how to reach the goal without the call, where Reason does not.
	Reason, Advice string
	// Lift is how "ov allow" gets past a stop.
	Lift Lift
	// Notice is shown to the user alone, and Context to the model alone, whatever the decision.
	Notice, Context string
	// Edits are the changes that a Rewrite makes. They alone may hold a value, and go only to the agent's program.
	Edits []Edit
	// IfUneditable is the reason for the denial that an agent which cannot apply them gets instead.
	IfUneditable string
	// Fingerprints are keyed digests of the values found, and Call one of the whole call. "ov allow" accepts them.
	Fingerprints []string
	Call         string
	// Monitored marks a verdict that is logged but not applied.
	Monitored bool
	// Usage is set when a model gave the verdict.
	Usage *Usage
	// Task is what must be written or started for this verdict. It may be nil.
	Task Task
}

// Lift is a way past a stop.
type Lift uint8

// The ways.
const (
	// ByCall lets the same call through.
	ByCall Lift = iota
	// ByValue accepts the values that were found.
	ByValue
	// Never is for a catastrophe, a team's rule, and a call that could not be checked.
	Never
)

// Explanation is the Reason with its Advice.
func (v Verdict) Explanation() string { return strings.TrimSpace(v.Reason + " " + v.Advice) }

// Task is a side effect of judging. Only a hook runs it, just before it replies,
// so to judge a call changes nothing. It may complete its verdict.
type Task func(*Verdict)

// Later returns a verdict that says nothing, and only carries some work to the hook.
func Later(work func()) Verdict { return Verdict{Task: func(*Verdict) { work() }} }

// RunTasks runs the task of each verdict that has one, in order.
func RunTasks(verdicts []Verdict) {
	for i := range verdicts {
		if task := verdicts[i].Task; task != nil {
			task(&verdicts[i])
		}
	}
}

// Stops reports whether the verdict, if it is applied, keeps the call from simply going ahead.
func (v Verdict) Stops() bool { return v.Decision >= Ask }

// Usage is what asking a model cost.
type Usage struct {
	LatencyMS    int64 `json:"latency_ms"`
	InputTokens  int   `json:"input_tokens"`
	OutputTokens int   `json:"output_tokens"`
}

// Strictest returns the first of the strictest verdicts that are not monitored,
// or the zero Verdict if there is none.
func Strictest(verdicts []Verdict) Verdict {
	var strictest Verdict
	for _, v := range verdicts {
		if !v.Monitored && v.Decision > strictest.Decision {
			strictest = v
		}
	}
	return strictest
}
