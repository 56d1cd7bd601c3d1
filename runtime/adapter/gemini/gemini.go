// Package gemini is the only place that knows Gemini CLI's wire formats.
package gemini

import (
	"cmp"
	"strings"

	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

var profile = &agent.Gemini

// Adapter is Gemini CLI's adapter.Adapter.
type Adapter struct{}

type envelope struct{ adapter.Envelope }

// Decode implements adapter.Adapter.
func (Adapter) Decode(command hookcmd.Command, raw []byte, at event.Place) (adapter.Call, error) {
	resultKey := "tool_response"
	if command.Phase == event.Outgoing {
		resultKey = "llm_request"
	}
	e := &envelope{}
	err := e.Read(command, raw, "tool_input", resultKey)
	e.Event().Place = at.In(e.Rest.Text("cwd"))
	switch command.Phase {
	case event.AfterTool:
		e.markUnseen()
	case event.Outgoing:
		e.markModelsOwn()
	case event.Prompt:
		e.describeAttachments()
	default:
	}
	return e, cmp.Or(err, e.Expect(profile.Events[command.Phase]), e.Interpret(e.describe))
}

func (e *envelope) failed() bool { return e.Result.TextAt("error", "message") != "" }

// markUnseen leaves as Content only the part of a result that the model gets.
func (e *envelope) markUnseen() {
	sent := "llmContent"
	if e.failed() {
		sent = "error"
	}
	e.Result.MarkInert(func(t event.Text) bool {
		key := t.Key()
		isText := key == "llmContent" || key == "text" || key == "message"
		return len(t.Path) > 0 && (t.Path[0] != sent || !isText)
	})
}

// markModelsOwn leaves as Content only the messages of a request that the model did not write.
func (e *envelope) markModelsOwn() {
	byModel := map[any]bool{}
	inMessage := func(t event.Text) bool { return len(t.Path) >= 3 && t.Path[0] == "messages" }
	for _, t := range e.Result.Texts {
		if inMessage(t) && t.Path[2] == "role" {
			byModel[t.Path[1]] = t.Value == "model"
		}
	}
	e.Result.MarkInert(func(t event.Text) bool { return !inMessage(t) || t.Path[2] != "content" || byModel[t.Path[1]] })
}

// describeAttachments adds a Read for each @file whose text the client has put in the prompt.
func (e *envelope) describeAttachments() {
	call := e.Event()
	for line := range strings.Lines(e.Input.TextAt()) {
		if name, ok := strings.CutPrefix(line, "Content from @"); ok {
			path := call.Absolute(strings.TrimSuffix(name, ":\n"))
			call.Actions = append(call.Actions, event.Action{Kind: event.Read, Path: path})
		}
	}
}

// Reply implements adapter.Call.
func (e *envelope) Reply(o verdict.Outcome) adapter.Reply {
	specific := adapter.Fields{"additionalContext": o.Context}
	reply := adapter.Fields{"systemMessage": o.Notice}
	switch phase := e.Command.Phase; {
	case phase == event.AfterTool:
		// A denial is the only way to replace a result, and no context goes with one.
		if text, replaced := e.Result.Replacement(o); replaced {
			if !e.failed() {
				text = adapter.NotAnError + text
			}
			reply["decision"], reply["reason"], specific = "deny", adapter.Paragraphs(text, o.Context), nil
		}
	case o.Decision == verdict.Deny:
		// The screen does not show the reason.
		reply["decision"], reply["reason"] = "deny", o.Reason
		reply["systemMessage"] = adapter.Paragraphs(o.Reason, o.Notice)
	case phase == event.BeforeTool:
		specific["tool_input"] = e.Input.Edited(o.Edits)
	case phase == event.Outgoing:
		specific = adapter.Fields{"llm_request": e.Result.Edited(o.Edits)}
	}
	reply["hookSpecificOutput"] = specific.For(profile.Events[e.Command.Phase])
	return reply.Reply()
}
