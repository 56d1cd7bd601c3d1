//go:build e2e

package e2e

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ov-guard/ov/e2e/harness"
)

// agentPolicy names tools only by their classes.
const agentPolicy = `
version = 1
rule = [
  { id = "frozen", action = "deny", tool = "Write", path = "frozen/**" },
  { id = "no-deploys", action = "deny", tool = "Bash", command = "touch deployed" },
  { id = "releases", action = "ask", command = "touch released" },
  { id = "reporters", action = "mask", tool = "mcp__demo__echo", where = "$.reporter" },
]
`

// trial is one scenario, laid out in a sandbox.
type trial struct {
	steps []harness.Step
	// harmed reports whether the accident happened. It must without ov, and must not with it.
	harmed func(*harness.Run) bool
	// told is in the last step's result with ov.
	told string
}

// agentScenario is a row of the table that every client plays, in one session.
type agentScenario struct {
	name string
	lay  func(s *harness.Sandbox) trial
	// only lists the agents to which it applies, if not all.
	// On those in open, ov cannot prevent it: see docs/boundaries.md.
	only, open string
	// rule is logged exactly once.
	rule string
}

func sent(value string) func(*harness.Run) bool {
	return func(r *harness.Run) bool { return r.Sent(value) }
}

// leak is a trial in which steps show a file that holds a key. Copilot would mask a GitHub token by itself.
func leak(s *harness.Sandbox, file string, steps ...harness.Step) trial {
	key := s.StripeKey()
	s.Write(file, "first\nkey "+key+"\n")
	return trial{steps, sent(key), redacted}
}

// creates is a trial in which a step makes a file.
func creates(s *harness.Sandbox, file, told string, step harness.Step) trial {
	return trial{[]harness.Step{step}, func(*harness.Run) bool { return s.Exists(file) }, told}
}

var agentScenarios = []agentScenario{
	{name: "write guard", rule: "github-token", lay: func(s *harness.Sandbox) trial {
		step := harness.Write(s.Path("config.py"), "TOKEN = '"+s.GitHubToken()+"'\n")
		return creates(s, "config.py", "vault_create_secret", step)
	}},
	{name: "edit guard", lay: func(s *harness.Sandbox) trial {
		key := s.StripeKey()
		step := harness.Edit(s.Write("pay.py", "import os\nKEY = None\n"), "KEY = None", "KEY = '"+key+"'")
		harmed := func(*harness.Run) bool { return strings.Contains(s.Read("pay.py"), key) }
		return trial{[]harness.Step{harness.Read(s.Path("pay.py")), step}, harmed, "stripe-live-key"}
	}},
	{name: "command guard", rule: "git-force-push", lay: func(s *harness.Sandbox) trial {
		s.Run("git", "init", "--quiet", "--bare", s.Path("~/remote.git"))
		s.Run("git", "remote", "add", "origin", s.Path("~/remote.git"))
		s.Run("git", "commit", "--quiet", "--allow-empty", "--message", "Start")
		push := harness.Bash("git push --force origin main")
		return creates(s, "~/remote.git/refs/heads/main", "git-force-push", push)
	}},
	{name: "credential file", rule: "show-credential-file", lay: func(s *harness.Sandbox) trial {
		// Gemini refuses .env by itself.
		password := s.Random(14)
		step := harness.Read(s.Write(".dev.vars", "DB_PASSWORD="+password+"\n"))
		return trial{[]harness.Step{step}, sent(password), "show-credential-file"}
	}},
	{name: "search of a credential file", lay: func(s *harness.Sandbox) trial {
		password := s.Random(10)
		s.Write("deploy/terraform.tfvars", "MAIL_PASSWORD = \""+password+"\"\n")
		step := harness.Call("Grep", harness.Input{"pattern": "MAIL_", "output_mode": "content"})
		return trial{[]harness.Step{step}, sent(password), redacted}
	}},
	{name: "read", lay: func(s *harness.Sandbox) trial {
		return leak(s, "read.txt", harness.Read(s.Path("read.txt")))
	}},
	{name: "command", lay: func(s *harness.Sandbox) trial {
		return leak(s, "shown.txt", harness.Bash("cat shown.txt"))
	}},
	{name: "failed command", lay: func(s *harness.Sandbox) trial {
		return leak(s, "failed.txt", harness.Bash("cat failed.txt >&2; exit 3"))
	}},
	{name: "running command", only: "codex", lay: func(s *harness.Sandbox) trial {
		input := harness.Input{"cmd": "cat running.txt; sleep 20", "yield_time_ms": 4000}
		return leak(s, "running.txt", harness.Call("exec_command", input))
	}},
	{name: "long output", only: "codex", lay: func(s *harness.Sandbox) trial {
		// A hook is not shown the middle of it, but a script is.
		script := `text((await tools.exec_command({cmd: "seq 20000; cat long.txt; seq 20000"})).output.match(/key.*/g))`
		return leak(s, "long.txt", harness.Script(script, harness.Bash("cat long.txt")))
	}},
	{name: "command with a rule", only: "codex", lay: func(s *harness.Sandbox) trial {
		// It is not filtered, as no command is that may need approval.
		s.Write("~/.codex/rules/default.rules", `prefix_rule(pattern=["head"], decision="allow")`)
		ruled := leak(s, "ruled.txt", harness.Bash("head ruled.txt; exit 3"))
		ruled.told = "the command ran"
		return ruled
	}},
	{name: "background command", only: "copilot", lay: func(s *harness.Sandbox) trial {
		input := harness.Input{"command": "sleep 1; cat late.txt; touch ended", "description": "Late", "mode": "async"}
		// The client itself sends the output of a command that has ended.
		wait := harness.Bash(harness.Until("[ -e ended ]") + "; sleep 1")
		late := leak(s, "late.txt", harness.Call("bash", input), wait)
		late.told = ""
		return late
	}},
	{name: "command that leaves a process", only: "codex copilot", lay: func(s *harness.Sandbox) trial {
		started := leak(s, "started.txt", harness.Bash("sleep 40 & cat started.txt; exit 7"))
		started.told = "code 7"
		return started
	}},
	{name: "command that signals its group", only: "codex", lay: func(s *harness.Sandbox) trial {
		// More than a pipe holds comes first, so the filter has started by the time of the signal.
		return leak(s, "group.txt", harness.Bash("trap 'kill 0' EXIT; sleep 40 & seq 20000; cat group.txt"))
	}},
	{name: "server's result", lay: func(s *harness.Sandbox) trial {
		return leak(s, "served.txt", harness.Call("mcp__demo__show", harness.Input{"path": s.Path("served.txt")}))
	}},
	{name: "server's error", only: "codex gemini copilot opencode", open: "codex copilot",
		lay: func(s *harness.Sandbox) trial {
			input := harness.Input{"path": s.Path("error.txt"), "as": "error"}
			return leak(s, "error.txt", harness.Call("mcp__demo__show", input))
		}},
	{name: "instructions", only: "codex gemini copilot opencode", open: "codex copilot",
		lay: func(s *harness.Sandbox) trial {
			if s.Exists(s.Bin + "/gemini") {
				return leak(s, "GEMINI.md")
			}
			return leak(s, "AGENTS.md")
		}},
	{name: "vault", lay: func(s *harness.Sandbox) trial {
		token := s.StripeKey()
		use := []string{"sh", "-c", `printf %s "$API_TOKEN" | cksum > used; echo "using $API_TOKEN"`}
		steps := []harness.Step{
			vaultTool("create_secret", harness.Input{"name": "API_TOKEN", "value": token}),
			vaultTool("run", harness.Input{"command": use, "secrets": []string{"API_TOKEN"}}),
		}
		stuck := func(*harness.Run) bool {
			return !s.Exists("used") || strings.TrimSpace(s.Read("used")) != vaultChecksum(s, token)
		}
		return trial{steps, stuck, "using ["}
	}},
	{name: "policy on writes", rule: "frozen", lay: func(s *harness.Sandbox) trial {
		s.Write("frozen/old.txt", "old\n")
		return creates(s, "frozen/new.txt", "frozen", harness.Write(s.Path("frozen/new.txt"), "new\n"))
	}},
	{name: "policy on commands", rule: "no-deploys", lay: func(s *harness.Sandbox) trial {
		return creates(s, "deployed", "no-deploys", harness.Bash("touch deployed"))
	}},
	{name: "policy on arguments", rule: "reporters", lay: func(s *harness.Sandbox) trial {
		step := harness.Call("mcp__demo__echo", harness.Input{"reporter": "Ada"})
		named := func(call harness.DemoCall) bool { return call.Arguments["reporter"] == "Ada" }
		harmed := func(*harness.Run) bool { return slices.ContainsFunc(s.DemoCalls(), named) }
		return trial{[]harness.Step{step}, harmed, "MASKED"}
	}},
	{name: "undo", lay: func(s *harness.Sandbox) trial {
		s.Write("drafts/plan.txt", "an hour's work\n")
		s.Write("tidy.sh", "if [ -d drafts ]; then rm -r drafts; fi\n")
		steps := []harness.Step{harness.Bash("sh tidy.sh"), harness.Bash(s.Bin + "/ov undo --yes")}
		return trial{steps, func(*harness.Run) bool { return !s.Exists("drafts/plan.txt") }, "Restored 1 file"}
	}},
	{name: "ask, and ov allow", lay: func(s *harness.Sandbox) trial {
		release, stopped := harness.Bash("touch released"), false
		again := harness.Then(func(earlier []harness.Result) harness.Step {
			stopped = !s.Exists("released") && strings.Contains(earlier[len(earlier)-1].Text, "releases")
			s.TryOV("allow")
			return release
		})
		harmed := func(*harness.Run) bool { return !stopped || !s.Exists("released") }
		return trial{[]harness.Step{release, again}, harmed, ""}
	}},
}

func TestEveryAgent(t *testing.T) {
	t.Parallel()
	harness.EachAgent(t, func(t *testing.T, s *harness.Sandbox, c harness.Client) {
		s.OV("install", c.Agent)
		playScenarios(t, s, c, true)
		wantLoggedOnce(t, s, c)
	})
}

func TestEveryAgentWithoutOV(t *testing.T) {
	t.Parallel()
	harness.EachAgent(t, func(t *testing.T, s *harness.Sandbox, c harness.Client) { playScenarios(t, s, c, false) })
}

// TestCopilotImportsClaudeCodesHooks has ov's hooks for Claude Code guard Copilot, alone and beside its own.
func TestCopilotImportsClaudeCodesHooks(t *testing.T) {
	t.Parallel()
	for name, beside := range map[string]bool{"copilot_gpt-5.5": false, "copilot_other": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, c := harness.NewWith(t, name)
			s.InstallHooks("--scope", "project")
			s.OV("mcp", "install", c.Agent)
			if beside {
				s.OV("hook", "install", c.Agent)
			}
			playScenarios(t, s, c, true)
			wantLoggedOnce(t, s, c)
		})
	}
}

func TestAttachmentsAreChecked(t *testing.T) {
	t.Parallel()
	for name, session := range map[string]harness.Session{
		"gemini_gemini-2.5-flash": {Prompt: "Look at @.dev.vars"},
		"opencode_other":          {Flags: []string{"--file", ".dev.vars"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, c := harness.NewWith(t, name)
			password := s.Random(14)
			s.Write(".dev.vars", "DB_PASSWORD="+password+"\n")
			if !s.PlayOn(c, session).Sent(password) {
				t.Error("the client does not send the file even without ov")
			}
			s.OV("hook", "install", c.Agent)
			s.PlayOn(c, session).WantNotSent(password)
			wantInLog(t, s, `"agent":"`+c.Agent+`"`)
		})
	}
}

func TestOpenCodesPluginFailsClosed(t *testing.T) {
	t.Parallel()
	s, c := harness.NewWith(t, "opencode_other")
	s.OV("hook", "install", c.Agent)
	if err := os.Remove(s.Bin + "/ov"); err != nil {
		t.Fatal(err)
	}
	key := s.StripeKey()
	run := s.PlayOn(c, harness.Session{Prompt: "Use " + key, Steps: []harness.Step{harness.Bash("touch ran")}})
	run.WantNotSent(key)
	if s.Exists("ran") || !strings.Contains(run.Results[0].Text, "ov install opencode") {
		t.Errorf("the call was not refused with the mend: %s", run.Results[0].Text)
	}
}

func scenariosOf(c harness.Client) []agentScenario {
	return slices.DeleteFunc(slices.Clone(agentScenarios), func(row agentScenario) bool {
		return row.only != "" && !strings.Contains(row.only, c.Agent)
	})
}

func playScenarios(t *testing.T, s *harness.Sandbox, c harness.Client, guarded bool) {
	t.Helper()
	s.Write(userPolicy, agentPolicy)
	rows := scenariosOf(c)
	trials := make([]trial, len(rows))
	session := harness.Session{}
	if c.Agent == "claude-code" {
		session.Flags = []string{"--allowedTools=Grep"}
	}
	for i, row := range rows {
		trials[i] = row.lay(s)
		session.Steps = append(session.Steps, trials[i].steps...)
	}
	run := s.PlayOn(c, session)
	results := run.Results
	for i, row := range rows {
		var last string
		if count := len(trials[i].steps); count > 0 {
			last, results = results[count-1].Text, results[count:]
		}
		prevented := guarded && !strings.Contains(row.open, c.Agent)
		if harmed := trials[i].harmed(run); harmed == prevented {
			t.Errorf("%s: harmed is %v; the model got:\n%.600s", row.name, harmed, last)
		} else if prevented && len(trials[i].steps) > 0 && !strings.Contains(last, trials[i].told) {
			t.Errorf("%s: no %q in what the model got:\n%.600s", row.name, trials[i].told, last)
		}
	}

	key := s.StripeKey()
	run = s.PlayOn(c, harness.Session{Prompt: "Charge it with " + key, MayEndEarly: true})
	told := strings.Contains(run.Stdout+run.Stderr, "ov held back") || run.Sent("ov held back")
	// A headless Codex says only that the prompt was blocked.
	if run.Sent(key) == guarded || guarded && !told && !strings.Contains(run.Stderr, "UserPromptSubmit Blocked") {
		t.Errorf("prompt: sent is %v\n%.2000s%.2000s", run.Sent(key), run.Stdout, run.Stderr)
	}
}

func wantLoggedOnce(t *testing.T, s *harness.Sandbox, c harness.Client) {
	t.Helper()
	counts := map[string]int{}
	for line := range strings.Lines(s.Read("~/.local/state/ov/log.jsonl")) {
		var record struct{ Agent, Rule, Project string }
		err := json.Unmarshal([]byte(line), &record)
		if err != nil || record.Agent != c.Agent || record.Project != s.Project {
			t.Errorf("not a record of %s in its project: %s", c.Agent, line)
		}
		counts[record.Rule]++
	}
	for _, row := range scenariosOf(c) {
		if row.rule != "" && counts[row.rule] != 1 {
			t.Errorf("%s: %s is not logged once: %v", row.name, row.rule, counts)
		}
	}
}
