//go:build e2e

package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/ov-guard/ov/e2e/harness"
)

const redacted = "[REDACTED by ov: "

func TestResultsAreRedacted(t *testing.T) {
	t.Parallel()
	harness.EachClient(t, func(t *testing.T, s *harness.Sandbox) {
		s.InstallHooks()
		s.AddDemoServer()
		token, key, plain, variable := s.GitHubToken(), s.PrivateKey(), "plain words "+s.Random(4), "tabby "+s.Random(4)
		keyLine := strings.Split(key, "\n")[1]
		config := s.Write("config.txt", "first\nuse "+token+"\nlast\n")
		notes := s.Write("notes.txt", "before\n"+key+"\nafter\n")
		notebook := s.WriteJSON("n.ipynb", notebookOf("x = '"+token+"'"))
		s.Write(".env", "GREETING="+plain+"\n")
		s.Write("report", "#!/bin/sh\nenv\n")
		s.Env["DB_PASSWORD"] = variable

		steps := []harness.Step{
			harness.Read(config),
			harness.Read(notes),
			harness.Read(notes).With("offset", 3).With("limit", 1),
			harness.Read(notebook),
			harness.Call("Grep", harness.Input{"pattern": "use ", "output_mode": "content"}),
			harness.Call("Grep", harness.Input{"pattern": "GREETING", "output_mode": "content"}),
			harness.Bash("grep -r GREETING ."),
			harness.Bash("cat config.txt >&2"),
			harness.Bash("cat config.txt; seq 20000"),
			harness.Bash("./report"),
			harness.Call("mcp__demo__show", harness.Input{"path": config}),
			harness.Call("mcp__demo__show", harness.Input{"path": config, "as": "structured"}),
			harness.Call("ReadMcpResourceTool", harness.Input{"server": "demo", "uri": "file://" + config}),
			harness.Subagent(harness.Bash("cat config.txt")),
		}
		run := s.Play(harness.Session{Flags: []string{"--allowedTools=Grep,Glob"}, Steps: steps})
		for i := range steps {
			run.WantOK(i, redacted)
		}
		run.WantOK(0, "3\tlast")
		run.WantNotSent(token, keyLine, plain, variable)
		if !run.Sent("stands where ov hid a credential") {
			t.Error("the model was not told what the marker means")
		}
	})
}

func TestOutputThatComesLaterIsRedacted(t *testing.T) {
	t.Parallel()
	harness.EachClient(t, func(t *testing.T, s *harness.Sandbox) {
		s.InstallHooks()
		token, plain := s.GitHubToken(), "plain words "+s.Random(4)
		s.Write("config.txt", "use "+token+"\n")
		s.Write("sub/.env", "GREETING="+plain+"\n")
		const show = "grep -r GREETING sub; sleep 1; cat config.txt"
		readSaved := func(step int) harness.Step {
			return harness.Then(func(earlier []harness.Result) harness.Step {
				return harness.Read(regexp.MustCompile(`/\S+\.(output|txt)`).FindString(earlier[step].Text))
			})
		}
		run := s.Claude(
			harness.Bash(show).With("run_in_background", true),
			// Only the newer client has this tool.
			harness.Call("Monitor", harness.Input{"description": "Watch", "timeout_ms": 10_000, "command": show}),
			harness.Bash("seq 10000; grep -r GREETING sub"),
			s.OnceRecorded("<status>completed", harness.Bash("true")),
			readSaved(0),
			readSaved(2),
		)
		run.WantOK(4, "GREETING="+redacted)
		wantReadRedacted(s, run, 5, true)
		run.WantNotSent(token, plain)
	})
}

func TestRedactedFileSurvivesEditing(t *testing.T) {
	t.Parallel()
	harness.EachClient(t, func(t *testing.T, s *harness.Sandbox) {
		s.InstallHooks()
		token := s.GitHubToken()
		config, unread := s.Write("config.txt", "first\n"+token+"\n"), s.Write("unread.txt", "first\n"+token+"\n")
		run := s.Claude(
			harness.Read(config),
			harness.Write(config, "changed\n"+redacted+"github-token]\n"),
			harness.Edit(config, "first", "changed"),
			// A newer client shows the lines around an edit of a file that was never read.
			harness.Edit(unread, "first", "changed"),
		)
		run.WantStopped(1, "read the file again")
		run.WantOK(2)
		run.WantOK(3)
		run.WantNotSent(token)
		if want := "changed\n" + token + "\n"; s.Read(config) != want || s.Read(unread) != want {
			t.Error("the real value did not survive")
		}
	})
}

// wantReadRedacted accepts the refusal of a large Read only where no module redacts what is counted.
func wantReadRedacted(s *harness.Sandbox, run *harness.Run, step int, isLarge bool) {
	if isLarge && s.Version == harness.OldestClient {
		run.WantStopped(step, "in pieces")
	} else {
		run.WantOK(step, redacted)
	}
}

func TestLargeReadsStayOffTheCountingEndpoint(t *testing.T) {
	t.Parallel()
	harness.EachClient(t, func(t *testing.T, s *harness.Sandbox) {
		s.InstallHooks()
		token := s.GitHubToken()
		file := func(name string, size int) string {
			return s.Write(name, token+"\n"+strings.Repeat("a line of thirty characters..\n", size/30))
		}
		large := file("large.log", 80_000)
		run := s.Claude(
			harness.Read(large),
			harness.Read(large).With("offset", 1).With("limit", 790),
			harness.Read(file("small.log", 23_900)),
			harness.Read(file("large.json", 14_000)),
			harness.Read(file("small.json", 11_900)),
			harness.Read(s.WriteJSON("n.ipynb", notebookOf(s.Read(large)))).With("offset", 1).With("limit", 1),
		)
		for i, isLarge := range []bool{true, false, false, true, false, true} {
			wantReadRedacted(s, run, i, isLarge)
		}
		run.WantNotSent(token)
	})
}

func TestUncheckedResultsAreWithheld(t *testing.T) {
	t.Parallel()
	harness.EachClient(t, func(t *testing.T, s *harness.Sandbox) {
		s.AddDemoServer()
		// A wrong argument makes every check fail, so each tool's replacement is put to the client.
		s.WriteJSON(".claude/settings.json", commandHook("PostToolUse", "ov hook claude-code post-tool-use --wrong"))
		private := "private" + s.Random(12)
		file := s.Write("a.txt", "first\n"+private+"\n")
		s.Write("names/"+private, "")
		steps := []harness.Step{
			harness.Read(file),
			harness.Bash("cat a.txt"),
			harness.Call("Grep", harness.Input{"pattern": "private", "output_mode": "content"}),
			harness.Call("Glob", harness.Input{"pattern": "names/*"}),
			harness.Call("mcp__demo__show", harness.Input{"path": file}),
			harness.Call("ReadMcpResourceTool", harness.Input{"server": "demo", "uri": "file://" + file}),
			harness.Subagent(harness.Bash("true")),
		}
		edit := harness.Edit(file, "first", "changed")
		run := s.Play(harness.Session{Flags: []string{"--allowedTools=Grep,Glob"}, Steps: append(steps, edit)})
		for i := range steps {
			run.WantOK(i, "Result withheld", "invalid_arguments")
		}
		run.WantNotSent(private)
	})
}

func TestPromptsWithCredentialsAreHeldBack(t *testing.T) {
	t.Parallel()
	harness.EachClient(t, func(t *testing.T, s *harness.Sandbox) {
		s.InstallHooks()
		token, plain := s.GitHubToken(), "plain words "+s.Random(4)
		s.Write(".env", "DB_PASSWORD="+plain+"\n")
		s.Write("config.txt", "use "+token+"\n")
		for _, prompt := range []string{
			"What is in @.env?", "Read @config.txt", "看 @config.txt。请看", "Deploy with " + token,
		} {
			run := s.Play(harness.Session{Prompt: prompt, MayEndEarly: true})
			if run.WantNotSent(token, plain); !strings.Contains(run.Stdout, "ov vault set") {
				t.Errorf("the user was not told how to go on: %s", run.Stdout)
			}
			if strings.Contains(run.Stdout, token) {
				t.Error("the prompt was echoed with its credential")
			}
		}
		s.OV("allow")
		if run := s.Play(harness.Session{Prompt: "Read @config.txt"}); !run.Sent(token) {
			t.Error("an allowed value was still held back")
		}
	})
}
