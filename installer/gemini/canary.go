package gemini

import (
	"encoding/json"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
)

type object = map[string]any

// Envelope implements installer.Canaries.
func (Installer) Envelope(c installer.Canary) any {
	tool, input := "run_shell_command", object{"command": c.Target}
	switch c.Tool {
	case event.WriteTool:
		tool, input = "write_file", object{"file_path": c.Target, "content": c.Text}
	case event.ReadTool:
		tool, input = "read_file", object{"file_path": c.Target}
	case event.FetchTool:
		tool, input = "web_fetch", object{"prompt": "Read " + c.Target}
	}
	envelope := object{
		"session_id": hookcmd.CanarySession, "hook_event_name": agent.Gemini.Events[c.Phase], "cwd": c.Dir,
		"tool_name": tool, "tool_input": input,
	}
	if c.Phase == event.AfterTool {
		envelope["tool_response"] = object{"llmContent": "Output: " + c.Text, "returnDisplay": c.Text}
	}
	return envelope
}

// Read implements installer.Canaries. A denial is also the way to replace a result.
func (Installer) Read(_ installer.Canary, output []byte) (installer.Answer, error) {
	var reply struct {
		Decision string `json:"decision"`
		Reason   string `json:"reason"`
	}
	err := json.Unmarshal(output, &reply)
	denied := reply.Decision == "deny"
	return installer.Answer{Denied: denied, Asked: reply.Decision == "ask", Reason: reply.Reason, Replaced: denied}, err
}
