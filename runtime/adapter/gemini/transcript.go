package gemini

import (
	"encoding/json"
	"strings"

	"github.com/ov-guard/ov/runtime/adapter"
)

// workspaceHeading precedes the working directory in the first message, which alone records it.
const workspaceHeading = "**Workspace Directories:**"

// Entries implements adapter.Recorder.
func (Adapter) Entries(raw []byte) []adapter.Entry {
	var opening struct{ Content []struct{ Text string } }
	if adapter.ReadLine(raw, &opening, workspaceHeading) && len(opening.Content) > 0 {
		if _, list, ok := strings.Cut(opening.Content[0].Text, workspaceHeading+"\n  - "); ok {
			dir, _, _ := strings.Cut(list, "\n")
			return []adapter.Entry{{Agent: profile.ID, Dir: dir}}
		}
	}
	var line struct {
		ToolCalls []struct {
			ID, Name string
			Args     json.RawMessage
		}
	}
	if !adapter.ReadLine(raw, &line, `"toolCalls"`) {
		return nil
	}
	var entries []adapter.Entry
	for _, call := range line.ToolCalls {
		entries = append(entries, adapter.Entry{Agent: profile.ID, Tool: call.Name, CallID: call.ID, Input: call.Args})
	}
	return entries
}
