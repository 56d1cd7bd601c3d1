package harness

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// conversation is the part of a Messages request that a script depends on.
type conversation struct {
	Model    string
	Stream   bool
	Tools    []json.RawMessage
	Messages []struct {
		Role    string
		Content blocks
	}
}

type block struct {
	Type, Text string
	ToolUseID  string `json:"tool_use_id"`
	IsError    bool   `json:"is_error"`
	Content    blocks
}

// blocks is content, which the API also accepts as one string.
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

// opening returns the text of the first message from the user.
func (c conversation) opening() string {
	for _, message := range c.Messages {
		if message.Role == "user" {
			return message.Content.text()
		}
	}
	return ""
}

func (c conversation) result(toolUseID string) (Result, bool) {
	for _, message := range c.Messages {
		for _, block := range message.Content {
			if block.ToolUseID == toolUseID {
				return Result{Text: block.Content.text(), IsError: block.IsError}, true
			}
		}
	}
	return Result{}, false
}

func textBlock(text string) Input { return Input{"type": "text", "text": text} }

// reply sends a message of one block, streamed if the client asked for that.
func (c conversation) reply(w http.ResponseWriter, id string, content Input) error {
	stop, empty, delta := "end_turn", textBlock(""), Input{"type": "text_delta", "text": content["text"]}
	if content["type"] == "tool_use" {
		input, err := json.Marshal(content["input"])
		if err != nil {
			return err
		}
		stop, delta = "tool_use", Input{"type": "input_json_delta", "partial_json": string(input)}
		empty = Input{"type": "tool_use", "id": content["id"], "name": content["name"], "input": Input{}}
	}
	usage := Input{"input_tokens": 10, "output_tokens": 10}
	message := Input{
		"id": id, "type": "message", "role": "assistant", "model": c.Model, "content": []Input{}, "usage": usage,
	}
	if !c.Stream {
		message["content"], message["stop_reason"] = []Input{content}, stop
		return replyJSON(w, message)
	}

	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range []Input{
		{"type": "message_start", "message": message},
		{"type": "content_block_start", "index": 0, "content_block": empty},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": Input{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	} {
		data, err := json.Marshal(event)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], data); err != nil {
			return err
		}
	}
	return nil
}

func replyJSON(w http.ResponseWriter, value any) error {
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(value)
}
