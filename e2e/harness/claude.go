package harness

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os/exec"
	"path/filepath"
	"runtime"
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
	// Later is what the user does after each turn, in the same process: each function returns a Prompt.
	Later []func() Input
	// Typed makes the session interactive: these lines are typed in a terminal, in place of Prompt.
	Typed []string
	// Before, if set, sees each request first, and reports whether it has answered it.
	Before func(http.ResponseWriter, *http.Request) bool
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
	prompt := cmp.Or(session.Prompt, "Do the task.")
	args := []string{"-p", prompt}
	if session.Later != nil {
		args = []string{"-p", "--input-format", "stream-json"}
	}
	cmd := s.Command("claude", slices.Concat(args, []string{
		"--permission-mode", cmp.Or(session.Mode, "bypassPermissions"), "--output-format", "stream-json", "--verbose",
	}, session.Flags)...)
	url := s.Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if session.Before == nil || !session.Before(w, r) {
			api.ServeHTTP(w, r)
		}
	}))
	apiKey := cmp.Or(s.Env["ANTHROPIC_API_KEY"], "none")
	cmd.Env = append(cmd.Env, "ANTHROPIC_BASE_URL="+url, "ANTHROPIC_API_KEY="+apiKey)
	var output Output
	switch {
	case session.Typed != nil:
		output = s.typeIn(url, session.Typed)
	case session.Later != nil:
		output = s.converse(cmd, Prompt(prompt), session.Later)
	default:
		output = s.Try(cmd)
	}

	api.mu.Lock()
	defer api.mu.Unlock()
	run := &Run{Output: output, Results: main.resultsSoFar(), Requests: api.requests, t: s.t}
	if !session.MayEndEarly && (run.Status != 0 || len(run.Results) < len(session.Steps)) {
		s.t.Fatalf("claude exited with %d after %d of %d steps\n%s%s",
			run.Status, len(run.Results), len(session.Steps), run.Stdout, run.Stderr)
	}
	return run
}

// Prompt is a message that the user types.
func Prompt(text string) Input {
	return Input{"type": "user", "message": Input{"role": "user", "content": text}}
}

// converse sends each message once the client has finished with the one before.
func (s *Sandbox) converse(cmd *exec.Cmd, first Input, later []func() Input) Output {
	s.t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stderr = &stderr
	in, err := cmd.StdinPipe()
	s.must(err)
	out, err := cmd.StdoutPipe()
	s.must(err)
	s.must(cmd.Start())
	s.must(json.NewEncoder(in).Encode(first))
	for lines := bufio.NewReader(out); err == nil; {
		var line string
		line, err = lines.ReadString('\n')
		stdout.WriteString(line)
		var message struct{ Type string }
		_ = json.Unmarshal([]byte(line), &message)
		switch {
		case message.Type != "result":
		case len(later) == 0:
			_ = in.Close()
		default:
			s.must(json.NewEncoder(in).Encode(later[0]()))
			later = later[1:]
		}
	}
	_ = cmd.Wait() // The status says enough.
	return Output{Stdout: stdout.String(), Stderr: stderr.String(), Status: cmd.ProcessState.ExitCode()}
}

// WithClient returns a sandbox with one version of the client, or for "" the pinned one.
func WithClient(t *testing.T, version string) *Sandbox {
	t.Helper()
	return newSandbox(t, cmp.Or(version, clientVersions()[0]))
}

// Configure sets keys of the user's settings, and keeps the others.
func (s *Sandbox) Configure(keys Input) {
	s.t.Helper()
	s.merge("~/.claude/settings.json", keys)
}

func (s *Sandbox) merge(file string, keys Input) {
	s.t.Helper()
	settings := Input{}
	if s.Exists(file) {
		s.must(json.Unmarshal([]byte(s.Read(file)), &settings))
	}
	maps.Copy(settings, keys)
	s.WriteJSON(file, settings)
}

// Recorded reports whether one of the client's transcripts has the text.
func (s *Sandbox) Recorded(text string) bool {
	const transcripts = "~/.claude/projects"
	return s.Exists(transcripts) && len(s.FilesHolding(transcripts, text)) > 0
}

// OnceRecorded holds a step back until a transcript has the text.
// The client writes it a moment late, and a scripted model is quicker than that.
func (s *Sandbox) OnceRecorded(text string, step Step) Step {
	return Then(func([]Result) Step {
		s.Await(text+" in a transcript", func() bool { return s.Recorded(text) })
		return step
	})
}

// Manage gives later commands an administrator's settings, in an /etc of their own.
func (s *Sandbox) Manage(settings Input) {
	s.t.Helper()
	if runtime.GOOS != "linux" {
		s.t.Skip("managed settings can be faked only on Linux")
	}
	file := s.WriteJSON(filepath.Join(s.root, "managed", "managed-settings.json"), settings)
	s.launcher = []string{
		s.Need("bwrap"), "--dev-bind", "/", "/", "--tmpfs", "/etc", "--ro-bind", "/etc/passwd", "/etc/passwd",
		"--ro-bind", filepath.Dir(file), "/etc/claude-code",
	}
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
