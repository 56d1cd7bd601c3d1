package claudecode

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/ov-guard/ov/runtime/adapter"
)

// transcriptLine is the part of a line that is read. Lines of other shapes leave it empty.
type transcriptLine struct {
	Type             string `json:"type"`
	Cwd              string `json:"cwd"`
	PromptSource     string `json:"promptSource"`
	IsMeta           bool   `json:"isMeta"`
	IsCompactSummary bool   `json:"isCompactSummary"`
	IsSidechain      bool   `json:"isSidechain"`
	Message          struct {
		Content blocks `json:"content"`
	} `json:"message"`
	Attachment struct {
		Type        string `json:"type"`
		CommandMode string `json:"commandMode"`
		Prompt      blocks `json:"prompt"`
	} `json:"attachment"`
}

type block struct {
	Type  string          `json:"type"`
	Text  string          `json:"text"`
	ID    string          `json:"id"`
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"`
}

// blocks is a message's content, which may also be written as one string.
type blocks []block

func (b *blocks) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]block)(b))
	}
	*b = blocks{{Type: "text"}}
	return json.Unmarshal(data, &(*b)[0].Text)
}

func (b blocks) text() string {
	var texts []string
	for _, block := range b {
		if block.Type == "text" {
			texts = append(texts, block.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// isFromUser tells the user's words from the client's own prompts, such as a task's notification.
func isFromUser(promptSource string) bool {
	switch promptSource {
	case "typed", "sdk", "queued", "suggestion_accepted":
		return true
	}
	return false
}

// A line with a request has one of these. Each starts with a letter that is rare in JSON, which speeds the search.
const promptSourceKey, queuedCommand = `Source"`, "queued_command"

// MayHoldRequest implements adapter.Transcripts.
func (Adapter) MayHoldRequest(raw []byte) bool {
	return bytes.Contains(raw, []byte(promptSourceKey)) || bytes.Contains(raw, []byte(queuedCommand))
}

// Entries implements adapter.Transcripts.
func (Adapter) Entries(raw []byte) []adapter.Entry {
	var line transcriptLine
	if !adapter.ReadLine(raw, &line, `"tool_use"`, promptSourceKey, queuedCommand) {
		return nil
	}
	var entries []adapter.Entry
	request := ""
	switch {
	case line.Type == "assistant":
		for _, block := range line.Message.Content {
			if block.Type == "tool_use" {
				entries = append(entries, adapter.Entry{
					Agent: profile.ID, Tool: block.Name, CallID: block.ID, Dir: line.Cwd, Input: block.Input,
				})
			}
		}
	case line.IsMeta || line.IsCompactSummary || line.IsSidechain:
	case line.Type == "user" && isFromUser(line.PromptSource):
		request = line.Message.Content.text()
	case line.Attachment.Type == queuedCommand && line.Attachment.CommandMode == "prompt":
		request = line.Attachment.Prompt.text()
	}
	if request != "" {
		entries = append(entries, adapter.Entry{Agent: profile.ID, Request: request})
	}
	return entries
}
