package adapter

import (
	"encoding/json"

	"github.com/ov-guard/ov/shared/event"
)

// Transcripts is an Adapter whose agent records its sessions one line at a time.
type Transcripts interface {
	// Entries returns those on one line. A line that it does not know has none, and tool results are never among them.
	Entries(line []byte) []Entry
	// MayHoldRequest is a quick test that every line with a user's request passes.
	MayHoldRequest(line []byte) bool
}

// Entry is something in a transcript that guards or a reviewer care about:
// a request that the user made, or else a tool call.
type Entry struct {
	Agent   event.Agent
	Request string
	// Tool, CallID and Input are the call, and Dir is where it was made.
	Tool, CallID, Dir string
	Input             json.RawMessage
}
