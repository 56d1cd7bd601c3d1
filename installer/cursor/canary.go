package cursor

import (
	"encoding/json"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
)

type object = map[string]any

// Envelope implements installer.Canaries. Only an MCP server's result can be replaced.
func (Installer) Envelope(c installer.Canary) any {
	envelope := object{
		"conversation_id": hookcmd.CanarySession, "hook_event_name": agent.Cursor.Events[c.Phase],
		"cursor_version": "canary", "workspace_roots": []string{c.Dir}, "cwd": "",
	}
	tool, input := "Shell", object{"command": c.Target}
	switch {
	case c.Phase == event.AfterTool:
		tool, input = "MCP:canary", object{}
		result := object{"content": []object{{"type": "text", "text": c.Text}}}
		envelope["tool_output"] = string(jsonedit.From(result).Compact())
	case c.Tool == event.WriteTool:
		tool, input = "Write", object{"file_path": c.Target, "content": c.Text}
	case c.Tool == event.ReadTool:
		tool, input = "Read", object{"file_path": c.Target}
	case c.Tool == event.FetchTool:
		tool, input = "WebFetch", object{"url": c.Target}
	}
	envelope["tool_name"], envelope["tool_input"] = tool, input
	return envelope
}

// Read implements installer.Canaries. The client does not enforce an ask.
func (Installer) Read(_ installer.Canary, output []byte) (installer.Answer, error) {
	var reply struct {
		Permission string `json:"permission"`
		Reason     string `json:"user_message"`
		Output     any    `json:"updated_mcp_tool_output"`
	}
	err := json.Unmarshal(output, &reply)
	denied := reply.Permission == "deny"
	return installer.Answer{Denied: denied, Reason: reply.Reason, Replaced: reply.Output != nil}, err
}
