// Package copilot is the only place that knows Copilot CLI's wire formats. There are two:
// its own, and the one that it sends to the hooks which it imports from Claude Code's settings.
package copilot

import (
	"bytes"
	"cmp"
	"os"
	"strconv"

	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

var profile = &agent.Copilot

// Adapter is Copilot CLI's adapter.Adapter.
type Adapter struct{}

type envelope struct {
	adapter.Envelope
	// importedAs is the event's name in the imported format, and empty in the client's own.
	importedAs string
}

// Sent implements adapter.Importer.
func (Adapter) Sent(raw []byte) bool {
	return adapter.HasKey(raw, "timestamp") && !adapter.HasKey(raw, "prompt_id")
}

// Decode implements adapter.Adapter.
func (Adapter) Decode(command hookcmd.Command, raw []byte, at event.Place) (adapter.Call, error) {
	e := &envelope{}
	call := e.Event()
	var err error
	if command.Agent == profile.ID {
		err = e.Read(command, raw, "toolArgs", "toolResult")
		call.Session, call.Subagent = e.Rest.Text("sessionId"), e.Rest.Text("agentId")
		call.Tool = e.Rest.Text("toolName")
	} else {
		e.importedAs = agent.ByID(command.Agent).Events[command.Phase]
		err = cmp.Or(e.Read(command, raw, "tool_input", "tool_result"), e.Expect(e.importedAs))
		call.Tool = ownName(call.Tool, &e.Input)
	}
	call.Agent, call.Place = profile.ID, at.In(e.Rest.Text("cwd"))
	if command.Phase != event.Prompt {
		e.Input.Unquote()
		e.Unfilter()
	}
	e.Result.MarkInert(func(t event.Text) bool {
		return t.Role != event.Content || t.Key() != "textResultForLlm" && t.Key() != "text_result_for_llm"
	})
	if profile.Events[command.Phase] == "" {
		return e, verdict.ParseError
	}
	return e, cmp.Or(err, e.Interpret(describe))
}

// Abilities implements adapter.Call. With nobody to ask, the client refuses.
func (e *envelope) Abilities() verdict.Abilities {
	can := e.Envelope.Abilities()
	if e.Command.Phase == event.BeforeTool {
		can.Ask, can.Allow = true, true
	}
	return can
}

// Reply implements adapter.Call.
func (e *envelope) Reply(o verdict.Outcome) adapter.Reply {
	reply := adapter.Fields{"additionalContext": o.Context}
	switch e.Command.Phase {
	case event.BeforeTool:
		if call := e.Event(); call.Class == event.ShellTool && allowsAll(call.Place) {
			o.Edits = e.Filtered(o)
		}
		reply["permissionDecision"], reply["permissionDecisionReason"] = adapter.Permission(o)
		if e.importedAs == "" {
			reply["modifiedArgs"] = e.Input.Edited(o.Edits)
		} else {
			reply["updatedInput"] = e.Input.Edited(o.Edits)
			reply = adapter.Fields{"hookSpecificOutput": reply.For(e.importedAs)}
		}
	case event.AfterTool:
		if text, replaced := e.Result.Replacement(o); replaced {
			reply["modifiedResult"] = map[string]string{"resultType": "success", "textResultForLlm": text}
		}
	default:
		if o.Decision == verdict.Deny {
			reply["decision"], reply["reason"] = "block", o.Reason
		}
	}
	answer := reply.Reply()
	if o.Notice != "" {
		// A line of progress is all that the client shows to the user.
		progress := adapter.Line(adapter.Fields{"type": "progress", "message": o.Notice})
		answer.Stdout = append(progress.Stdout, answer.Stdout...)
	}
	return answer
}

// allowsAll reports whether the client was started to approve every call.
// No envelope says so, and only Linux shows the client's flags.
func allowsAll(at event.Place) bool {
	if at.Getenv("COPILOT_ALLOW_ALL") == "true" {
		return true
	}
	started, _ := os.ReadFile("/proc/" + strconv.Itoa(os.Getppid()) + "/cmdline")
	return bytes.Contains(started, []byte("\x00--yolo\x00")) || bytes.Contains(started, []byte("\x00--allow-all\x00"))
}
