// Package opencode answers ov's plugin for OpenCode, which has no command hooks. The wire format is ov's own.
//
// An envelope has "session_id", "cwd" and, by its phase, "tool_name", "tool_input" and "tool_use_id"; "texts",
// which are a result or what is on its way to the model; or "prompt" and "attachments".
// "servers" names the MCP servers.
// A reply may have "deny", a new "tool_input", new "texts", a "notice" for the user and "context" for the model.
package opencode

import (
	"cmp"
	"strings"

	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

var profile = &agent.OpenCode

// Adapter is OpenCode's adapter.Adapter.
type Adapter struct{}

type envelope struct{ adapter.Envelope }

// Decode implements adapter.Adapter.
func (Adapter) Decode(command hookcmd.Command, raw []byte, at event.Place) (adapter.Call, error) {
	e := &envelope{}
	err := e.Read(command, raw, "tool_input", "texts")
	e.Event().Place = at.In(e.Rest.Text("cwd"))
	e.Event().Actions = e.Attachments("attachments")
	return e, cmp.Or(err, e.Interpret(e.describe))
}

// Describe implements adapter.Adapter.
func (Adapter) Describe(tool string, input []byte, at event.Place) (*event.Event, error) {
	return adapter.Describe(tool, input, at, new(envelope).describe)
}

// describe turns a tool's arguments into actions and roles, and reports whether they can be judged.
func (e *envelope) describe(t adapter.Tool) bool {
	in := t.Args
	t.Agent, t.Class = profile.ID, profile.ClassOf(t.Tool)
	switch t.Tool {
	case "bash":
		return t.CommandIn("workdir")
	case "write", "edit":
		t.Write("filePath")
	case "apply_patch":
		t.Patch()
	case "read":
		t.Only(event.Action{
			Kind: event.Read, Path: t.Path("filePath"), FirstLine: in.Number("offset"), Lines: in.Number("limit"),
		})
	case "grep":
		t.Only(event.Action{Kind: event.Search, Path: t.Path("path"), Glob: in.Text("include")})
	case "glob":
		t.Only(event.Action{Kind: event.Search, Path: t.Path("path"), Glob: in.Text("pattern"), NamesOnly: true})
	case "webfetch":
		t.Actions = []event.Action{{Kind: event.Fetch, URL: in.Text("url")}}
	case "task":
		t.Only()
	case "read_mcp_resource":
		t.Resource()
	case "list_mcp_resources", "list_mcp_resource_templates", "plan_enter", "plan_exit":
	default:
		// Nothing else marks a server's tool, so that of a plugin is taken for one too.
		if strings.Contains(t.Tool, "_") {
			t.JoinedServerCall(t.Tool, "_", e.Rest.List("servers"))
		}
	}
	return t.Tool != ""
}

// Reply implements adapter.Call.
func (e *envelope) Reply(o verdict.Outcome) adapter.Reply {
	reply := adapter.Fields{"notice": o.Notice, "context": o.Context}
	switch {
	case o.Decision == verdict.Deny:
		reply["deny"] = o.Reason
	case e.Command.Phase == event.BeforeTool:
		reply["tool_input"] = e.Input.Edited(o.Edits)
	default:
		reply["texts"] = e.Result.Edited(o.Edits)
	}
	return reply.Reply()
}
