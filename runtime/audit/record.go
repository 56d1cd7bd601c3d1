// Package audit is the decision log: one JSON line for each call that a rule
// had something to say about. A record never holds a secret.
package audit

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// Version is the format of the records that this release writes.
const Version = 1

// maxLabel bounds the fields that the agent supplies, and maxReason a long explanation.
const maxLabel, maxReason = 200, 700

// Record is one line of the log.
type Record struct {
	Version int       `json:"v"`
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	// Agent is empty for a call that ov itself judged.
	Agent     event.Agent `json:"agent,omitempty"`
	Session   string      `json:"session"`
	ToolUseID string      `json:"tool_use_id"`
	Tool      string      `json:"tool"`
	Project   string      `json:"project"`
	// Ruling is the verdict that decided, and Also the others on the same call.
	Ruling
	Also []Ruling `json:"also,omitempty"`
	// Summary is the call's command or path, redacted, and Reason what was said of a stop.
	Summary string `json:"summary,omitempty"`
	Reason  string `json:"reason,omitempty"`
	// Fingerprints of values, or that of the whole Call, are what "ov allow" accepts.
	// They mean nothing without this machine's key.
	Call         string         `json:"call,omitempty"`
	Fingerprints []string       `json:"fingerprints,omitempty"`
	Usage        *verdict.Usage `json:"usage,omitempty"`
}

// Lifted stands for the layer of a stop that "ov allow" has lifted.
const Lifted = "allowance"

// Ruling is what the log keeps of a verdict.
type Ruling struct {
	Guard     string           `json:"guard"`
	Rule      string           `json:"rule"`
	Decision  verdict.Decision `json:"decision"`
	Layer     string           `json:"layer,omitempty"`
	Monitored bool             `json:"monitored,omitempty"`
}

// Rulings returns the deciding ruling and then the others.
func (r Record) Rulings() []Ruling { return append([]Ruling{r.Ruling}, r.Also...) }

// Records reports whether any verdict is worth a record.
func Records(verdicts []verdict.Verdict) bool {
	return slices.ContainsFunc(verdicts, func(v verdict.Verdict) bool { return v.Decision > verdict.None })
}

// NewRecord returns the record of a call, or false if no verdict is worth one.
func NewRecord(e *event.Event, verdicts []verdict.Verdict) (Record, bool) {
	var record Record
	var rulings []Ruling
	for _, v := range verdicts {
		ruling := rulingOf(v)
		if v.Decision > verdict.None && !slices.Contains(rulings, ruling) {
			rulings = append(rulings, ruling)
		}
		record.Fingerprints = append(record.Fingerprints, v.Fingerprints...)
		if v.Call != "" && verdict.Liftable(verdicts) {
			record.Call = v.Call
		}
		if v.Usage != nil {
			record.Usage = v.Usage
		}
	}
	if len(rulings) == 0 {
		return record, false
	}
	slices.SortStableFunc(rulings, func(a, b Ruling) int { return b.weight() - a.weight() })
	slices.Sort(record.Fingerprints)
	record.Fingerprints = slices.Compact(record.Fingerprints)
	record.Ruling, record.Also = rulings[0], rulings[1:]
	record.Version, record.ID, record.Time = Version, newID(), time.Now().UTC().Truncate(time.Millisecond)
	decides := func(v verdict.Verdict) bool { return rulingOf(v) == record.Ruling }
	deciding := verdicts[slices.IndexFunc(verdicts, decides)]
	if deciding.Stops() {
		reason := deciding.Explanation()
		record.Reason = strings.ToValidUTF8(reason[:min(len(reason), maxReason)], "")
	}
	record.Agent, record.Project = e.Agent, e.Project
	record.Session, record.ToolUseID, record.Tool = label(e.Session), label(e.CallID), label(e.Tool)
	return record, true
}

func rulingOf(v verdict.Verdict) Ruling {
	return Ruling{v.Guard, v.Rule, v.Decision, v.Layer, v.Monitored}
}

// weight puts what was done to a call before what would have been, and that before mere logging.
func (r Ruling) weight() int {
	if !r.Monitored && r.Decision > verdict.Log {
		return int(r.Decision + verdict.Deny)
	}
	return int(r.Decision)
}

func label(text string) string { return text[:min(len(text), maxLabel)] }

// newID need not be secret, only distinct.
func newID() string { return fmt.Sprintf("%012x", rand.Uint64()>>16) }
