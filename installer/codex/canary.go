package codex

import (
	"bytes"
	"encoding/json"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/shellword"
)

type object = map[string]any

// Envelope implements installer.Canaries. Codex reads and fetches through its shell.
func (Installer) Envelope(c installer.Canary) any {
	tool, command := "Bash", c.Target
	switch c.Tool {
	case event.WriteTool:
		tool, command = "apply_patch", "*** Begin Patch\n*** Add File: "+c.Target+"\n+"+c.Text+"\n*** End Patch\n"
	case event.ReadTool:
		command = shellword.Join("cat", c.Target)
	case event.FetchTool:
		return nil
	}
	envelope := object{
		"session_id": hookcmd.CanarySession, "hook_event_name": agent.Codex.Events[c.Phase], "cwd": c.Dir,
		"tool_name": tool, "tool_input": object{"command": command},
	}
	if c.Phase == event.AfterTool {
		envelope["tool_response"] = c.Text
	}
	return envelope
}

// Read implements installer.Canaries. Codex drops a reply with a key that it does not know, and runs a call on an ask.
func (Installer) Read(c installer.Canary, output []byte) (installer.Answer, error) {
	var reply struct {
		Decision string `json:"decision"`
		Reason   string `json:"reason"`
		Notice   string `json:"systemMessage"`
		Specific struct {
			Event    string `json:"hookEventName"`
			Decision string `json:"permissionDecision"`
			Reason   string `json:"permissionDecisionReason"`
			Context  string `json:"additionalContext"`
			Input    any    `json:"updatedInput"`
		} `json:"hookSpecificOutput"`
	}
	decoder := json.NewDecoder(bytes.NewReader(output))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&reply)
	specific := reply.Specific
	return installer.Answer{
		Denied:   specific.Event == agent.Codex.Events[c.Phase] && specific.Decision == "deny" && specific.Reason != "",
		Reason:   specific.Reason,
		Replaced: reply.Decision == "block" && reply.Reason != "",
	}, err
}
