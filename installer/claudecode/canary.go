package claudecode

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
	tool, input := "Bash", object{"command": c.Target}
	switch c.Tool {
	case event.WriteTool:
		tool, input = "Write", object{"file_path": c.Target, "content": c.Text}
	case event.ReadTool:
		tool, input = "Read", object{"file_path": c.Target}
	case event.FetchTool:
		tool, input = "WebFetch", object{"url": c.Target, "prompt": "canary"}
	}
	envelope := object{
		"session_id": hookcmd.CanarySession, "hook_event_name": agent.ClaudeCode.Events[c.Phase], "cwd": c.Dir,
		"tool_name": tool, "tool_input": input,
	}
	if c.Phase == event.AfterTool {
		envelope["tool_response"] = object{"stdout": c.Text, "stderr": "", "interrupted": false}
	}
	return envelope
}

// Read implements installer.Canaries.
func (Installer) Read(c installer.Canary, output []byte) (installer.Answer, error) {
	var reply struct {
		Specific struct {
			Event    string          `json:"hookEventName"`
			Decision string          `json:"permissionDecision"`
			Reason   string          `json:"permissionDecisionReason"`
			Output   json.RawMessage `json:"updatedToolOutput"`
		} `json:"hookSpecificOutput"`
	}
	err := json.Unmarshal(output, &reply)
	if err != nil || reply.Specific.Event != agent.ClaudeCode.Events[c.Phase] {
		return installer.Answer{}, err
	}
	return installer.Answer{
		Denied:   reply.Specific.Decision == "deny",
		Asked:    reply.Specific.Decision == "ask",
		Reason:   reply.Specific.Reason,
		Replaced: reply.Specific.Output != nil,
	}, nil
}
