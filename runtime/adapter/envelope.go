package adapter

import (
	"bytes"
	"encoding/json"

	"github.com/ov-guard/ov/runtime/internal/jsonwalk"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// Envelope is a hook's input. Every client sends one object, of which only the keys differ.
type Envelope struct {
	Command hookcmd.Command
	// Input is the arguments or the prompt, Result the result, and Rest every other member.
	Input, Result, Rest Member

	event event.Event
}

// Read takes an envelope apart, given the keys of its input and its result, and fills in the event
// from the keys that most clients share. It reads as much as it can, whatever the error.
func (e *Envelope) Read(command hookcmd.Command, raw []byte, inputKey, resultKey string) error {
	raw = bytes.TrimPrefix(raw, []byte(ByteOrderMark))
	e.Command, e.Input.Doc, e.Result.Doc, e.Rest.Doc = command, raw, raw, raw
	if command.Phase == event.Prompt {
		inputKey = "prompt"
	}
	err := jsonwalk.Walk(raw, func(path []jsonwalk.Step, v jsonwalk.Value) {
		switch {
		case len(path) == 0 || len(path) == 1 && v.Kind == jsonwalk.Key:
		case path[0].Key == inputKey:
			e.Input.Add(path[1:], v)
		case path[0].Key == resultKey:
			e.Result.Add(path[1:], v)
		default:
			e.Rest.Add(path, v)
		}
	})
	e.event = event.Event{
		Agent: command.Agent, Phase: command.Phase,
		Session: e.Rest.Text("session_id"), Subagent: e.Rest.Text("agent_id"), CallID: e.Rest.Text("tool_use_id"),
		Tool: e.Rest.Text("tool_name"), Transcript: e.Rest.Text("transcript_path"),
		Planning: e.Rest.Text("permission_mode") == "plan",
	}
	if err != nil {
		// A reply is made from a member's own bytes, so one that is not JSON counts as absent.
		for _, m := range [...]*Member{&e.Input, &e.Result} {
			if !json.Valid(m.Raw()) {
				m.Whole = jsonwalk.Value{}
			}
		}
		return verdict.ParseError
	}
	return nil
}

// Event implements Call.
func (e *Envelope) Event() *event.Event { return &e.event }

// Abilities implements Call for a client that can stop or edit, but cannot be trusted to ask:
// Codex runs the call unasked, a headless Gemini hangs, and OpenCode has no way.
func (e *Envelope) Abilities() verdict.Abilities {
	switch e.event.Phase {
	case event.BeforeTool, event.AfterTool, event.Outgoing:
		return verdict.Abilities{Stop: true, Edit: true}
	case event.Prompt, event.SettingsChange:
		return verdict.Abilities{Stop: true}
	default:
		return verdict.Abilities{}
	}
}

// Expect fails unless the envelope is that of the named event.
func (e *Envelope) Expect(name string) error {
	if name == "" || e.Rest.Text("hook_event_name") != name {
		return verdict.ParseError
	}
	return nil
}

// Attachments returns a Read for each "file_path" in the named list of what goes with a prompt.
func (e *Envelope) Attachments(key string) []event.Action {
	var reads []event.Action
	for _, text := range e.Rest.Texts {
		if text.Path[0] == key && text.Key() == "file_path" {
			reads = append(reads, event.Action{Kind: event.Read, Path: e.event.Absolute(text.Value)})
		}
	}
	return reads
}

// Interpret completes the event with an agent's own reading of its tool, as in Describe.
// It fails if the envelope lacks what its phase needs.
func (e *Envelope) Interpret(describe func(Tool) bool) error {
	e.event.Input, e.event.RawInput = e.Input.Texts, e.Input.Raw()
	e.event.Result, e.event.RawResult = e.Result.Texts, e.Result.Raw()
	e.event.Truncated = e.Input.Truncated || e.Result.Truncated
	complete := true
	switch tool := (Tool{&e.event, &e.Input}); e.event.Phase {
	case event.Prompt:
		complete = e.Input.Whole.Kind == jsonwalk.String
	case event.AfterTool:
		describe(tool) // A result can be checked whatever the arguments were.
		complete = e.event.Tool != "" && e.event.RawResult != nil
	case event.BeforeTool, event.Permission:
		complete = describe(tool)
	case event.Outgoing:
		complete, e.event.RawResult = e.event.RawResult != nil, nil
	case event.SessionStart:
	}
	if !complete {
		return verdict.ParseError
	}
	return nil
}

// Unquote reads a member that is an object written inside a string, as some clients send one.
func (m *Member) Unquote() {
	if m.Whole.Kind != jsonwalk.String {
		return
	}
	if inner, err := ReadMember([]byte(m.Whole.Text)); err == nil && inner.Whole.Kind == jsonwalk.Object {
		*m = *inner
	}
}

// HasKey reports whether an envelope has a top-level key, as far as it can be read.
func HasKey(raw []byte, key string) (has bool) {
	if bytes.Contains(raw, []byte(key)) {
		_ = jsonwalk.Walk(bytes.TrimPrefix(raw, []byte(ByteOrderMark)), func(path []jsonwalk.Step, _ jsonwalk.Value) {
			has = has || len(path) == 1 && path[0].Key == key
		})
	}
	return has
}
