// Package codex is the only place that knows Codex's wire formats.
package codex

import (
	"cmp"
	"strings"

	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/runtime/internal/jsonwalk"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

var profile = &agent.Codex

// Adapter is Codex's adapter.Adapter.
type Adapter struct{}

type envelope struct{ adapter.Envelope }

// Decode implements adapter.Adapter.
func (Adapter) Decode(command hookcmd.Command, raw []byte, at event.Place) (adapter.Call, error) {
	e := &envelope{}
	err := e.Read(command, raw, "tool_input", "tool_response")
	// A hook starts where the session did, while "cwd" follows the call.
	at.Launch = at.Dir
	e.Event().Place = at.In(e.Rest.Text("cwd"))
	e.Unfilter()
	e.Result.MarkInert(func(t event.Text) bool {
		isImage := t.Key() == "image_url" && strings.HasPrefix(t.Value, "data:")
		return isImage || adapter.GivesBlockShape(t)
	})
	return e, cmp.Or(err, e.Expect(profile.Events[command.Phase]), e.Interpret(describe))
}

// Reply implements adapter.Call. The client drops a reply with a key that it does not know.
func (e *envelope) Reply(o verdict.Outcome) adapter.Reply {
	specific := adapter.Fields{"additionalContext": o.Context}
	reply := adapter.Fields{"systemMessage": o.Notice}
	denied := o.Decision == verdict.Deny
	if e.Command.Phase == event.BeforeTool && e.mayFilter() {
		o.Edits = e.Filtered(o)
	}
	switch phase := e.Command.Phase; {
	case phase == event.BeforeTool && denied:
		specific["permissionDecision"], specific["permissionDecisionReason"] = "deny", o.Reason
	case phase == event.BeforeTool && len(o.Edits) > 0:
		// New arguments count only beside "allow", which skips neither the sandbox nor an approval.
		specific["permissionDecision"], specific["updatedInput"] = "allow", e.Input.Rewritten(o.Edits)
	case phase == event.AfterTool:
		if text, replaced := e.replacement(o); replaced {
			reply["decision"], reply["reason"] = "block", text
		}
	case denied:
		reply["decision"], reply["reason"] = "block", o.Reason
	}
	reply["hookSpecificOutput"] = specific.For(profile.Events[e.Command.Phase])
	return reply.Reply()
}

// ranNote is adapter.NotAnError for a command, whose exit status a hook is not told.
const ranNote = "[ov: the command ran, and this is its output. It is shown as an error, with no exit status, " +
	"only because ov had to replace it.]\n"

// replacement returns the reason for a block, which is the only way to keep a result from the model.
func (e *envelope) replacement(o verdict.Outcome) (string, bool) {
	text, replaced := e.Result.Replacement(o)
	if len(o.Edits) > 0 && e.Result.Whole.Kind != jsonwalk.String {
		text = string(e.Result.Rewritten(o.Edits))
	}
	if e.Event().Class == event.ShellTool {
		return ranNote + text, replaced
	}
	return adapter.NotAnError + text, replaced
}
