package cursor

import (
	"encoding/json"

	"github.com/ov-guard/ov/runtime/adapter"
)

// Entries implements adapter.Recorder. The client records neither a call's id nor its directory.
func (Adapter) Entries(raw []byte) []adapter.Entry {
	var line struct {
		Role    string
		Message struct {
			Content []struct {
				Type, Name string
				Input      json.RawMessage
			}
		}
	}
	if !adapter.ReadLine(raw, &line, `"tool_use"`) || line.Role != "assistant" {
		return nil
	}
	var entries []adapter.Entry
	for _, block := range line.Message.Content {
		if block.Type == "tool_use" {
			entries = append(entries, adapter.Entry{Agent: profile.ID, Tool: block.Name, Input: block.Input})
		}
	}
	return entries
}
