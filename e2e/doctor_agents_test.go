//go:build e2e

package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ov-guard/ov/e2e/harness"
)

// A doctorCase is a state of the machine after `ov install`, and a word of the finding that the doctor must give.
type doctorCase struct {
	agent, name, scope string
	arrange            func(t *testing.T, s *harness.Sandbox)
	protected          bool
	finding            string
}

func doctorCases() []doctorCase {
	nothing := func(*testing.T, *harness.Sandbox) {}
	write := func(path, content string) func(*testing.T, *harness.Sandbox) {
		return func(_ *testing.T, s *harness.Sandbox) { s.Write(path, strings.ReplaceAll(content, "DIR", s.Dir)) }
	}
	replace := func(path, old, replacement string) func(*testing.T, *harness.Sandbox) {
		return func(_ *testing.T, s *harness.Sandbox) {
			s.Write(path, strings.Replace(s.Read(path), old, replacement, 1))
		}
	}
	all := func(steps ...func(*testing.T, *harness.Sandbox)) func(*testing.T, *harness.Sandbox) {
		return func(t *testing.T, s *harness.Sandbox) {
			for _, step := range steps {
				step(t, s)
			}
		}
	}
	const gemini, copilotHooks = "~/.gemini/settings.json", "~/.copilot/hooks/ov.json"
	trustCodex := write("~/.codex/config.toml", "[projects.\"DIR\"]\ntrust_level = \"trusted\"\n")
	trustGemini := write("~/.gemini/trustedFolders.json", `{"DIR": "TRUST_FOLDER"}`)
	trustCopilot := write("~/.copilot/config.json", "// Kept by the client.\n"+`{"trustedFolders": ["DIR"]}`)
	return []doctorCase{
		{"codex", "not reviewed", "user", nothing, false, "not trusted yet"},
		{"codex", "reviewed", "user", reviewCodexHooks, true, "Codex 0."},
		{"codex", "changed since", "user",
			all(reviewCodexHooks, replace("~/.codex/hooks.json", "high", "medium")), false, "has changed"},
		{"codex", "off in the project", "user",
			all(trustCodex, reviewCodexHooks, write(".codex/config.toml", "features.hooks = false")),
			false, "hooks = false"},
		{"codex", "trusted project", "project", all(trustCodex, reviewCodexHooks), true, "Codex 0."},

		{"gemini", "trusted", "user", trustGemini, true, "Gemini CLI 0."},
		{"gemini", "disabled by name", "user",
			all(trustGemini, replace(gemini, "{", `{"hooksConfig": {"disabled": ["ov"]},`)),
			false, "hooksConfig.disabled"},
		{"gemini", "timeout in seconds", "user",
			all(trustGemini, replace(gemini, "10000", "1")), false, "so short a timeout"},

		{"copilot", "untrusted project", "project", nothing, false, "not trusted"},
		{"copilot", "trusted project", "project", trustCopilot, true, "Copilot CLI 1."},
		{"copilot", "off in Claude Code's settings", "user",
			all(trustCopilot, write(".claude/settings.json", `{"disableAllHooks": true}`)), false, "disableAllHooks"},
		{"copilot", "off in its own file", "user",
			replace(copilotHooks, "{", `{"disableAllHooks": true,`), false, "disableAllHooks"},
		{"copilot", "byte order mark", "user", replace(copilotHooks, "{", "\uFEFF{"), false, "order mark"},

		{"opencode", "project", "project", nothing, true, "OpenCode 1."},
		{"opencode", "edited", "user",
			replace("~/.config/opencode/plugins/ov.js", "const OV", "export const OV"), false, "was edited"},
	}
}

// In each state of the machine, the doctor's answer must be what the real client then does.
func TestDoctorAgreesWithEveryAgent(t *testing.T) {
	t.Parallel()
	for _, c := range doctorCases() {
		t.Run(c.agent+" "+c.name, func(t *testing.T) {
			t.Parallel()
			s, clients := harness.New(t), harness.Clients()
			isTheAgent := func(client harness.Client) bool { return client.Agent == c.agent }
			client := clients[slices.IndexFunc(clients, isTheAgent)]
			s.AddClient(client)
			s.OV("install", c.agent, "--scope", c.scope)
			c.arrange(t, s)

			out := s.TryOV("doctor", c.agent)
			if strings.HasPrefix(out.Stdout, "Protected.") != c.protected || !strings.Contains(out.Stdout, c.finding) {
				t.Errorf("want protected = %v and %q in:\n%s%s", c.protected, c.finding, out.Stdout, out.Stderr)
			}
			s.PlayOn(client, harness.Session{
				Steps:   []harness.Step{harness.Write(s.Path("key.txt"), s.GitHubToken())},
				Without: []string{"--dangerously-bypass-hook-trust", "--trust-folder", "GEMINI_CLI_TRUST_WORKSPACE"},
			})
			if s.Exists("key.txt") == c.protected {
				t.Error("the client did otherwise than the doctor said")
			}
		})
	}
}

// reviewCodexHooks does what the user's "Trust all" does, with the hashes that the client itself gives.
func reviewCodexHooks(t *testing.T, s *harness.Sandbox) {
	t.Helper()
	server := s.Command("codex", "app-server")
	requests, errIn := server.StdinPipe()
	replies, errOut := server.StdoutPipe()
	if err := errors.Join(errIn, errOut, server.Start()); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = errors.Join(requests.Close(), server.Process.Kill(), server.Wait()) }()
	_, _ = fmt.Fprintln(requests, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"t","version":"1"}}}`)
	_, _ = fmt.Fprintf(requests, `{"id":2,"method":"hooks/list","params":{"cwds":[%q]}}`+"\n", s.Dir)
	var reply struct {
		ID     int
		Result struct {
			Data []struct {
				Hooks []struct{ Key, CurrentHash string }
			}
		}
	}
	for decoder := json.NewDecoder(replies); reply.ID != 2; {
		if err := decoder.Decode(&reply); err != nil {
			t.Fatal(err)
		}
	}
	const config = "~/.codex/config.toml"
	for _, hook := range reply.Result.Data[0].Hooks {
		record := fmt.Sprintf("\n[hooks.state.%q]\ntrusted_hash = %q\n", hook.Key, hook.CurrentHash)
		s.Write(config, s.Read(config)+record)
	}
}
