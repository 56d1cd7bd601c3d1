//go:build e2e

package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/ov-guard/ov/e2e/harness"
)

// Each command must give the model the same result with ov as without it.
func TestCommandsBehaveTheSame(t *testing.T) {
	t.Parallel()
	var steps []harness.Step
	for _, line := range []string{
		"echo before; kill $$; echo after",
		"trap 'echo caught' USR1; kill -USR1 $$; echo after",
		"trap 'echo cleaned up $?' EXIT; exit 3",
		"true\nno-such-program",
		"echo $LINENO $SHLVL $#; trap",
		"set -u; echo $NOPE",
		"set -e; false; echo after",
		"echo out; echo err >&2; printf 'no newline'; exit 4",
		"sleep 0.1 & wait; echo waited",
		"exec sh -c 'echo replaced; exit 5'",
		"echo early; sleep 0.4; echo late; false",
		"seq 200000; false",
		"cat; echo read nothing",
		"(" + harness.Until("[ -e next ]") + "; echo still alive; echo survived >left) & true",
		// The Bash sandbox lets nothing survive.
		`touch next; [ -n "$SANDBOX_RUNTIME" ] || ` + harness.Until("[ -s left ]") + "; cat left",
		"env | grep -c 'OV_RELAYED\\|__ov'; set | grep -c '^__ov'",
		"mkdir sub && cd sub",
		"basename $PWD",
	} {
		steps = append(steps, harness.Bash(line))
	}
	for name, on := range map[string]struct {
		client, shell      string
		sandboxed, managed bool
	}{
		"pinned":                {shell: "bash"},
		"pinned and managed":    {shell: "bash", managed: true},
		"oldest":                {client: harness.OldestClient, shell: "bash"},
		"oldest with zsh":       {client: harness.OldestClient, shell: "zsh"},
		"oldest in the sandbox": {client: harness.OldestClient, shell: "bash", sandboxed: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := harness.WithClient(t, on.client)
			s.Env["SHELL"] = s.Need(on.shell)
			if on.sandboxed {
				useBashSandbox(s, nil)
			}
			if on.managed {
				s.Manage(harness.Input{"cleanupPeriodDays": 30})
			}
			without := s.Claude(steps...).Results
			s.Run("rm", "-rf", "sub", "next", "left")
			s.InstallHooks("--guards", "redact")
			for i, with := range s.Claude(steps...).Results {
				if with.Text != without[i].Text || with.IsError != without[i].IsError {
					t.Errorf("step %d gave %.300v with ov, and %.300v without", i, with, without[i])
				}
			}
		})
	}
}

func TestFailedCommandsAreRedacted(t *testing.T) {
	t.Parallel()
	harness.EachClient(t, func(t *testing.T, s *harness.Sandbox) {
		s.InstallHooks()
		url, password := s.DatabaseURL()
		plain, key := "plain words "+s.Random(4), s.PrivateKey()
		s.Write("migrate", "#!/bin/sh\necho 'cannot reach "+url+"' >&2\nexit 3\n")
		s.Write("sub/.env", "API_PASSWORD="+plain+"\n")
		s.Write("notes.txt", key+"\n")
		s.Write("slowly", "#!/bin/sh\nwhile read -r line; do echo \"$line\"; sleep 0.2; done <notes.txt\nexit 3\n")
		run := s.Play(harness.Session{
			Mode:  "default",
			Flags: []string{"--allowedTools=Bash(./migrate),Bash(./slowly),Bash(grep:*),Bash(exit:*)"},
			Steps: []harness.Step{
				harness.Bash("./migrate"),
				harness.Bash("grep -r API_ .; exit 3"),
				harness.Bash("./slowly"),
				harness.Subagent(harness.Bash("./migrate")),
				harness.Bash("touch unapproved"),
			},
		})
		for i := range 3 {
			run.WantStopped(i, "Exit code 3", redacted)
		}
		run.Subagent(3).WantStopped(0, "Exit code 3", redacted)
		run.WantStopped(4)
		run.WantNotSent(password, plain, strings.Split(key, "\n")[1])
	})
}

func TestAnUncheckedCommandIsNeverSilent(t *testing.T) {
	t.Parallel()
	s := harness.WithClient(t, harness.OldestClient)
	key := s.GitHubToken()
	s.Write("key.txt", key+"\n")
	hidden := doctorCopyOV(s, "~/hidden")
	s.Run(hidden, "hook", "install", "claude-code")
	useBashSandbox(s, harness.Input{"denyRead": []string{s.Path("~/hidden")}})
	run := s.Claude(harness.Bash("cat key.txt; exit 3"), harness.Bash("rm key.txt; ov scan ."))
	run.WantOK(0, "FAILED with exit code 3", redacted)
	run.WantOK(1, "0 findings")
	if run.WantNotSent(key); strings.Contains(run.Results[1].Text, "cannot scan") {
		t.Errorf("the scan stumbled on the sandbox's placeholders: %s", run.Results[1].Text)
	}

	s.Configure(harness.Input{"sandbox": harness.Input{}})
	run = s.Claude(harness.Then(func([]harness.Result) harness.Step {
		if err := os.Remove(hidden); err != nil {
			t.Error(err)
		}
		return harness.Bash("echo still working; exit 4")
	}))
	run.WantStopped(0, "Exit code 4", "still working", "ov is missing")
}
