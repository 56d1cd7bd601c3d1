package claudecode

import (
	"encoding/json"

	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// reply is a hook's output. The client drops a whole reply that has an empty field, so all are omitted when empty.
type reply struct {
	Decision      string    `json:"decision,omitempty"`
	Reason        string    `json:"reason,omitempty"`
	SystemMessage string    `json:"systemMessage,omitempty"`
	Specific      *specific `json:"hookSpecificOutput,omitempty"`
}

type specific struct {
	EventName         string            `json:"hookEventName"`
	Permission        string            `json:"permissionDecision,omitempty"`
	PermissionReason  string            `json:"permissionDecisionReason,omitempty"`
	UpdatedInput      json.RawMessage   `json:"updatedInput,omitempty"`
	UpdatedToolOutput json.RawMessage   `json:"updatedToolOutput,omitempty"`
	Answer            *permissionAnswer `json:"decision,omitempty"`
	Context           string            `json:"additionalContext,omitempty"`
	SuppressPrompt    bool              `json:"suppressOriginalPrompt,omitempty"`
}

type permissionAnswer struct {
	Behavior string `json:"behavior"`
	Message  string `json:"message,omitempty"`
}

// Abilities implements adapter.Call.
func (e *envelope) Abilities() verdict.Abilities {
	can := e.Envelope.Abilities()
	// With no answer to a permission prompt, the user is asked.
	if phase := e.Event().Phase; phase == event.BeforeTool || phase == event.Permission {
		can.Stop, can.Ask, can.Allow = true, true, true
	}
	return can
}

// Reply implements adapter.Call.
func (e *envelope) Reply(o verdict.Outcome) adapter.Reply {
	r := reply{SystemMessage: o.Notice}
	s := specific{Context: o.Context}
	denied := o.Decision == verdict.Deny
	switch e.Event().Phase {
	case event.BeforeTool:
		if o.Decision >= verdict.Ask {
			s.Permission, s.PermissionReason = o.Decision.String(), o.Reason
		} else if o.Allowed {
			s.Permission = verdict.Allow.String()
		}
		if len(o.Edits) > 0 {
			s.UpdatedInput = e.Input.Rewritten(o.Edits)
		}
	case event.AfterTool:
		if denied {
			s.UpdatedToolOutput = e.withheld(adapter.WithheldNote + o.Reason)
		} else if len(o.Edits) > 0 {
			s.UpdatedToolOutput = e.Result.Rewritten(o.Edits)
		}
	case event.Prompt:
		if denied {
			r.Decision, r.Reason = "block", o.Reason
			s.SuppressPrompt = true // The client would echo it, credential and all.
		}
	case event.SettingsChange:
		s.Context = ""
		if denied {
			r.Decision, r.Reason = "block", o.Reason
		}
	case event.Permission:
		s.Context = ""
		if denied {
			s.Answer = &permissionAnswer{Behavior: "deny", Message: o.Reason}
		} else if o.Allowed {
			s.Answer = &permissionAnswer{Behavior: "allow"}
		}
	default:
	}
	if !s.isEmpty() {
		s.EventName = profile.Events[e.Event().Phase]
		r.Specific = &s
	}
	if r == (reply{}) {
		return adapter.Reply{}
	}
	return adapter.Line(r)
}

func (s specific) isEmpty() bool {
	rewrites := s.UpdatedInput != nil || s.UpdatedToolOutput != nil
	decides := s.Permission != "" || s.Answer != nil || s.SuppressPrompt
	return !rewrites && !decides && s.Context == ""
}
