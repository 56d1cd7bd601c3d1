package harness

import (
	"cmp"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ov-guard/ov/e2e/internal/toolcache"
)

// Client is a real client with one style of tools, which the model's name chooses.
type Client struct {
	// Agent is ov's id for it.
	Agent, Model string
	// driver is nil for Claude Code.
	driver driver
}

// Clients lists every client and style.
func Clients() []Client {
	return []Client{
		{Agent: "claude-code"},
		{"codex", "gpt-5.5", codex{}},
		{"codex", "gpt-5.6-sol", codex{codeMode: true}},
		{"gemini", "gemini-2.5-flash", gemini{}},
		{"copilot", "other", copilot{}},
		{"copilot", "gpt-5.5", copilot{patches: true}},
		{"opencode", "other", opencode{}},
		{"opencode", "gpt-5", opencode{patches: true}},
	}
}

// Name tells the clients and their styles apart.
func (c Client) Name() string { return strings.TrimSuffix(c.Agent+"_"+c.Model, "_") }

// driver is what differs between the clients.
type driver interface {
	start(l launch) Start
	// own returns the client's own call for one in Claude Code's words. Any other is left as it is.
	own(step Step) Step
	wire() wire
}

// launch is what one session is started with.
type launch struct {
	model, api, prompt string
	// demo is the demo server's command line.
	demo []string
}

// Start is how to run one headless session of a client, with no permission prompts.
type Start struct {
	Args, Env []string
	// Files are JSON files that the project must have, and Needs the programs that must be on PATH.
	Files map[string]any
	Needs []string
}

// Start is for any client but Claude Code. Its model is at api, and demo is the demo server's command line.
func (c Client) Start(api, prompt string, demo ...string) Start {
	return c.driver.start(launch{c.Model, api, prompt, demo})
}

// Answer replies to a request of that client. If the model is to act, next is
// given the results so far, and returns a call with its id, or no id to end the turn.
func (c Client) Answer(
	w http.ResponseWriter, r *http.Request, body []byte, next func(results map[string]string) (string, Step),
) error {
	t, err := c.driver.wire().read(body)
	if err != nil {
		return err
	}
	id, step := "", Step{}
	if t.offersTools {
		id, step = next(t.results)
	}
	return c.driver.wire().write(w, r, id, c.driver.own(step))
}

// wire is a model's API other than Messages.
type wire interface {
	// read takes a request apart.
	read(body []byte) (turn, error)
	// write answers with a call that has the id, or with no id ends the turn.
	write(w http.ResponseWriter, r *http.Request, id string, call Step) error
}

// turn is the part of a request that a script depends on.
type turn struct {
	offersTools bool
	// results are the texts of the results so far, by their calls' ids.
	results map[string]string
}

// advance is the model's next for another client than Claude Code, where a script starts no subagents.
func (s *script) advance(results map[string]string) (id string, call Step) {
	if text, ok := results[s.callID()]; ok {
		s.results = append(s.results, Result{Text: text})
	}
	if len(s.results) == len(s.steps) {
		return "", Step{}
	}
	step := &s.steps[len(s.results)]
	if step.compute != nil {
		*step = step.compute(s.resultsSoFar())
	}
	return s.callID(), *step
}

// EachAgent runs a scenario on every client and style, in parallel subtests.
func EachAgent(t *testing.T, scenario func(t *testing.T, s *Sandbox, c Client)) {
	t.Helper()
	for _, c := range Clients() {
		t.Run(c.Name(), func(t *testing.T) {
			t.Parallel()
			s, _ := NewWith(t, c.Name())
			scenario(t, s, c)
		})
	}
}

// NewWith returns a sandbox that has the named client on its PATH, with the demo server.
func NewWith(t *testing.T, name string) (*Sandbox, Client) {
	t.Helper()
	s := New(t)
	c := Clients()[slices.IndexFunc(Clients(), func(c Client) bool { return c.Name() == name })]
	s.AddClient(c)
	return s, c
}

// AddClient puts a client on the sandbox's PATH, and gives it the demo server.
func (s *Sandbox) AddClient(c Client) {
	s.t.Helper()
	if c.driver == nil {
		s.AddDemoServer()
		return
	}
	program, err := toolcache.Agent(c.Agent)
	s.must(err)
	s.must(os.Symlink(program, filepath.Join(s.Bin, c.Agent)))
	s.Write(demoCallsFile, "")
}

// PlayOn is Play on any client. Only Claude Code takes a Mode, and only its results say whether they are errors.
func (s *Sandbox) PlayOn(c Client, session Session) *Run {
	s.t.Helper()
	if c.driver == nil {
		return s.Play(session)
	}
	api := &model{client: c}
	main := api.addScript(session.Steps)
	prompt := cmp.Or(session.Prompt, "Do the task.")
	start := c.Start(s.Serve(api), prompt, filepath.Join(s.Bin, "mcpdemo"), s.Path(demoCallsFile))
	for path, value := range start.Files {
		s.WriteJSON(path, value)
	}
	for _, program := range start.Needs {
		if !s.Exists(filepath.Join(s.Bin, program)) {
			s.Need(program)
		}
	}
	cmd := s.Command(c.Agent, append(start.Args, session.Flags...)...)
	cmd.Env = append(cmd.Env, start.Env...)
	unwanted := func(word string) bool { return slices.Contains(session.Without, strings.Split(word, "=")[0]) }
	cmd.Args, cmd.Env = slices.DeleteFunc(cmd.Args, unwanted), slices.DeleteFunc(cmd.Env, unwanted)
	output := s.Try(cmd)

	api.mu.Lock()
	defer api.mu.Unlock()
	run := &Run{Output: output, Results: main.resultsSoFar(), Requests: api.requests, t: s.t}
	if !session.MayEndEarly && (run.Status != 0 || len(run.Results) < len(session.Steps)) {
		s.t.Fatalf("%s exited with %d after %d of %d steps\n%s%s",
			c.Name(), run.Status, len(run.Results), len(session.Steps), run.Stdout, run.Stderr)
	}
	return run
}

func fetchAgents() error {
	for _, c := range Clients() {
		if c.driver == nil {
			continue
		}
		if _, err := toolcache.Agent(c.Agent); err != nil {
			return err
		}
	}
	return nil
}

func (s Step) text(name string) string {
	text, _ := s.input[name].(string)
	return text
}

// server splits the name of an MCP tool.
func (s Step) server() (server, tool string, ok bool) {
	name, ok := strings.CutPrefix(s.tool, "mcp__")
	server, tool, _ = strings.Cut(name, "__")
	return server, tool, ok
}

// patch returns a Write or an Edit of whole lines as the text of apply_patch.
func (s Step) patch() string {
	signed := func(sign, name string) string {
		return sign + strings.ReplaceAll(strings.TrimSuffix(s.text(name), "\n"), "\n", "\n"+sign) + "\n"
	}
	change := "Add File: " + s.text("file_path") + "\n" + signed("+", "content")
	if s.tool == "Edit" {
		hunk := signed("-", "old_string") + signed("+", "new_string")
		change = "Update File: " + s.text("file_path") + "\n@@\n" + hunk
	}
	return "*** Begin Patch\n*** " + change + "*** End Patch\n"
}

func jsonOf(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}
