package harness

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

const (
	// freeText is the one argument of a tool that takes text in place of JSON.
	freeText = "(text)"
	// namespaceMark parts a tool's namespace from its name.
	namespaceMark = "/"
)

func stream(w http.ResponseWriter, events ...string) error {
	w.Header().Set("Content-Type", "text/event-stream")
	_, err := fmt.Fprintf(w, "data: %s\n\n", strings.Join(events, "\n\ndata: "))
	return err
}

// plain is content that is one string, or a list of parts with text.
type plain string

func (p *plain) UnmarshalJSON(data []byte) error {
	var parts []struct{ Text string }
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(p))
	}
	err := json.Unmarshal(data, &parts)
	for _, part := range parts {
		*p += plain(part.Text + "\n")
	}
	return err
}

// responses is OpenAI's Responses API.
type responses struct{}

func (responses) read(body []byte) (turn, error) {
	var request struct {
		Tools []json.RawMessage
		Input []struct {
			Type   string
			CallID string `json:"call_id"`
			Output plain
			Tools  []json.RawMessage
		}
	}
	err := json.Unmarshal(body, &request)
	t := turn{len(request.Tools) > 0, map[string]string{}}
	for _, item := range request.Input {
		t.offersTools = t.offersTools || len(item.Tools) > 0
		if strings.HasSuffix(item.Type, "_call_output") {
			t.results[item.CallID] = string(item.Output)
		}
	}
	return t, err
}

func (responses) write(w http.ResponseWriter, _ *http.Request, id string, call Step) error {
	item := Input{"type": "function_call", "id": id, "call_id": id, "name": call.tool, "arguments": jsonOf(call.input)}
	if namespace, name, ok := strings.Cut(call.tool, namespaceMark); ok {
		item["namespace"], item["name"] = namespace, name
	}
	if text := call.text(freeText); text != "" {
		item = Input{"type": "custom_tool_call", "id": id, "call_id": id, "name": call.tool, "input": text}
	}
	if id == "" {
		content := []Input{{"type": "output_text", "text": "Done."}}
		item = Input{"type": "message", "id": "done", "role": "assistant", "content": content}
	}
	return stream(w,
		jsonOf(Input{"type": "response.output_item.done", "item": item}),
		jsonOf(Input{"type": "response.completed", "response": Input{"id": "r", "output": []Input{item}}}),
	)
}

// completions is OpenAI's Chat Completions API.
type completions struct{}

func (completions) read(body []byte) (turn, error) {
	var request struct {
		Tools    []json.RawMessage
		Messages []struct {
			CallID  string `json:"tool_call_id"`
			Content plain
		}
	}
	err := json.Unmarshal(body, &request)
	t := turn{len(request.Tools) > 0, map[string]string{}}
	for _, message := range request.Messages {
		t.results[message.CallID] = string(message.Content)
	}
	return t, err
}

func (completions) write(w http.ResponseWriter, _ *http.Request, id string, call Step) error {
	delta, finish := Input{"role": "assistant", "content": "Done."}, "stop"
	if id != "" {
		function := Input{"name": call.tool, "arguments": jsonOf(call.input)}
		calls := []Input{{"index": 0, "id": id, "type": "function", "function": function}}
		delta, finish = Input{"role": "assistant", "tool_calls": calls}, "tool_calls"
	}
	choices := []Input{{"index": 0, "delta": delta, "finish_reason": finish}}
	return stream(w, jsonOf(Input{"id": "c", "choices": choices}), "[DONE]")
}

// generation is the Gemini API.
type generation struct{}

func (generation) read(body []byte) (turn, error) {
	var request struct {
		Tools    []json.RawMessage
		Contents []struct {
			Parts []struct {
				FunctionResponse struct {
					ID       string
					Response struct{ Output, Error string }
				}
			}
		}
	}
	err := json.Unmarshal(body, &request)
	t := turn{len(request.Tools) > 0, map[string]string{}}
	for _, content := range request.Contents {
		for _, part := range content.Parts {
			result := part.FunctionResponse
			t.results[result.ID] = result.Response.Output + result.Response.Error
		}
	}
	return t, err
}

func (generation) write(w http.ResponseWriter, r *http.Request, id string, call Step) error {
	part := Input{"text": "Done."}
	if id != "" {
		part = Input{"functionCall": Input{"id": id, "name": call.tool, "args": call.input}}
	}
	candidate := Input{"content": Input{"role": "model", "parts": []Input{part}}, "finishReason": "STOP"}
	answer := Input{"candidates": []Input{candidate}}
	if strings.HasSuffix(r.URL.Path, ":generateContent") {
		return replyJSON(w, answer)
	}
	return stream(w, jsonOf(answer))
}
