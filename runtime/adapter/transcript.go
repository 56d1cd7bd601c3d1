package adapter

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/ov-guard/ov/shared/event"
)

// Recorder is an Adapter whose agent records its sessions one line at a time.
type Recorder interface {
	// Entries returns those on one line. A line that it does not know has none, and tool results are never among them.
	Entries(line []byte) []Entry
}

// Transcripts is a Recorder that also finds the user's requests, as a reviewer needs.
type Transcripts interface {
	Recorder
	// MayHoldRequest is a quick test that every line with a user's request passes.
	MayHoldRequest(line []byte) bool
}

// Entry is something in a transcript that guards or a reviewer care about:
// a request that the user made, a tool call, or only the Dir in which the session began.
type Entry struct {
	Agent   event.Agent
	Request string
	// Tool, CallID and Input are the call, and Dir is where it was made.
	Tool, CallID, Dir string
	Input             json.RawMessage
}

// ReadLine decodes a line of a transcript if it holds one of the words. Most are results, which are not worth decoding.
func ReadLine(line []byte, into any, words ...string) bool {
	holds := slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(line, []byte(word)) })
	return holds && json.Unmarshal(bytes.TrimPrefix(line, []byte(ByteOrderMark)), into) == nil
}
