//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/ov-guard/ov/e2e/harness"
)

func TestHardUseKillNine(t *testing.T) {
	t.Parallel()
	u := newHardUser(t, harness.New(t))
	ov := u.runner("ov")

	killedDuring(t, func(round int) *exec.Cmd { return u.Command("ov", installArgs(round)...) }, func(int, bool) {
		if err := u.checkSettings(); err != nil {
			t.Fatal(err)
		}
	})
	killedDuring(t, func(int) *exec.Cmd {
		u.OV(u.signArgs()...)
		return u.Command("ov", "policy", "sync")
	}, func(int, bool) { u.checkEveryCall(ov, true) })
	u.OV("policy", "sync")

	var finishedCalls []string
	killedDuring(t, func(round int) *exec.Cmd {
		event, envelope := u.calls()[1].envelope(u.Project, fmt.Sprint(round))
		cmd := u.Command("ov", "hook", "claude-code", event)
		cmd.Stdin = strings.NewReader(envelope)
		return cmd
	}, func(round int, finished bool) {
		if finished {
			finishedCalls = append(finishedCalls, fmt.Sprint(round))
		}
	})
	decisions := u.decisions()
	for _, id := range finishedCalls {
		if len(decisions[id]) != 1 {
			t.Errorf("call %s has the records %v", id, decisions[id])
		}
	}
}

// checkWritersRefuse checks that each command that must write says why it cannot, and exits 2.
func (u *hardUser) checkWritersRefuse(ov runner) {
	u.t.Helper()
	for _, args := range [][]string{
		installArgs(0), {"mcp", "install", "claude-code"}, {"vault", "generate", "NEW"}, {"policy", "sync"}, {"allow"},
	} {
		if _, err := ov("", args...); err == nil || !strings.Contains(err.Error(), "exit status 2\nov: ") {
			u.t.Errorf("%v gave %v", args, err)
		}
	}
}

func TestHardUseWithNowhereToWrite(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(*hardUser) runner{
		"full disk": func(u *hardUser) runner { return u.runner("sh", "-c", `ulimit -f 0; exec ov "$@"`, "sh") },
		"read-only home": func(u *hardUser) runner {
			u.Run("chmod", "-R", "a-w", u.Home)
			return u.runner("ov")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newHardUser(t, harness.New(t))
			u.OV("vault", "generate", "KEPT")
			u.checkEveryCall(u.runner("ov"), true)
			u.OV(u.signArgs()...)
			settings, logged := u.Read(hardUseSettings), len(u.decisions()["once"])

			ov := spoil(u)
			u.checkEveryCall(ov, true)
			u.checkWritersRefuse(ov)
			if _, err := ov("", "run", "--secret", "KEPT", "true"); err != nil {
				t.Error(err)
			}

			u.Run("chmod", "-R", "u+w", u.Home)
			u.checkEveryCall(u.runner("ov"), true)
			if u.Read(hardUseSettings) != settings || len(u.decisions()["once"]) != 2*logged {
				t.Error("the settings changed, or the log lost records or takes no more")
			}
			u.OV("policy", "sync")
		})
	}
}

func TestHardUseWithNoHome(t *testing.T) {
	t.Parallel()
	for name, home := range map[string]string{
		"unset": "", "relative": "home", "absent": "/nonexistent/home", "not a folder": "/dev/null",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := harness.New(t)
			u := newHomelessUser(t, s)
			if s.Env["HOME"] = home; home == "" {
				delete(s.Env, "HOME")
			}
			u.checkEveryCall(u.runner("ov"), false)
			u.checkWritersRefuse(u.runner("ov"))
			if litter := s.Run("git", "status", "--porcelain").Stdout; litter != "?? .env\n" {
				t.Errorf("files were made in the project:\n%s", litter)
			}
		})
	}
}

func TestHardUseWithOddPaths(t *testing.T) {
	t.Parallel()
	const odd = `Zoë's "naïve" $dir; [1] & \ 100%`
	s := harness.New(t)
	s.Home = s.Path("~/" + odd)
	s.Project = s.Path("~/" + odd)
	s.Env["HOME"], s.Dir = s.Home, s.Project
	s.Write("README", "")
	s.Run("git", "init", "--quiet")
	s.Run("sh", "-c", `mkdir "$HOME/bin" && cp "$1/ov" "$HOME/bin"`, "sh", s.Bin)
	s.Env["PATH"] = s.Path("~/bin") + ":" + s.Env["PATH"]

	u := newHardUser(t, s)
	u.checkEveryCall(u.installedHooks(), true)
	u.OV("mcp", "install", "claude-code")
	u.OV("vault", "generate", "KEPT")
	u.OV("run", "--secret", "KEPT", "true")
	u.OV("policy", "sync")
	u.OV("doctor")
	if log := u.OV("log", "--here", "--decision", "deny", "--json").Stdout; strings.Count(log, "\n") != 4 {
		t.Errorf("the project's denials are\n%s", log)
	}
	u.OV("hook", "uninstall", "claude-code")
	settings := u.Read(hardUseSettings)
	if strings.Contains(settings, "hook") || !strings.Contains(settings, hardUseOwnSetting) {
		t.Errorf("after the uninstall the settings are %s", settings)
	}
}

// installedHooks runs each hook event by the command line in the settings, through a shell as the client does.
func (u *hardUser) installedHooks() runner {
	var settings struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	if err := json.Unmarshal([]byte(u.Read(hardUseSettings)), &settings); err != nil {
		u.t.Fatal(err)
	}
	sh := u.runner("sh", "-c")
	return func(stdin string, args ...string) (string, error) {
		for _, groups := range settings.Hooks {
			if command := groups[0].Hooks[0].Command; strings.Contains(command, strings.Join(args, " ")) {
				return sh(stdin, command)
			}
		}
		return "", os.ErrNotExist
	}
}
