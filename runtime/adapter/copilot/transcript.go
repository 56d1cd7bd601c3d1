package copilot

import (
	"encoding/json"

	"github.com/ov-guard/ov/runtime/adapter"
)

const sessionLine, callLine = "session.start", "tool.execution_start"

// Entries implements adapter.Recorder.
func (Adapter) Entries(raw []byte) []adapter.Entry {
	var line struct {
		Type string
		Data struct {
			ToolCallID, ToolName string
			Arguments            json.RawMessage
			Context              struct{ Cwd string }
		}
	}
	if !adapter.ReadLine(raw, &line, sessionLine, callLine) || line.Type != sessionLine && line.Type != callLine {
		return nil
	}
	data := line.Data
	return []adapter.Entry{
		{Agent: profile.ID, Tool: data.ToolName, CallID: data.ToolCallID, Input: data.Arguments, Dir: data.Context.Cwd},
	}
}
