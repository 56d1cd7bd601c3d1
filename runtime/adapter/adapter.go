// Package adapter is the seam between ov and an agent: what an agent's package
// provides, and the parts that such packages share. Each stands in a folder below this one.
package adapter

import (
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// Adapter knows one agent's wire formats.
type Adapter interface {
	// Decode reads what a hook was sent. It returns a Call even with an error, which is
	// a verdict.Failure, so that a refusal has the right shape. The Call may share raw's memory.
	Decode(command hookcmd.Command, raw []byte, at event.Place) (Call, error)
	// Describe returns the event that precedes a call of one of the agent's tools with the given JSON arguments.
	Describe(tool string, input []byte, at event.Place) (*event.Event, error)
}

// Importer is the Adapter of an agent that also runs the hooks in another agent's settings.
// Its Decode is then given that agent's command line.
type Importer interface {
	Adapter
	// Sent reports whether an envelope that such a hook got is from this agent.
	Sent(raw []byte) bool
}

// Call is one hook call that awaits its answer.
type Call interface {
	Event() *event.Event
	Abilities() verdict.Abilities
	// Reply words an outcome that fits the Abilities.
	Reply(verdict.Outcome) Reply
}

// Upkeeper is a Call after which the agent itself needs something done.
type Upkeeper interface {
	// Upkeep returns verdicts that carry the work as their tasks, given those that the call has had.
	Upkeep(sofar []verdict.Verdict) []verdict.Verdict
}

// Reply is what a hook prints, and its exit status.
type Reply struct {
	Stdout, Stderr []byte
	Status         int
}

// Line returns the reply that is one line of JSON.
func Line(value any) Reply { return Reply{Stdout: append(Encode(value), '\n')} }

// WithheldNote starts the text that stands for a result which the model must not see.
const WithheldNote = "[Result withheld] "

// ByteOrderMark may start an envelope or a transcript.
const ByteOrderMark = "\ufeff"
