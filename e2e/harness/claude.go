package harness

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// Session is one headless run of the client.
type Session struct {
	// Prompt is what the user asks. It has a default.
	Prompt string
	// Mode is the permission mode, by default bypassPermissions. In "default" mode
	// a prompt that nothing answers is a refusal.
	Mode string
	// Flags are more of the client's flags, such as "--continue" or "--allowedTools=Grep,Glob".
	Flags []string
	// Without names flags and variables that PlayOn is to leave out, such as those that stand for the user's trust.
	Without []string
	Steps   []Step
	// MayEndEarly accepts a run that fails, or stops before its last step.
	MayEndEarly bool
}

// Run is what happened in a Session.
type Run struct {
	// Output's Stdout is the client's stream-json, which holds the hooks' notices to the user.
	Output
	// Results has one entry for each step that was played.
	Results []Result
	// Requests is everything that reached the model's API.
	Requests []Request

	t *testing.T
}

// Claude plays the steps on the real client with no permission prompts.
func (s *Sandbox) Claude(steps ...Step) *Run {
	s.t.Helper()
	return s.Play(Session{Steps: steps})
}

// Play runs a session on the real client.
func (s *Sandbox) Play(session Session) *Run {
	s.t.Helper()
	api := new(model)
	main := api.addScript(session.Steps)
	cmd := s.Command("claude", append([]string{
		"-p", cmp.Or(session.Prompt, "Do the task."),
		"--permission-mode", cmp.Or(session.Mode, "bypassPermissions"),
		"--output-format", "stream-json", "--verbose",
	}, session.Flags...)...)
	cmd.Env = append(cmd.Env, "ANTHROPIC_BASE_URL="+s.Serve(api), "ANTHROPIC_API_KEY="+cmp.Or(s.Env["ANTHROPIC_API_KEY"], "none"))
	output := s.Try(cmd)

	api.mu.Lock()
	defer api.mu.Unlock()
	run := &Run{Output: output, Results: main.resultsSoFar(), Requests: api.requests, t: s.t}
	if !session.MayEndEarly && (run.Status != 0 || len(run.Results) < len(session.Steps)) {
		s.t.Fatalf("claude exited with %d after %d of %d steps\n%s%s", run.Status, len(run.Results), len(session.Steps), run.Stdout, run.Stderr)
	}
	return run
}

// WantOK checks that a step succeeded, with each of the texts in its result.
func (r *Run) WantOK(step int, texts ...string) {
	r.t.Helper()
	r.Results[step].want(r.t, fmt.Sprint("step ", step), false, texts)
}

// WantStopped checks that a step's result is an error with each of the texts in it.
func (r *Run) WantStopped(step int, texts ...string) {
	r.t.Helper()
	r.Results[step].want(r.t, fmt.Sprint("step ", step), true, texts)
}

// Subagent returns the run as a Subagent step saw it: Results are those of its own script.
func (r *Run) Subagent(step int) *Run {
	inner := *r
	inner.Results = r.Results[step].Subagent
	return &inner
}

func (r Result) want(t *testing.T, name string, isError bool, texts []string) {
	t.Helper()
	if r.IsError != isError {
		t.Errorf("%s: is_error is %v, want %v; the model got:\n%s", name, r.IsError, isError, r.Text)
		return
	}
	for _, text := range texts {
		if !strings.Contains(r.Text, text) {
			t.Errorf("%s: no %q in what the model got:\n%s", name, text, r.Text)
		}
	}
}

// Sent reports whether any request holds the text, anywhere in its body.
func (r *Run) Sent(text string) bool {
	return slices.ContainsFunc(r.Requests, func(request Request) bool { return request.holds(text) })
}

// WantNotSent checks that none of the values reached the API.
func (r *Run) WantNotSent(values ...string) {
	r.t.Helper()
	for i, request := range r.Requests {
		for _, value := range values {
			if request.holds(value) {
				r.t.Errorf("request %d of %d, to %s, holds %q", i+1, len(r.Requests), request.Path, value)
			}
		}
	}
}

// holds searches the decoded strings, so that JSON's escapes hide nothing.
func (r Request) holds(text string) bool {
	decoder := json.NewDecoder(strings.NewReader(r.Body))
	for {
		token, err := decoder.Token()
		if err != nil {
			return strings.Contains(r.Body, text)
		}
		if value, ok := token.(string); ok && strings.Contains(value, text) {
			return true
		}
	}
}
