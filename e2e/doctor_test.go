//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ov-guard/ov/e2e/harness"
)

func doctorWant(t *testing.T, s *harness.Sandbox, status int, texts ...string) {
	t.Helper()
	out := s.TryOV("doctor")
	for _, text := range texts {
		if out.Status != status || !strings.Contains(out.Stdout, text) {
			t.Errorf("ov doctor exited with %d; want %d and %q in:\n%s%s",
				out.Status, status, text, out.Stdout, out.Stderr)
		}
	}
}

func withSetting(variable, value string) func(*testing.T, *harness.Sandbox) {
	return func(_ *testing.T, s *harness.Sandbox) {
		s.InstallHooks()
		s.Configure(harness.Input{"env": harness.Input{variable: value}})
	}
}

// In each state of the machine, the doctor's answer must be what the real client then does.
func TestDoctorAgreesWithTheClient(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		arrange   func(t *testing.T, s *harness.Sandbox)
		protected bool
		finding   string
	}{
		"healthy": {func(_ *testing.T, s *harness.Sandbox) { s.InstallHooks() }, true, "Claude Code 2."},
		"awkward path": {func(_ *testing.T, s *harness.Sandbox) {
			s.Run(doctorCopyOV(s, `~/l'été "$x" dir`), "hook", "install", "claude-code")
		}, true, "is a copy of this ov"},
		"binary gone": {func(t *testing.T, s *harness.Sandbox) {
			gone := doctorCopyOV(s, "~/old")
			s.Run(gone, "hook", "install", "claude-code")
			if err := os.Remove(gone); err != nil {
				t.Fatal(err)
			}
		}, false, "old/ov is missing"},
		"switched off by the project": {func(_ *testing.T, s *harness.Sandbox) {
			s.InstallHooks()
			s.Write(".claude/settings.json", `{"disableAllHooks": true}`)
		}, false, "disableAllHooks"},
		"safe mode":     {withSetting("CLAUDE_CODE_SAFE_MODE", "1"), false, "CLAUDE_CODE_SAFE_MODE"},
		"simple mode":   {withSetting("CLAUDE_CODE_SIMPLE", "1"), false, "CLAUDE_CODE_SIMPLE"},
		"a deaf prefix": {withSetting("CLAUDE_CODE_SHELL_PREFIX", "true"), false, "does not run the hooks"},
		"a working prefix": {func(t *testing.T, s *harness.Sandbox) {
			withSetting("CLAUDE_CODE_SHELL_PREFIX", s.Write("~/prefix", "#!/bin/sh\neval \"$1\"\n"))(t, s)
		}, true, "it checks every request"},
		"only plugins may hook": {func(_ *testing.T, s *harness.Sandbox) {
			s.InstallHooks()
			s.Manage(harness.Input{"strictPluginOnlyCustomization": []string{"hooks"}})
		}, false, "strictPluginOnlyCustomization"},
		"one mistyped value": {func(_ *testing.T, s *harness.Sandbox) {
			s.InstallHooks()
			const settings = "~/.claude/settings.json"
			s.Write(settings, strings.Replace(s.Read(settings), "{", `{"cleanupPeriodDays": "7",`, 1))
		}, false, "must be a number"},
		"a mode that does not exist": {func(_ *testing.T, s *harness.Sandbox) {
			s.Write("~/.claude/settings.json", `{"permissions": {"defaultMode": "bypass"}}`)
			s.InstallHooks()
		}, false, "must be one of"},
		"a status line with no type": {func(_ *testing.T, s *harness.Sandbox) {
			s.Write("~/.claude/settings.json", `{"statusLine": {"command": "date"}}`)
			s.InstallHooks()
		}, false, "statusLine"},
		"off the settings' PATH": {func(_ *testing.T, s *harness.Sandbox) {
			s.InstallHooks("--scope", "project")
			s.WriteJSON("~/.claude/settings.json", harness.Input{"env": harness.Input{"PATH": s.Path("~/nothing")}})
		}, false, "is not on PATH"},
		"below the Git root": {func(_ *testing.T, s *harness.Sandbox) {
			s.InstallHooks("--scope", "project")
			s.Dir = filepath.Dir(s.Write("service/README", ""))
		}, false, "Start Claude Code in"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := harness.New(t)
			c.arrange(t, s)
			if c.protected {
				doctorWant(t, s, 0, c.finding, "Protected.")
			} else {
				doctorWant(t, s, 1, c.finding, "Not protected.")
			}
			// Without its binary the module holds back every request.
			s.Run("rm", "-rf", s.Path("~/.claude/skills"))
			s.Claude(harness.Write(s.Path("key.txt"), s.GitHubToken()),
				harness.Bash("echo "+s.GitHubToken()+" >key.txt"))
			if s.Exists("key.txt") == c.protected {
				t.Error("the client did otherwise than the doctor said")
			}
		})
	}
}

// doctorCopyOV copies the binary into a folder, and returns the copy's path.
func doctorCopyOV(s *harness.Sandbox, dir string) string {
	s.Run("mkdir", s.Path(dir))
	s.Run("cp", filepath.Join(s.Bin, "ov"), s.Path(dir))
	return s.Path(dir + "/ov")
}
