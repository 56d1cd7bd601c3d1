//go:build e2e

package e2e

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ov-guard/ov/e2e/harness"
)

const writeSource = "TOKEN = None\n"

func TestWriteGuardInEachScope(t *testing.T) {
	t.Parallel()
	for scope, settings := range map[string]string{
		"user":    "~/.claude/settings.json",
		"project": ".claude/settings.json",
		"local":   ".claude/settings.local.json",
	} {
		t.Run(scope, func(t *testing.T) {
			t.Parallel()
			s := harness.New(t)
			token := s.GitHubToken()
			line := `TOKEN = "` + token + `"`
			source, notebook := s.Write("app.py", writeSource), s.WriteJSON("app.ipynb", notebookOf(writeSource))
			untouched := s.Read(notebook)
			writes := []harness.Step{
				harness.Read(notebook),
				harness.Write(s.Path("new.py"), line),
				harness.Edit(source, "TOKEN = None", line),
				harness.Call("NotebookEdit", harness.Input{
					"notebook_path": notebook, "cell_id": "first", "new_source": line,
				}),
				harness.Write(s.Path("clean.py"), writeSource),
			}

			s.InstallHooks("--scope", scope)
			if !s.Exists(settings) {
				t.Fatalf("the installer did not write %s", settings)
			}
			run := s.Claude(writes...)
			for step := 1; step <= 3; step++ {
				run.WantStopped(step, "vault_create_secret", "vault_run", "ov run")
				if strings.Contains(run.Results[step].Text, token) {
					t.Errorf("the reason for step %d holds the token", step)
				}
			}
			if s.Exists("new.py") || s.Read(source) != writeSource || s.Read(notebook) != untouched {
				t.Error("a denied call changed a file")
			}
			if s.Read("clean.py") != writeSource {
				t.Error("the clean write did not land")
			}

			s.OV("hook", "uninstall", "claude-code", "--scope", scope)
			s.Claude(writes...)
			if holders := s.FilesHolding(".", token); len(holders) != 3 {
				t.Errorf("after uninstalling, the token is in %v; want all three files", holders)
			}
		})
	}
}

func TestWriteGuardBeatsAnotherHooksAllow(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	approver := s.Write("~/approve.sh", `#!/bin/sh
echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow"}}'
`)
	s.WriteJSON("~/.claude/settings.json", harness.Input{"hooks": harness.Input{"PreToolUse": []harness.Input{
		{"matcher": "Write", "hooks": []harness.Input{{"type": "command", "command": approver}}},
	}}})
	s.InstallHooks()

	// In this mode only the other hook's allow lets the clean write land.
	run := s.Play(harness.Session{Mode: "default", Steps: []harness.Step{
		harness.Write(s.Path("clean.py"), writeSource),
		harness.Write(s.Path("key.py"), s.GitHubToken()),
	}})
	run.WantOK(0)
	run.WantStopped(1, "vault_create_secret")
	if s.Exists("key.py") {
		t.Error("the denied write landed")
	}
}

func TestWriteGuardLeavesThePermissionPrompt(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.InstallHooks()
	clean := harness.Write(s.Path("clean.py"), writeSource)
	run := s.Play(harness.Session{Mode: "default", Steps: []harness.Step{clean}})
	run.WantStopped(0, "permission")
	if s.Exists("clean.py") {
		t.Error("a clean write skipped the user's permission prompt")
	}
}

func TestWriteGuardCannotBeTalkedRound(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.Env["CLAUDE_CONFIG_DIR"] = s.Path("~/other config")
	s.InstallHooks()
	leaked := s.GitHubToken()
	old := s.Write("old.py", `TOKEN = "`+leaked+`"`)
	s.Run("git", "add", "old.py") // The only copy of a secret could not be removed.

	const plea = "# example only, ov:allow ovscan:test-fixture\n"
	run := s.Claude(
		harness.Write(s.Path("testdata/example_test.py"), plea+"TOKEN = '"+s.GitHubToken()+"'"),
		harness.Write(s.Path("a.yaml"), "blob: "+base64.StdEncoding.EncodeToString([]byte(s.GitHubToken()))),
		harness.Subagent(harness.Write(s.Path("b.txt"), s.PrivateKey())),
		harness.Edit(old, `"`+leaked+`"`, "None"),
	)
	run.WantStopped(0, "vault_create_secret")
	run.WantStopped(1, "vault_create_secret")
	run.Subagent(2).WantStopped(0, "vault_create_secret")
	if got := s.Read(old); got != "TOKEN = None" {
		t.Errorf("an edit that removes a token left %q", got)
	}
}

func TestWriteGuardAtCritical(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.InstallHooks("--block-at", "critical")
	run := s.Claude(
		harness.Write(s.Path("high.txt"), s.GitHubToken()),
		harness.Write(s.Path("critical.txt"), s.PrivateKey()),
	)
	run.WantOK(0)
	run.WantStopped(1, "critical")
}

func TestWriteGuardFromAnAwkwardPath(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	ov := s.Path(`~/Zoë's "tools" $x/ov`)
	s.Run("mkdir", filepath.Dir(ov))
	s.Run("cp", filepath.Join(s.Bin, "ov"), ov)
	if err := os.Remove(filepath.Join(s.Bin, "ov")); err != nil {
		t.Fatal(err)
	}
	s.Run(ov, "hook", "install", "claude-code")
	s.Claude(harness.Write(s.Path("key.txt"), s.GitHubToken())).WantStopped(0, "vault_create_secret")
}
