// Package audit is the decision log: one JSON line for each call that a rule
// had something to say about. A record has no field for a value or a command.
package audit

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// Version is the format of the records that this release writes.
const Version = 1

// maxLabel bounds the fields that the agent supplies.
const maxLabel = 200

// Record is one line of the log.
type Record struct {
	Version int       `json:"v"`
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	// Agent is empty in a record of 0.1, which knew only Claude Code, and for a call that ov itself judged.
	Agent     event.Agent `json:"agent,omitempty"`
	Session   string      `json:"session"`
	ToolUseID string      `json:"tool_use_id"`
	Tool      string      `json:"tool"`
	Project   string      `json:"project"`
	// Ruling is the verdict that decided, and Also the others on the same call.
	Ruling
	Also []Ruling `json:"also,omitempty"`
	// Fingerprints are for "ov allow", and mean nothing without this machine's key.
	Fingerprints []string       `json:"fingerprints,omitempty"`
	Usage        *verdict.Usage `json:"usage,omitempty"`
}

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

// NewRecord returns the record of a call, or false if no verdict is worth one.
func NewRecord(e *event.Event, verdicts []verdict.Verdict) (Record, bool) {
	var record Record
	var rulings []Ruling
	for _, v := range verdicts {
		ruling := Ruling{v.Guard, v.Rule, v.Decision, v.Layer, v.Monitored}
		if v.Decision > verdict.None && !slices.Contains(rulings, ruling) {
			rulings = append(rulings, ruling)
		}
		record.Fingerprints = append(record.Fingerprints, v.Fingerprints...)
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
	record.Agent, record.Project = e.Agent, e.Project
	record.Session, record.ToolUseID, record.Tool = label(e.Session), label(e.CallID), label(e.Tool)
	return record, true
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
