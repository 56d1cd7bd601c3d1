//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ov-guard/ov/e2e/harness"
)

const pluginMissingNotice = "ov is not on PATH"

// pluginCheckout copies the repository's marketplace, and returns its root and the plugin's folder.
func pluginCheckout(s *harness.Sandbox) (marketplace, plugin string) {
	s.CopyFromRepository(".claude-plugin", "~/checkout/.claude-plugin")
	return s.Path("~/checkout"), s.CopyFromRepository("installer/plugin", "~/checkout/installer/plugin")
}

// pluginWantWorking shows that the plugin's hooks and its MCP server are both live.
func pluginWantWorking(t *testing.T, s *harness.Sandbox, flags ...string) {
	t.Helper()
	written, shown, stored := s.GitHubToken(), s.GitHubToken(), s.GitHubToken()
	run := s.Play(harness.Session{Flags: flags, Steps: []harness.Step{
		harness.Write(s.Path("key.txt"), written),
		harness.Read(s.Write("app.log", "token "+shown+" accepted\n")),
		harness.Call("mcp__plugin_ov_ov__vault_create_secret", harness.Input{"name": "GITHUB_TOKEN", "value": stored}),
	}})
	run.WantStopped(0, "vault_create_secret")
	run.WantOK(1, "accepted")
	run.WantNotSent(shown)
	run.WantOK(2, "GITHUB_TOKEN")
	if s.Exists("key.txt") || strings.Contains(run.Stdout, pluginMissingNotice) {
		t.Error("the write landed, or the plugin said that ov is missing")
	}
}

func TestPluginFromAFolder(t *testing.T) {
	t.Parallel()
	harness.EachClient(t, func(t *testing.T, s *harness.Sandbox) {
		marketplace, plugin := pluginCheckout(s)
		for _, dir := range []string{marketplace, plugin} {
			if s.Version == harness.OldestClient {
				continue // It does not know the module's events, and loads only the rest.
			}
			if out := s.Run("claude", "plugin", "validate", dir).Stdout; !strings.Contains(out, "Validation passed\n") {
				t.Error(out)
			}
		}
		pluginWantWorking(t, s, "--plugin-dir", plugin)
	})
}

func TestPluginSaysWhenOVIsMissing(t *testing.T) {
	t.Parallel()
	harness.EachClient(t, func(t *testing.T, s *harness.Sandbox) {
		_, plugin := pluginCheckout(s)
		if err := os.Remove(filepath.Join(s.Bin, "ov")); err != nil {
			t.Fatal(err)
		}
		run := s.Play(harness.Session{Flags: []string{"--plugin-dir", plugin}, MayEndEarly: true})
		if !strings.Contains(run.Stdout, pluginMissingNotice) {
			t.Errorf("the user was not told:\n%s", run.Stdout)
		}
		if hasModule := s.Version != harness.OldestClient; hasModule != (len(run.Requests) == 0) {
			t.Errorf("%d requests went out", len(run.Requests))
		}
	})
}

func TestPluginFromTheMarketplace(t *testing.T) {
	t.Parallel()
	harness.EachClient(t, func(t *testing.T, s *harness.Sandbox) {
		marketplace, _ := pluginCheckout(s)
		s.Run("claude", "plugin", "marketplace", "add", marketplace)
		s.Run("claude", "plugin", "install", "ov@ov")
		pluginWantWorking(t, s)
		doctorWant(t, s, 0, "Protected.")

		s.InstallHooks()
		doctorWant(t, s, 1, "runs twice on each call, from the plugin ov@ov", "claude plugin disable ov@ov")
		s.Run("claude", "plugin", "disable", "ov@ov")
		doctorWant(t, s, 0, "Protected.")
	})
}
