//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/ov-guard/ov/e2e/harness"
)

func TestMCPInstallInEachScope(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ scope, configDir string }{
		"user":                      {"user", ""},
		"project":                   {"project", ""},
		"local":                     {"local", ""},
		"user in CLAUDE_CONFIG_DIR": {"user", "~/elsewhere"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := harness.New(t)
			if c.configDir != "" {
				s.Env["CLAUDE_CONFIG_DIR"] = s.Path(c.configDir)
			}
			// The client files the local scope under the Git root, wherever it is started.
			s.Dir = filepath.Dir(s.Write("service/README", ""))
			s.Run("claude", "mcp", "add", "--scope", c.scope, "other", "--", "true")
			s.OV("mcp", "install", "claude-code", "--scope", c.scope)

			allowStatus := []string{"--allowedTools=mcp__ov__vault_status"}
			run := s.Play(harness.Session{Mode: "default", Flags: allowStatus, Steps: []harness.Step{
				harness.Call("mcp__ov__vault_status", harness.Input{}),
				harness.Call("mcp__ov__vault_run", harness.Input{"command": []string{"touch", s.Path("ran")}}),
			}})
			run.WantOK(0)
			run.WantStopped(1)
			if s.Exists("ran") {
				t.Error("vault_run was approved in advance")
			}

			s.OV("mcp", "uninstall", "claude-code", "--scope", c.scope)
			list := s.Run("claude", "mcp", "list").Stdout
			if strings.Contains(list, "mcp serve") || !strings.Contains(list, "other:") {
				t.Errorf("after uninstalling, the client lists:\n%s", list)
			}
		})
	}
}
