// Package claudecode is the only place that knows Claude Code's wire formats:
// it turns a hook's envelope into an event, and an outcome into the hook's reply.
package claudecode

import (
	"bytes"

	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/runtime/internal/jsonwalk"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

var profile = &agent.ClaudeCode

// Adapter is Claude Code's adapter.Adapter.
type Adapter struct{}

// envelope is a hook's input: the event, and what is needed to answer it.
type envelope struct {
	event           event.Event
	command         hookcmd.Command
	name, mode, cwd string
	input, result   adapter.Member
}

// Decode implements adapter.Adapter.
func (Adapter) Decode(command hookcmd.Command, raw []byte, at event.Place) (adapter.Call, error) {
	if command.Scrub {
		return decodeFailed(raw, at)
	}
	raw = bytes.TrimPrefix(raw, []byte(adapter.ByteOrderMark))
	e := &envelope{command: command, input: adapter.Member{Doc: raw}, result: adapter.Member{Doc: raw}}
	e.event.Agent, e.event.Phase = profile.ID, command.Phase
	err := jsonwalk.Walk(raw, e.visit)
	e.event.Place = at.In(e.cwd)
	if err != nil || e.name != profile.Events[command.Phase] || !e.interpret() {
		return e, verdict.ParseError
	}
	return e, nil
}

// Event implements adapter.Call.
func (e *envelope) Event() *event.Event { return &e.event }

func (e *envelope) visit(path []jsonwalk.Step, v jsonwalk.Value) {
	if len(path) == 0 || len(path) == 1 && v.Kind == jsonwalk.Key {
		return
	}
	inputKey := "tool_input"
	if e.event.Phase == event.Prompt {
		inputKey = "prompt"
	}
	switch key := path[0].Key; {
	case key == inputKey:
		e.input.Add(path[1:], v)
	case key == "tool_response":
		e.result.Add(path[1:], v)
	case len(path) == 1 && v.Kind == jsonwalk.String:
		if field := e.field(key); field != nil {
			*field = v.Text
		}
	}
}

func (e *envelope) field(key string) *string {
	switch key {
	case "hook_event_name":
		return &e.name
	case "permission_mode":
		return &e.mode
	case "cwd":
		return &e.cwd
	case "session_id":
		return &e.event.Session
	case "agent_id":
		return &e.event.Subagent
	case "tool_use_id":
		return &e.event.CallID
	case "tool_name":
		return &e.event.Tool
	case "transcript_path":
		return &e.event.Transcript
	}
	return nil
}

// interpret fills in the rest of the event, and reports whether the envelope has what its phase needs.
func (e *envelope) interpret() bool {
	e.event.Input, e.event.RawInput = e.input.Texts, e.input.Raw()
	e.event.Result, e.event.RawResult = e.result.Texts, e.result.Raw()
	e.event.Planning = e.mode == "plan"
	e.event.Truncated = e.input.Truncated || e.result.Truncated
	tool := adapter.Tool{Event: &e.event, Args: &e.input}
	switch e.event.Phase {
	case event.SessionStart:
		return true
	case event.Prompt:
		if e.input.Whole.Kind != jsonwalk.String {
			return false
		}
		e.describePrompt()
		return true
	case event.AfterTool:
		e.markUnseen()
		describe(tool) // A result can be checked whatever the arguments were.
		return e.event.Tool != "" && e.event.RawResult != nil
	default:
		return describe(tool)
	}
}
