package opencode

import (
	"encoding/json"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
)

type object = map[string]any

// Envelope implements installer.Canaries. The format is the plugin's.
func (Installer) Envelope(c installer.Canary) any {
	tool, args := "bash", object{"command": c.Target}
	switch c.Tool {
	case event.WriteTool:
		tool, args = "write", object{"filePath": c.Target, "content": c.Text}
	case event.ReadTool:
		tool, args = "read", object{"filePath": c.Target}
	case event.FetchTool:
		tool, args = "webfetch", object{"url": c.Target}
	}
	envelope := object{"session_id": hookcmd.CanarySession, "cwd": c.Dir, "tool_name": tool, "tool_input": args}
	if c.Phase == event.AfterTool {
		envelope["texts"] = []string{c.Text}
	}
	return envelope
}

// Read implements installer.Canaries.
func (Installer) Read(_ installer.Canary, output []byte) (installer.Answer, error) {
	var reply struct {
		Deny  string   `json:"deny"`
		Texts []string `json:"texts"`
	}
	err := json.Unmarshal(output, &reply)
	return installer.Answer{Denied: reply.Deny != "", Reason: reply.Deny, Replaced: reply.Texts != nil}, err
}
