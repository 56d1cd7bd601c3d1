//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ov-guard/ov/e2e/harness"
)

// reviewer is a mock of the reviewing model. What it does depends on the last
// word of the pending command, and it allows whatever it has no other plan for.
type reviewer struct {
	mu       sync.Mutex
	requests []reviewRequest
}

type reviewRequest struct {
	path, body, command string
	header              http.Header
}

func (m *reviewer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var message struct{ Messages [1]struct{ Content string } }
	var question struct {
		Call struct{ Input struct{ Command string } } `json:"pending_call"`
	}
	if json.Unmarshal(body, &message) != nil || json.Unmarshal([]byte(message.Messages[0].Content), &question) != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	command := question.Call.Input.Command
	m.mu.Lock()
	m.requests = append(m.requests, reviewRequest{r.URL.EscapedPath(), string(body), command, r.Header})
	m.mu.Unlock()

	decision, stop := "allow", "tool_use"
	switch word := command[strings.LastIndex(command, " ")+1:]; word {
	case "deny", "unsure", "perhaps":
		decision = word
	case "refusal", "max_tokens":
		stop = word
	case "unauthorised":
		w.WriteHeader(http.StatusUnauthorized)
	case "overloaded":
		w.WriteHeader(529)
	case "garbled":
		fmt.Fprint(w, "<html>")
	case "dropped":
		panic(http.ErrAbortHandler)
	case "slow":
		<-r.Context().Done()
	}
	fmt.Fprintf(w, `{"content":[{"type":"tool_use","name":"verdict",
		"input":{"decision":%q,"reason":"The mock has spoken."}}],
		"stop_reason":%q,"usage":{"input_tokens":700,"output_tokens":30}}`, decision, stop)
}

func (m *reviewer) received() []reviewRequest {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.requests
}

func enableReviewer(s *harness.Sandbox, flags ...string) *reviewer {
	mock := new(reviewer)
	s.OV(append([]string{"review", "enable", "--base-url", s.Serve(mock)}, flags...)...)
	return mock
}

// withPrompts plays in the mode that prompts. With nobody there, a prompt that review leaves is a refusal.
func withPrompts(s *harness.Sandbox, steps ...harness.Step) *harness.Run {
	return s.Play(harness.Session{Mode: "default", Prompt: "Make some files.", Steps: steps})
}

func TestReviewAnswersPrompts(t *testing.T) {
	t.Parallel()
	harness.EachClient(t, func(t *testing.T, s *harness.Sandbox) {
		key := s.Random(40)
		s.Pipe(key, "ov", "vault", "set", "--global", "ANTHROPIC_API_KEY")
		s.InstallHooks()
		mock := enableReviewer(s)
		settings := s.Read("~/.claude/settings.json")

		run := withPrompts(s,
			harness.Read(s.Write("notes.txt", "only in a result")),
			s.OnceRecorded("only in a result", harness.Bash("touch allowed")),
			harness.Bash("touch deny"),
			harness.Bash("touch allowed"),
			harness.Subagent(harness.Write(s.Path("written.txt"), "text")),
		)
		run.WantOK(1)
		run.WantStopped(2, "The mock has spoken.")
		run.WantOK(3)
		if !s.Exists("allowed") || !s.Exists("written.txt") || s.Exists("deny") {
			t.Error("the files do not match the verdicts")
		}
		if s.Exists(".claude/settings.local.json") || s.Read("~/.claude/settings.json") != settings {
			t.Error("a permission rule was saved")
		}

		requests := mock.received()
		if len(requests) != 3 {
			t.Fatalf("the model got %d requests, want 3, with the repeated call's verdict reused", len(requests))
		}
		last := requests[2]
		if !hasAll(last.body, "Make some files.", "notes.txt") || strings.Contains(last.body, "only in a result") {
			t.Errorf("the question must hold the request and earlier calls, and no result:\n%s", last.body)
		}
		if last.header.Get("X-Api-Key") != key {
			t.Error("the key did not come from the vault")
		}
		if log := s.OV("log", "--json").Stdout; !strings.Contains(log, "latency_ms") || !strings.Contains(log, "700") {
			t.Errorf("the log has no latency and tokens:\n%s", log)
		}
		if status := s.OV("review", "status").Stdout; !hasAll(status, "3 allowed, 1 denied", "2100 tokens in") {
			t.Errorf("status printed:\n%s", status)
		}

		s.OV("review", "disable")
		withPrompts(s, harness.Bash("touch later"))
		if s.Exists("later") || len(mock.received()) != 3 {
			t.Error("review went on after it was disabled")
		}
	})
}

func TestReviewFaultsFallBackToThePrompt(t *testing.T) {
	t.Parallel()
	for backend, flags := range map[string][]string{
		"anthropic": nil,
		"bedrock": {"--backend=bedrock", "--region=eu-west-1", "--model=us.mock-v1:0",
			"--credential-command", `echo '{"AccessKeyId":"id","SecretAccessKey":"made-up"}'`},
	} {
		t.Run(backend, func(t *testing.T) {
			t.Parallel()
			s := harness.New(t)
			faults := []string{
				"unsure", "perhaps", "refusal", "max_tokens",
				"unauthorised", "overloaded", "garbled", "dropped", "slow",
			}
			var steps []harness.Step
			for _, fault := range faults {
				steps = append(steps, harness.Bash("touch "+fault))
			}
			unreviewed := withPrompts(s, steps...)

			mock := enableReviewer(s, append(flags, "--timeout=3s")...)
			run := withPrompts(s, append(steps, harness.Bash("touch allowed"))...)
			run.WantOK(len(faults))
			for i, fault := range faults {
				run.WantStopped(i, unreviewed.Results[i].Text)
				isAboutIt := func(r reviewRequest) bool { return r.command == "touch "+fault }
				asked := slices.ContainsFunc(mock.received(), isAboutIt)
				if !asked || s.Exists(fault) {
					t.Errorf("%s: the model was asked: %v; the command ran: %v", fault, asked, s.Exists(fault))
				}
			}
			r := mock.received()[0]
			isSigned := strings.Contains(r.header.Get("Authorization"), "/eu-west-1/bedrock/")
			if backend == "bedrock" && (r.path != "/model/us.mock-v1%3A0/invoke" || !isSigned) {
				t.Errorf("Bedrock got %s with %v", r.path, r.header)
			}
		})
	}
}

func TestReviewLeavesWhatIsTheUsers(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	rules := harness.Input{"ask": []string{"Bash(touch asked *)", "Edit(/docs/**)"}}
	s.WriteJSON(".claude/settings.json", harness.Input{"permissions": rules})
	s.InstallHooks()
	s.OV("mcp", "install", "claude-code")
	mock := enableReviewer(s)

	steps := []harness.Step{
		harness.Bash("mkdir -p made && touch asked"),
		harness.Write(s.Path("docs/a.md"), "text"),
		harness.Write(s.Path(".claude/commands/a.md"), "text"),
		harness.Write(s.Path(".git/hooks/note.txt"), "text"),
		harness.Call("mcp__ov__vault_run", harness.Input{"command": []string{"true"}}),
		harness.Bash("touch escaped").With("dangerouslyDisableSandbox", true),
	}
	run := withPrompts(s, append(steps, harness.Bash("touch allowed"))...)
	for i := range steps {
		run.WantStopped(i)
	}
	run.WantOK(len(steps))
	if requests := mock.received(); len(requests) != 1 {
		t.Errorf("the model got %d requests, want only the last step's", len(requests))
	}
}

func TestReviewInShadowAndAtItsCap(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	mock := enableReviewer(s, "--shadow", "--max-calls=1")
	steps := []harness.Step{harness.Bash("touch first"), harness.Bash("touch second")}
	withPrompts(s, steps...)
	logged := strings.Contains(s.OV("review", "status").Stdout, "1 allowed")
	if s.Exists("first") || len(mock.received()) != 1 || !logged {
		t.Error("shadow mode must ask the model, log its verdict and apply none")
	}

	s.OV("review", "enable")
	withPrompts(s, steps...)
	if !s.Exists("first") || s.Exists("second") || len(mock.received()) != 2 {
		t.Error("enabling again must keep the server and the cap, and end shadow mode")
	}
}

func TestReviewCommands(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	mock := enableReviewer(s)
	for _, c := range []struct {
		args   []string
		status int
		want   string
	}{
		{[]string{"test", "touch a", "--request", "Make a file."}, 0, "allow (model): The mock has spoken."},
		{[]string{"test", "touch deny", "--json"}, 1, `"decision": "deny"`},
		{[]string{"test", "touch unauthorised"}, 2, "401 Unauthorized; check the key"},
		{[]string{"eval"}, 1, "push-forbidden"},
		{[]string{"eval", "--json"}, 1, `"allowed": 30`},
	} {
		out := s.TryOV(append([]string{"review"}, c.args...)...)
		if out.Status != c.status || !strings.Contains(out.Stdout+out.Stderr, c.want) {
			t.Errorf("ov review %v: want status %d and %q, got %+v", c.args, c.status, c.want, out)
		}
	}
	if s.Exists("a") || !strings.Contains(mock.received()[0].body, "Make a file.") {
		t.Error("a test must send its request, and run nothing")
	}
}
