package agents

import (
	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/runtime/adapter/claudecode"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
)

// router is Claude Code's adapter, but for the envelopes of the other agents that run its hooks.
type router struct{ claudecode.Adapter }

// Decode implements adapter.Adapter.
func (r router) Decode(command hookcmd.Command, raw []byte, at event.Place) (adapter.Call, error) {
	call, err := r.Adapter.Decode(command, raw, at)
	if command.Scrub || command.Phase == event.Outgoing {
		return call, err // Only ov's own scripts make these calls.
	}
	hasTranscript := call.Event().Transcript != ""
	for _, profile := range agent.All() {
		importer, imports := Adapter(profile.ID).(adapter.Importer)
		if !imports {
			continue
		}
		started := at.Getenv(profile.ProjectVariable) != ""
		if err == nil && hasTranscript && !started {
			continue // Claude Code's own envelopes are not read a second time.
		}
		// If too little has arrived to tell, the refusal must still be in the words of the agent that waits for it.
		unreadable := err != nil && !hasTranscript
		if started && unreadable || importer.Sent(raw) {
			return importer.Decode(command, raw, at)
		}
	}
	return call, err
}
