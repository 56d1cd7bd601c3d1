package model

import (
	"encoding/json"
	"errors"
	"fmt"
)

const (
	// maxTokens leaves room for a model that thinks before it answers, since its thoughts count too.
	maxTokens = 16_000
	// smallModelTokens is for a server that refuses so many.
	smallModelTokens = 2048
)

// The ways in which a reply fails to be an answer.
var (
	ErrRefused   = errors.New("the model refused to answer")
	ErrMalformed = errors.New("the model's reply is not a verdict")
)

// Prompt is one question, which the model is to answer by calling Tool.
type Prompt struct {
	System, User string
	Tool         Tool
}

// Tool is a tool's definition in the Messages API.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"input_schema"`
}

// Reply is the model's answer. The counts are set even beside an error, if the server gave them.
type Reply struct {
	// Input is the arguments of the call, which the caller must validate.
	Input                     json.RawMessage
	InputTokens, OutputTokens int
}

// encode sets no temperature, no prefill and no forced tool, which newer models refuse.
func (p Prompt) encode(config Config, tokens int) ([]byte, error) {
	request := map[string]any{
		"max_tokens":  tokens,
		"system":      p.System,
		"messages":    []map[string]string{{"role": "user", "content": p.User}},
		"tools":       []Tool{p.Tool},
		"tool_choice": map[string]string{"type": "auto"},
	}
	if config.Backend == Bedrock {
		request["anthropic_version"] = "bedrock-2023-05-31"
	} else {
		request["model"] = config.Model
	}
	return json.Marshal(request)
}

// parseReply accepts a finished message with exactly one call, of the named tool.
// Prose is never an answer: it could be the model quoting the question.
func parseReply(body []byte, tool string) (Reply, error) {
	var message struct {
		Content []struct {
			Type, Name string
			Input      json.RawMessage
		}
		StopReason string `json:"stop_reason"`
		Usage      struct {
			InputTokens  int `json:"input_tokens"`
			OutputTokens int `json:"output_tokens"`
		}
	}
	if json.Unmarshal(body, &message) != nil {
		return Reply{}, fmt.Errorf("%w: it is not a Messages API response", ErrMalformed)
	}
	reply := Reply{InputTokens: message.Usage.InputTokens, OutputTokens: message.Usage.OutputTokens}
	switch message.StopReason {
	case "tool_use", "end_turn":
	case "refusal":
		return reply, ErrRefused
	case "max_tokens":
		return reply, fmt.Errorf("%w: it ran out of tokens; choose a model that thinks less", ErrMalformed)
	default:
		return reply, fmt.Errorf("%w: it is not a finished message", ErrMalformed)
	}

	var calls int
	var input json.RawMessage
	for _, block := range message.Content {
		if block.Type == "tool_use" {
			calls++
			if block.Name == tool {
				input = block.Input
			}
		}
	}
	if calls != 1 || input == nil {
		return reply, fmt.Errorf("%w: it must call the %s tool once; choose a model that supports tools",
			ErrMalformed, tool)
	}
	reply.Input = input
	return reply, nil
}
