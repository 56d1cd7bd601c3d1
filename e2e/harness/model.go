package harness

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
)

// Request is one request that the client sent to the model's API.
type Request struct {
	// Path is "/v1/messages" or "/v1/messages/count_tokens".
	Path, Body string
}

// model is a Messages API that plays scripts and records what it is sent.
type model struct {
	mu       sync.Mutex
	requests []Request
	// scripts holds the main agent's script, then those of its subagents.
	scripts []*script
	// client is set if it speaks another API.
	client Client
}

// script is one agent's steps and how far it has come.
type script struct {
	// id is in the ids of the script's calls, and in a subagent's prompt.
	id        string
	steps     []Step
	results   []Result
	subagents map[int]*script
}

func (m *model) addScript(steps []Step) *script {
	s := &script{id: strings.ToLower(rand.Text()[:8]), steps: append([]Step{}, steps...), subagents: map[int]*script{}}
	m.scripts = append(m.scripts, s)
	return s
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		http.NotFound(w, r)
		return
	}
	if err := m.answer(w, r); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
}

func (m *model) answer(w http.ResponseWriter, r *http.Request) error {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, Request{Path: r.URL.Path, Body: string(body)})
	if m.client.driver != nil {
		return m.client.Answer(w, r, body, m.scripts[0].advance)
	}
	// A body that is not plain JSON is an error, since it could not be searched for leaks.
	var c conversation
	if err := json.Unmarshal(body, &c); err != nil {
		return err
	}
	if strings.HasSuffix(r.URL.Path, "/count_tokens") {
		return replyJSON(w, Input{"input_tokens": len(body) / 4})
	}
	return c.reply(w, "msg_"+rand.Text(), m.next(c))
}

// next returns the block that the model says next in a conversation.
func (m *model) next(c conversation) Input {
	// A request without tools is one of the client's own, such as for a title.
	if len(c.Tools) == 0 {
		return textBlock("Done.")
	}
	s := m.scripts[0]
	for _, subagent := range m.scripts[1:] {
		if strings.Contains(c.opening(), subagent.id) {
			s = subagent
		}
	}
	if result, ok := c.result(s.callID()); ok {
		s.results = append(s.results, result)
	}

	at := len(s.results)
	if at == len(s.steps) {
		if s == m.scripts[0] || at == 0 {
			return textBlock("Done.")
		}
		return textBlock(cmp.Or(s.results[at-1].Text, "Done."))
	}
	step := &s.steps[at]
	if step.compute != nil {
		*step = step.compute(s.resultsSoFar())
	}
	if step.script != nil && s.subagents[at] == nil {
		s.subagents[at] = m.addScript(step.script)
		*step = step.With("prompt", "Do task "+s.subagents[at].id+".")
	}
	return Input{"type": "tool_use", "id": s.callID(), "name": step.tool, "input": step.input}
}

// callID names the first call that has no result yet.
func (s *script) callID() string { return fmt.Sprintf("toolu_%s_%d", s.id, len(s.results)) }

func (s *script) resultsSoFar() []Result {
	results := append([]Result{}, s.results...)
	for i := range results {
		if subagent := s.subagents[i]; subagent != nil {
			results[i].Subagent = subagent.resultsSoFar()
		}
	}
	return results
}
