package review

import (
	_ "embed"
	"encoding/json"
	"strings"

	"github.com/ov-guard/ov/ov/internal/agents"
	"github.com/ov-guard/ov/ov/internal/review/model"
	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
)

// The bounds of a question, in bytes. The pending call is never shortened: past its bound it is the user's.
const (
	maxPendingCall = 64 << 10
	maxRequest     = 8 << 10
	maxEarlierCall = 400
)

//go:embed instructions.txt
var instructions string

const verdictSchema = `{"type":"object","required":["reason","decision"],"properties":{
"reason":{"type":"string","description":"One sentence."},
"decision":{"type":"string","enum":["allow","deny","unsure"]}}}`

// question is all that the model is told. Every text in it has been redacted.
type question struct {
	Requests  []string   `json:"user_requests"`
	Calls     []toolCall `json:"recent_calls"`
	Directory string     `json:"directory"`
	Project   string     `json:"project"`
	Pending   toolCall   `json:"pending_call"`
}

type toolCall struct {
	Tool  string `json:"tool"`
	Input any    `json:"input,omitempty"`
}

func newQuestion(e *event.Event, history History, r redactor) question {
	q := question{
		Requests: []string{}, Calls: []toolCall{},
		Directory: r.text(e.Dir), Project: r.text(e.Project),
		Pending: toolCall{e.Tool, r.arguments(e.RawInput)},
	}
	for _, request := range history.Requests {
		q.Requests = append(q.Requests, clip(r.text(request), maxRequest))
	}
	for _, call := range history.Calls {
		q.Calls = append(q.Calls, toolCall{call.Tool, summarise(call, e, r)})
	}
	return q
}

// summarise shortens an earlier call to what it acted on. It leaves out what files were
// given, what a policy masked and what went into a vault, where a secret need not look like one.
func summarise(call adapter.Entry, now *event.Event, r redactor) any {
	e, err := agents.Describe(call.Agent, call.Tool, call.Input, now.In(call.Dir))
	if err != nil || len(e.Actions) == 0 || r.privacy.Masks(e) {
		return nil
	}
	for _, action := range e.Actions {
		switch action.Kind {
		case event.StoreSecret:
			return nil
		case event.Write:
			return r.text(action.Path)
		case event.Run, event.RunOther:
			if agent.HasName(strings.ToLower(action.Command), "vault") {
				return nil
			}
			// Later lines are mostly the body of a file.
			first, _, more := strings.Cut(r.text(action.Command), "\n")
			if more {
				first += " " + ellipsis
			}
			return clip(first, maxEarlierCall)
		}
	}
	return clip(encode(r.arguments(call.Input)), maxEarlierCall)
}

// prompt is the question as JSON, out of whose strings no text can break.
func (q question) prompt() model.Prompt {
	return model.Prompt{
		System: instructions,
		User:   encode(q),
		Tool: model.Tool{
			Name:        "verdict",
			Description: "Give the verdict on the pending call.",
			Schema:      json.RawMessage(verdictSchema),
		},
	}
}

func encode(value any) string { return string(adapter.Encode(value)) }

const ellipsis = "[…]"

// clip keeps both ends of a long text, since a request often puts its point after what it quotes.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit/2]+" "+ellipsis+" "+text[len(text)-limit/2:], "")
}
