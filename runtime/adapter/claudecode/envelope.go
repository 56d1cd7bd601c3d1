// Package claudecode is the only place that knows Claude Code's wire formats:
// it turns a hook's envelope into an event, and an outcome into the hook's reply.
package claudecode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

var profile = &agent.ClaudeCode

// Adapter is Claude Code's adapter.Adapter.
type Adapter struct {
	// CheckSettings, if set, says why the client would ignore a whole settings file. The installer knows that.
	CheckSettings func(content []byte) error
}

// envelope is a command hook's input.
type envelope struct {
	adapter.Envelope
	module reach
}

// Decode implements adapter.Adapter.
func (a Adapter) Decode(command hookcmd.Command, raw []byte, at event.Place) (adapter.Call, error) {
	switch {
	case command.Scrub:
		return decodeOutput(raw, at)
	case command.Phase == event.Outgoing:
		return decodeCarried(command, raw, at)
	}
	e := &envelope{}
	if err := cmp.Or(e.read(command, raw, at), e.Expect(profile.Events[command.Phase])); err != nil {
		return e, err
	}
	if err := e.Interpret(describe); err != nil {
		return e, err
	}
	e.module = reachOf(e.Event())
	switch command.Phase {
	case event.AfterTool:
		e.markUnseen()
	case event.Prompt:
		e.describePrompt()
	case event.SettingsChange:
		e.Event().SwitchOff = e.switchOff(a.CheckSettings)
	default:
	}
	if e.module == everyRequest {
		e.trustModule()
	} else if command.Guards.Has(hookcmd.Redact) {
		e.standIn()
	}
	return e, nil
}

func (e *envelope) read(command hookcmd.Command, raw []byte, at event.Place) error {
	err := e.Read(command, raw, "tool_input", "tool_response")
	e.Event().Place = at.In(e.Rest.Text("cwd"))
	if at.Getenv("OV_DOCTOR") != "" && command.Phase != event.BeforeTool {
		e.Event().Session = hookcmd.CanarySession // The doctor started this client.
	}
	return err
}

// Upkeep implements adapter.Upkeeper.
func (e *envelope) Upkeep(sofar []verdict.Verdict) []verdict.Verdict {
	ev, strictest := e.Event(), verdict.Strictest(sofar)
	redacts := e.Command.Guards.Has(hookcmd.Redact)
	return []verdict.Verdict{{Task: func(v *verdict.Verdict) {
		switch ev.Phase {
		case event.SessionStart:
			if e.module == noModule {
				notesOf(ev).take(announcement)
			}
			forgetOldNotes(ev.Home)
			noteHookSources(ev)
			if err := e.setScript(); err != nil {
				v.Notice = "ov cannot redact the output of failed commands in this session: " + err.Error()
			}
		case event.SettingsChange:
			if strictest.Stops() {
				notesOf(ev).add(notices, strictest.Reason)
			}
		case event.AfterTool:
			if redacts {
				noteResult(ev, e.module, strictest.Decision)
			}
		case event.Prompt, event.BeforeTool:
			v.Notice = notesOf(ev).take(notices)
		default:
		}
	}}}
}

func noteResult(e *event.Event, live reach, decision verdict.Decision) {
	switch {
	case live == noModule:
	case decision < verdict.Rewrite:
		notesOf(e).add(receipts, e.CallID)
	case decision == verdict.Rewrite && !hasMarker(e.Input) && !hasMarker(e.Result):
		notesOf(e).add(receipts, e.CallID+ifMarked)
	}
	if live < everyRequest && e.Subagent == "" {
		notesOf(e).add(callList, callEntry(e))
	}
}

func hasMarker(texts []event.Text) bool {
	opening := strings.TrimSuffix(redact.Marker(""), "]")
	return slices.ContainsFunc(texts, func(text event.Text) bool { return strings.Contains(text.Value, opening) })
}
