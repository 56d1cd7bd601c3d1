package review_test

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/ov-guard/ov/ov/internal/agents"
	"github.com/ov-guard/ov/ov/internal/review"
	"github.com/ov-guard/ov/ov/internal/review/model"
	"github.com/ov-guard/ov/runtime/hook"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

type object = map[string]any

// fixture is a user who has enabled review against a mock, which allows everything until told otherwise.
type fixture struct {
	t        *testing.T
	home     dirs.Home
	project  string
	settings review.Settings
	options  hookcmd.Options
	// envelope holds the hook's input, but for the call.
	envelope object

	mu      sync.Mutex
	respond func(w http.ResponseWriter, r *http.Request, body string)
	bodies  []string
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	inherited := []string{
		"CLAUDE_CONFIG_DIR",
		"CLAUDE_PROJECT_DIR",
		"DBUS_SESSION_BUS_ADDRESS",
		"XDG_RUNTIME_DIR",
		model.Compatible.KeyName(),
	}
	for _, name := range inherited {
		t.Setenv(name, "")
	}
	home := t.TempDir()
	f := &fixture{
		t:        t,
		home:     dirs.Home(home),
		project:  filepath.Join(home, "project"),
		settings: review.Defaults(),
		options:  hookcmd.Defaults(),
	}
	f.write(".git/HEAD", "")
	f.envelope = object{
		"hook_event_name": "PermissionRequest",
		"session_id":      "one",
		"cwd":             f.project,
		"transcript_path": f.write("../transcript.jsonl", ""),
	}
	f.request("Fix the bug.")
	f.reply(message("tool_use", call("allow", "Routine.")))

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		f.mu.Lock()
		f.bodies = append(f.bodies, string(body))
		respond := f.respond
		f.mu.Unlock()
		respond(w, r, string(body))
	}))
	t.Cleanup(server.Close)
	f.configure(func(s *review.Settings) {
		s.Enabled, s.Config = true, model.Config{Backend: model.Compatible, Model: "mock", BaseURL: server.URL}
	})
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) configure(change func(*review.Settings)) {
	change(&f.settings)
	f.must(f.settings.Save(f.home))
}

// write makes a file at a path relative to the project.
func (f *fixture) write(path, content string) string {
	path = filepath.Join(f.project, path)
	f.must(os.MkdirAll(filepath.Dir(path), 0o700))
	f.must(os.WriteFile(path, []byte(content), 0o600))
	return path
}

func marshal(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// record adds a line to the transcript.
func (f *fixture) record(line object) {
	before, err := os.ReadFile(filepath.Join(string(f.home), "transcript.jsonl"))
	f.must(err)
	f.write("../transcript.jsonl", string(before)+marshal(line)+"\n")
}

func (f *fixture) request(text string) {
	f.record(object{"type": "user", "promptSource": "typed", "message": object{"content": text}})
}

func (f *fixture) earlierCall(tool string, input object, result string) {
	f.record(object{
		"type": "assistant",
		"message": object{
			"content": []object{
				{"type": "text", "text": "agent's prose"},
				{"type": "tool_use", "name": tool, "input": input},
			},
		},
	})
	f.record(object{
		"type":    "user",
		"message": object{"content": []object{{"type": "tool_result", "tool_use_id": "1", "content": result}}},
	})
}

func call(decision, reason string) object {
	return object{"type": "tool_use", "name": "verdict", "input": object{"decision": decision, "reason": reason}}
}

func message(stop string, content ...object) string {
	return marshal(object{
		"content":     content,
		"stop_reason": stop,
		"usage":       object{"input_tokens": 700, "output_tokens": 30},
	})
}

func (f *fixture) reply(body string) {
	f.handle(func(w http.ResponseWriter, _ *http.Request, _ string) { fmt.Fprint(w, body) })
}

func (f *fixture) handle(respond func(http.ResponseWriter, *http.Request, string)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.respond = respond
}

// sent returns the bodies that the mock has had since the last time.
func (f *fixture) sent() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	bodies := f.bodies
	f.bodies = nil
	return bodies
}

// answer is the hook's verdict, with what it prints.
type answer struct {
	verdict.Verdict
	printed string
}

func (f *fixture) prompt(tool string, input object) answer {
	fields := maps.Clone(f.envelope)
	fields["tool_name"], fields["tool_input"] = tool, input
	command := hookcmd.Command{Phase: event.Permission, Options: f.options}
	at := event.Place{Home: f.home, Environ: os.Environ(), Launch: os.Getenv("CLAUDE_PROJECT_DIR")}
	call, err := agents.Adapter(agent.ClaudeCode.ID).Decode(command, []byte(marshal(fields)), at)
	f.must(err)
	given := review.Answer(hook.Request{Call: call, Options: f.options})
	verdicts, a := given.Verdicts, answer{printed: string(given.Reply.Stdout)}
	if len(verdicts) > 0 {
		a.Verdict = verdicts[0]
	}
	return a
}

func (f *fixture) bash(command string) answer { return f.prompt("Bash", object{"command": command}) }

func (a answer) allows() bool { return strings.Contains(a.printed, `"behavior":"allow"`) }
