// Package cursor is the only place that knows Cursor's wire formats. It follows Cursor's
// documents, and has not been run against the client.
// Hooks that it imports from Claude Code's settings get the same envelopes.
package cursor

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

var profile = &agent.Cursor

const serverPrefix = "MCP:"

// Adapter is Cursor's adapter.Adapter.
type Adapter struct{}

type envelope struct{ adapter.Envelope }

// Sent implements adapter.Importer.
func (Adapter) Sent(raw []byte) bool { return adapter.HasKey(raw, "cursor_version") }

// Decode implements adapter.Adapter.
func (Adapter) Decode(command hookcmd.Command, raw []byte, at event.Place) (adapter.Call, error) {
	e := &envelope{}
	err := e.Read(command, raw, "tool_input", "tool_output")
	call := e.Event()
	// A user's hook starts in the settings' folder, and "cwd" may be empty.
	at.Launch = cmp.Or(at.Launch, e.Rest.TextAt("workspace_roots", 0))
	call.Agent, call.Place = profile.ID, at.In(cmp.Or(e.Rest.Text("cwd"), at.Launch))
	call.Session = e.Rest.Text("conversation_id", "session_id")
	if command.Phase == event.Prompt {
		call.Actions = e.Attachments("attachments")
	} else {
		e.Input.Unquote()
		e.Result.Unquote()
		e.Result.MarkInert(adapter.GivesBlockShape)
	}
	if profile.Events[command.Phase] == "" {
		return e, verdict.ParseError
	}
	return e, cmp.Or(err, e.Interpret(describe))
}

// Describe implements adapter.Adapter.
func (Adapter) Describe(tool string, input []byte, at event.Place) (*event.Event, error) {
	return adapter.Describe(tool, input, at, describe)
}

// describe turns a tool's arguments into actions and roles, and reports whether they can be judged.
// Reports differ on the names of some arguments, so each of those is tried.
func describe(t adapter.Tool) bool {
	in := t.Args
	t.Agent, t.Class = profile.ID, profile.ClassOf(t.Tool)
	file := "file_path"
	if in.Text(file) == "" {
		file = "path"
	}
	switch t.Tool {
	case "Shell":
		if in.Text("cwd") != "" {
			return t.CommandIn("cwd")
		}
		return t.CommandIn("working_directory")
	case "Write", "StrReplace":
		t.Write(file)
	case "Delete":
		t.Only(event.Action{Kind: event.Delete, Path: t.Path(file)})
		return in.Text(file) != ""
	case "Read":
		t.Only(event.Action{Kind: event.Read, Path: t.Path(file), ExposedFrom: event.NeverRedacted})
	case "Grep":
		t.Only(event.Action{Kind: event.Search, Path: t.Path(file), Glob: in.Text("glob")})
	case "WebFetch":
		t.Actions = []event.Action{{Kind: event.Fetch, URL: in.Text("url")}}
	case "Task":
		t.Only()
	default:
		if tool, ok := strings.CutPrefix(t.Tool, serverPrefix); ok {
			t.ServerCall(serverOf(tool), tool)
		}
	}
	return t.Tool != ""
}

// serverOf guesses, since the client does not name the server. Only ov's own is known, by its tools.
func serverOf(tool string) string {
	if strings.HasPrefix(tool, "vault_") {
		return "ov"
	}
	return ""
}

// Abilities implements adapter.Call. The client does not enforce an ask, and replaces only a server's result.
func (e *envelope) Abilities() verdict.Abilities {
	tool := e.Event().Tool
	mayBeServers := tool == "" || strings.HasPrefix(tool, serverPrefix)
	if e.Command.Phase == event.AfterTool && !mayBeServers {
		return verdict.Abilities{}
	}
	return e.Envelope.Abilities()
}

// Reply implements adapter.Call. It is never empty, since the client can be set to take silence for a crash.
func (e *envelope) Reply(o verdict.Outcome) adapter.Reply {
	denied := o.Decision == verdict.Deny
	reply := adapter.Fields{}
	switch e.Command.Phase {
	case event.BeforeTool:
		// "allow" does not skip the client's own approval. Its command line gives the model only the user's message.
		reply["permission"], reply["updated_input"], reply["user_message"] = "allow", e.Input.Edited(o.Edits), o.Notice
		if denied {
			reply["permission"], reply["user_message"], reply["agent_message"] = "deny", o.Reason, o.Reason
		}
	case event.Prompt:
		reply["continue"], reply["user_message"] = !denied, adapter.Paragraphs(o.Reason, o.Notice)
	default:
		reply["additional_context"] = o.Context
		if text, replaced := e.Result.Replacement(o); !denied && e.Result.Whole.Kind == jsonwalk.Object {
			reply["updated_mcp_tool_output"] = e.Result.Edited(o.Edits)
		} else if replaced {
			block := adapter.Fields{"type": "text", "text": text}
			reply["updated_mcp_tool_output"] = adapter.Fields{"content": []adapter.Fields{block}}
		}
	}
	if answer := reply.Reply(); answer.Stdout != nil {
		return answer
	}
	return adapter.Line(struct{}{})
}
