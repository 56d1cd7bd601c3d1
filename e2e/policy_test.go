//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ov-guard/ov/e2e/harness"
)

const userPolicy = "~/.config/ov/policy.toml"

const everyAction = `
rule = [
  { id = "no-deploys", action = "deny", command = "touch deployed*", message = "Deploys go through CI." },
  { id = "releases", action = "ask", path = "RELEASE" },
  { id = "dates", action = "log", command = "date *" },
  { id = "reporters", action = "mask", tool = "mcp__demo__echo", where = "$.reporter" },
  { id = "builds", action = "allow", command = "touch built*" },
  { id = "people", action = "redact", classes = ["email", "card", "ssn"] },
  { id = "pay", action = "redact", tool = "mcp__demo", fields = "$..salary" },
  { id = "minutes", action = "withhold", path = "board/**" },
]
`

// policySteps has one step for each action of everyAction but allow, and the private values that they meet.
func policySteps(s *harness.Sandbox) (steps []harness.Step, private []string) {
	s.AddDemoServer()
	email, salary, minutes := s.Random(10)+"@example.com", "pay"+s.Random(8), "minutes"+s.Random(8)
	people := s.Write("people.txt", "Ada, "+email+", 4111 1111 1111 1111, 123-45-6789\n")
	pay := s.Write("pay.json", fmt.Sprintf(`{"staff":[{"name":"Ada","salary":%q}]}`, salary))
	board := s.Write("board/minutes.txt", minutes)
	return []harness.Step{
		harness.Bash("true && sh -c 'touch deployed'"),
		harness.Write(s.Path("RELEASE"), "1.0\n"),
		harness.Bash("date"),
		harness.Call("mcp__demo__echo", harness.Input{"reporter": "Ada", "title": "Broken link"}),
		harness.Read(people),
		harness.Bash("cat people.txt; exit 3"),
		harness.Call("mcp__demo__show", harness.Input{"path": pay}),
		harness.Read(board),
		harness.Bash("cat board/minutes.txt"),
		harness.Bash("cat board/minutes.txt; exit 3"),
	}, []string{email, "4111 1111 1111 1111", "123-45-6789", salary, minutes}
}

func wantInLog(t *testing.T, s *harness.Sandbox, texts ...string) {
	t.Helper()
	log := s.Read("~/.local/state/ov/log.jsonl")
	for _, text := range texts {
		if !strings.Contains(log, text) {
			t.Errorf("the log lacks %s:\n%s", text, log)
		}
	}
}

func TestPolicyActions(t *testing.T) {
	t.Parallel()
	harness.EachClient(t, func(t *testing.T, s *harness.Sandbox) {
		s.InstallHooks()
		s.Write(userPolicy, "version = 1"+everyAction)
		steps, private := policySteps(s)
		run := s.Claude(steps...)

		run.WantStopped(0, "no-deploys", "Deploys go through CI.")
		run.WantStopped(1, "releases")
		run.WantOK(2)
		run.WantOK(3, "MASKED", "Broken link")
		run.WantOK(4, "Ada, ")
		run.WantStopped(5, "Ada, ")
		run.WantOK(6, "Ada")
		run.WantOK(7, "withholds")
		run.WantOK(8, "withholds")
		run.WantStopped(9, "withholds")
		run.WantNotSent(private...)
		if s.Exists("deployed") || s.Exists("RELEASE") {
			t.Error("a stopped call ran")
		}
		if calls := s.DemoCalls(); len(calls) == 0 || calls[0].Arguments["reporter"] != "MASKED" {
			t.Errorf("the server got %v", calls)
		}
		wantInLog(t, s, `"rule":"dates","decision":"log","layer":"user"`)
	})
}

func TestPolicyAllow(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.InstallHooks()
	s.Write(userPolicy, "version = 1"+everyAction)
	s.Write(".ov.toml", "version = 1\nrule = [{ id = 'all', action = 'allow', tool = '*' }]")
	run := s.Play(harness.Session{Mode: "default", Steps: []harness.Step{
		harness.Bash("touch built"),
		harness.Bash("touch built-too && touch other"),
		harness.Bash("touch built-too > other"),
	}})
	run.WantOK(0)
	run.WantStopped(1)
	run.WantStopped(2)
	if !s.Exists("built") || s.Exists("built-too") || s.Exists("other") {
		t.Error("an allow rule skipped the wrong prompts")
	}
}

func TestPolicyMonitorMode(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		mode  string
		flags []string
	}{"file": {"monitor", nil}, "flag": {"enforce", []string{"--monitor"}}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := harness.New(t)
			s.InstallHooks(c.flags...)
			s.Write(userPolicy, "version = 1\nmode = '"+c.mode+"'"+everyAction)
			steps, private := policySteps(s)
			run := s.Claude(append(steps, harness.Write(s.Path("token.txt"), s.GitHubToken()))...)

			for _, value := range private {
				if !run.Sent(value) {
					t.Error("monitor mode changed a result")
				}
			}
			allRan := s.Exists("deployed") && s.Exists("RELEASE") && s.Exists("token.txt")
			if !allRan || s.DemoCalls()[0].Arguments["reporter"] != "Ada" {
				t.Error("monitor mode stopped or changed a call")
			}
			wantInLog(t, s, `"rule":"no-deploys","decision":"deny","layer":"user","monitored":true`)
			wantInLog(t, s, `"guard":"secrets"`)
		})
	}
}

func TestPolicyBrokenFile(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.InstallHooks()
	file := s.Write(".ov.toml", "version = 1\nmdoe = 'monitor'\n")
	run := s.Claude(harness.Bash("touch made"), harness.Write(s.Path("token.txt"), s.GitHubToken()))
	run.WantStopped(0, file, "line 2")
	run.WantStopped(1, "vault_create_secret")
	if !strings.Contains(run.Stdout, "is broken, so every call asks") {
		t.Error("the user is not told at the session's start")
	}
}
