package copilot

import (
	"bytes"
	"encoding/json"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
)

type object = map[string]any

// Envelope implements installer.Canaries.
func (Installer) Envelope(c installer.Canary) any {
	tool, args := "bash", object{"command": c.Target}
	switch c.Tool {
	case event.WriteTool:
		tool, args = "create", object{"path": c.Target, "file_text": c.Text}
	case event.ReadTool:
		tool, args = "view", object{"path": c.Target}
	case event.FetchTool:
		tool, args = "web_fetch", object{"url": c.Target}
	}
	envelope := object{
		"sessionId": hookcmd.CanarySession, "timestamp": 0, "cwd": c.Dir, "toolName": tool, "toolArgs": args,
	}
	if c.Phase == event.AfterTool {
		envelope["toolResult"] = object{"resultType": "success", "textResultForLlm": c.Text}
	}
	return envelope
}

// Read implements installer.Canaries. Lines of progress, which the user sees, may come before the reply.
func (Installer) Read(_ installer.Canary, output []byte) (installer.Answer, error) {
	var answer installer.Answer
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var reply struct {
			Decision string `json:"permissionDecision"`
			Reason   string `json:"permissionDecisionReason"`
			Result   object `json:"modifiedResult"`
		}
		if err := decoder.Decode(&reply); err != nil {
			return installer.Answer{}, err
		}
		answer = installer.Answer{
			Denied:   reply.Decision == "deny",
			Asked:    reply.Decision == "ask",
			Reason:   reply.Reason,
			Replaced: reply.Result != nil,
		}
	}
	return answer, nil
}
