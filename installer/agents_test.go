package installer_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/claudecode"
	"github.com/ov-guard/ov/installer/codex"
	"github.com/ov-guard/ov/installer/copilot"
	"github.com/ov-guard/ov/installer/cursor"
	"github.com/ov-guard/ov/installer/gemini"
	"github.com/ov-guard/ov/installer/internal/installtest"
	"github.com/ov-guard/ov/installer/opencode"
	"github.com/ov-guard/ov/shared/hookcmd"
)

// files are contents by their paths from the home directory. In them, HOME stands for that.
type files map[string]string

func (f files) write(t *testing.T, host installer.Host) {
	t.Helper()
	for name, content := range f {
		home := string(host.Home)
		installtest.Write(t, filepath.Join(home, name), strings.ReplaceAll(content, "HOME", home))
	}
}

func filesOn(t *testing.T, host installer.Host) files {
	t.Helper()
	all := files{}
	installtest.Must(t, filepath.WalkDir(string(host.Home), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all[path[len(host.Home)+1:]] = installtest.Read(t, path)
		}
		return err
	}))
	return all
}

func installerOf(name string, host installer.Host) installer.Installer {
	system := installtest.System(host)
	return map[string]installer.Installer{
		"claude-code": claudecode.Installer{System: system},
		"codex":       codex.Installer{System: system},
		"gemini":      gemini.Installer{System: system},
		"copilot":     copilot.Installer{System: system},
		"opencode":    opencode.Installer{System: system},
		"cursor":      cursor.Installer{System: system},
	}[name]
}

func everything(scope installer.Scope) installer.Request {
	return installer.Request{Hooks: true, Server: true, Scope: scope, Options: hookcmd.Defaults()}
}

// theirFiles are each agent's settings with a hook and a server of the user's own.
func theirFiles() map[string]files {
	const server = `"mcpServers": {"theirs": {"command": "npx", "args": ["x"]}}`
	const grouped = `[{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint \u0026\u0026 x"}]}]`
	return map[string]files{
		"claude-code": {
			".claude/settings.json": "{\n\t\"hooks\": {\"PreToolUse\": " + grouped + "}\n}\n",
			".claude.json":          "{" + server + "}",
		},
		"codex": {
			".codex/hooks.json": "{\n\t\"hooks\": {\"PreToolUse\": " + grouped + "}\n}\n",
			".codex/config.toml": "# Mine.\nmodel = 'a'  # why\n\n[features]\nmemories = true\n\n" +
				"[mcp_servers.theirs]\ncommand = 'npx'\nargs = [\n  'x', # it\n]\n",
		},
		"gemini": {
			".gemini/settings.json": "// Mine.\n{\n    \"hooks\": {\"enabled\": true, \"BeforeTool\": " + grouped +
				"},\n    /* Servers. */ " + server + " // last\n}\n",
		},
		"copilot": {".copilot/hooks/theirs.json": "{\n}", ".copilot/mcp-config.json": "{\n " + server + "\n}\n"},
		"opencode": {
			".config/opencode/opencode.jsonc": "{\n  // Mine.\n  \"mcp\": {\n" +
				"    \"theirs\": {\"command\": [\"npx\", \"x\"],},\n  },\n}\n",
		},
		"cursor": {
			".cursor/hooks.json": "{\n  \"version\": 1,\n  \"hooks\": {\"preToolUse\": [{\"command\": \"lint\"}]}\n}\n",
			".cursor/mcp.json":   "{\n  " + server + "\n}\n",
		},
	}
}

func TestUninstallGivesEveryFileBack(t *testing.T) {
	for agent, start := range theirFiles() {
		for style, save := range map[string]func(string) string{
			"plain":   func(text string) string { return text },
			"windows": func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
		} {
			t.Run(agent+" "+style, func(t *testing.T) {
				host, saved := installtest.NewHost(t), files{}
				for name, content := range start {
					saved[name] = save(content)
				}
				saved.write(t, host)
				installThenRemove(t, host, installerOf(agent, host), saved)
			})
		}
	}
}

func installThenRemove(t *testing.T, host installer.Host, agent installer.Installer, start files) {
	t.Helper()
	request := everything(installer.User)
	_, err := installtest.Apply(host, agent, request)
	installtest.Must(t, err)
	for name, content := range filesOn(t, host) {
		if strings.Contains(start[name], "\r\n") && strings.Count(content, "\n") != strings.Count(content, "\r\n") {
			t.Errorf("%s has mixed line ends", name)
		}
	}
	servers, err := agent.Servers(host.Place)
	installtest.Must(t, err)
	isVault := func(s installer.Server) bool { return s.VaultCommand() == installtest.Executable }
	isTheirs := func(s installer.Server) bool {
		listed := slices.Contains(agent.ServerFiles(host.Place), s.Path)
		return listed && slices.Equal(s.Args, []string{"x"})
	}
	if len(servers) != 2 || !slices.ContainsFunc(servers, isVault) || !slices.ContainsFunc(servers, isTheirs) {
		t.Errorf("the servers are %+v", servers)
	}
	again, err := agent.Plan(host, request)
	if err != nil || slices.ContainsFunc(again, func(c installer.Change) bool { return c.Changed }) {
		t.Errorf("a second install would change a file, or fails: %v", err)
	}
	request.Remove = true
	_, err = installtest.Apply(host, agent, request)
	if left := filesOn(t, host); err != nil || !maps.Equal(left, start) {
		t.Errorf("the files are %q (%v), want %q", left, err, start)
	}
}

// pathsOn lists every file and folder in the home directory.
func pathsOn(t *testing.T, host installer.Host) (paths []string) {
	t.Helper()
	installtest.Must(t, filepath.WalkDir(string(host.Home), func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, strings.TrimPrefix(path, string(host.Home)))
		return err
	}))
	return paths
}

func applyToAll(t *testing.T, host installer.Host, request installer.Request) {
	t.Helper()
	for name := range theirFiles() {
		_, err := installtest.Apply(host, installerOf(name, host), request)
		if errors.Is(err, installer.ErrNoLocalScope) {
			continue
		}
		installtest.Must(t, err)
		if installerOf(name, host).Inspect(t.Context(), host).Installed == request.Remove {
			t.Errorf("%s: the inspection disagrees with %+v", name, request)
		}
	}
}

func TestUninstallLeavesTheHomeAsItWasFound(t *testing.T) {
	blank := files{".claude.json": "{}\n", ".copilot/mcp-config.json": "{}", ".codex/hooks.json": "{}"}
	empty := []string{".claude/skills", ".gemini", ".config", ".local", "project/.github/hooks"}
	for _, scope := range []installer.Scope{installer.User, installer.Project, installer.Local} {
		for _, furnished := range []bool{false, true} {
			host, request := installtest.NewHost(t), everything(scope)
			if furnished {
				blank.write(t, host)
				for _, dir := range empty {
					installtest.Must(t, os.MkdirAll(filepath.Join(string(host.Home), dir), 0o700))
				}
			}
			paths, contents := pathsOn(t, host), filesOn(t, host)
			applyToAll(t, host, request)
			request.Remove = true
			applyToAll(t, host, request)
			if left := pathsOn(t, host); !slices.Equal(left, paths) || !maps.Equal(filesOn(t, host), contents) {
				t.Errorf("%s: the home has %q, and had %q", scope, left, paths)
			}
		}
	}
}

func TestUninstallKeepsWhatOthersHaveAdded(t *testing.T) {
	host, request := installtest.NewHost(t), everything(installer.User)
	applyToAll(t, host, request)
	state := strings.Replace(filesOn(t, host)[".claude.json"], "{", `{"theme": "dark",`, 1)
	files{".claude.json": state, ".copilot/hooks/theirs.json": "{}"}.write(t, host)
	request.Remove = true
	applyToAll(t, host, request)
	left := filesOn(t, host)
	if !strings.Contains(left[".claude.json"], "dark") || left[".copilot/hooks/theirs.json"] != "{}" {
		t.Errorf("%q is left", left)
	}
}

// As when a teammate has installed into the project.
func TestUninstallWithNoRecordKeepsFolders(t *testing.T) {
	host, request := installtest.NewHost(t), everything(installer.Project)
	applyToAll(t, host, request)
	installtest.Must(t, os.RemoveAll(host.Home.State()))
	request.Remove = true
	applyToAll(t, host, request)
	want := files{"project/.claude/settings.json": "{}\n", "project/.mcp.json": "{}\n"}
	if left := filesOn(t, host); !maps.Equal(left, want) || !slices.Contains(pathsOn(t, host), "/project/.codex") {
		t.Errorf("%q is left, in %q", left, pathsOn(t, host))
	}
}

func TestARefusalChangesNoFile(t *testing.T) {
	for _, c := range []struct{ agent, file, content, want string }{
		{"codex", ".codex/config.toml", "a = \n", "config.toml: line 1, column 5"},
		{"codex", ".codex/config.toml", "features = 1\n", "config.toml: line 1"},
		{"codex", ".codex/config.toml", "[mcp_servers.ov]\ncommand = 'npx'\n", "another MCP server"},
		{"codex", ".codex/hooks.json", `{"$schema": ""}`, `only "hooks" and "description"`},
		{"gemini", ".gemini/settings.json", `{"a": 1,}`, "line 1, column 8"},
		{"copilot", ".copilot/hooks/ov.json", `{"version": 2}`, `"version" must be 1`},
		{"opencode", ".config/opencode/plugins/ov.js", "export {}", "ov did not write this file"},
		{"opencode", ".config/opencode/opencode.json", `{"mcp": {"ov": {"command": ["x"]}}}`, "another MCP server"},
		{"cursor", ".cursor/mcp.json", `{"mcpServers": []}`, "must be an object"},
	} {
		host, start := installtest.NewHost(t), files{c.file: c.content}
		start.write(t, host)
		_, err := installtest.Apply(host, installerOf(c.agent, host), everything(installer.User))
		installtest.WantError(t, err, c.want)
		if !maps.Equal(filesOn(t, host), start) {
			t.Errorf("%s: a file was changed", c.content)
		}
	}
}

func TestCodexKeepsTheUsersChoices(t *testing.T) {
	const file = ".codex/config.toml"
	host := installtest.NewHost(t)
	files{file: "features.unified_exec_tty = true\n[mcp_servers.ov]\ncommand = '/old/ov' # why\n" +
		"args = ['mcp', 'serve']\nenv_vars = ['A', 'XDG_RUNTIME_DIR']\n"}.write(t, host)
	_, err := installtest.Apply(host, installerOf("codex", host), everything(installer.User))
	const want = "features.unified_exec_tty = true\n[mcp_servers.ov]\ncommand = \"/opt/ov/bin/ov\" # why\n" +
		"args = ['mcp', 'serve']\n" +
		`env_vars = ["A", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS", "CODEX_HOME"]` + "\n"
	if got := filesOn(t, host)[file]; err != nil || got != want {
		t.Errorf("got %s (%v)", got, err)
	}
}

// The scenarios hold the commonest of these answers to the real clients.
func TestSilentWaysToRunWithoutHooks(t *testing.T) {
	const (
		user, project = installer.User, installer.Project
		codexConfig   = ".codex/config.toml"
		geminiTrust   = ".gemini/trustedFolders.json"
		geminiProject = "project/.gemini/settings.json"
		codexOff      = "[hooks.state.'HOME/.codex/hooks.json:pre_tool_use:0:0']\nenabled = false"
		disableAll    = `{"disableAllHooks": true}`
	)
	for _, c := range []struct {
		agent                   string
		scope                   installer.Scope
		file, content, variable string
		// failure is part of the check that must fail. With none, the hooks must be live.
		failure string
	}{
		{"codex", user, "", "", "", "not trusted yet"},
		{"codex", user, codexConfig, codexOff, "", "switched off"},
		{"codex", user, codexConfig, "features.codex_hooks = false", "", "hooks = false"},
		{"codex", user, "../etc/codex/requirements.toml", "allow_managed_hooks_only = true", "", "hooks_only"},
		{"codex", user, ".codex/hooks.json", "\uFEFF{}", "", "byte order mark"},
		{"codex", user, "", "", "CODEX_HOME=elsewhere", "not installed"},
		{"codex", project, "", "", "", "the project is not trusted"},

		{"gemini", user, geminiTrust, `{"HOME": "TRUST_FOLDER", "HOME/project": "DO_NOT_TRUST"}`, "", "not trusted"},
		{"gemini", user, geminiTrust, `{"HOME": "DO_NOT_TRUST", "HOME/project/a": "TRUST_PARENT"}`, "", ""},
		{"gemini", user, geminiTrust, `{"HOME": "DO_NOT_TRUST"}`, "GEMINI_CLI_TRUST_WORKSPACE=true", ""},
		{"gemini", user, "", "", "GEMINI_CLI_TRUST_WORKSPACE=false", "every folder as untrusted"},
		{"gemini", user, geminiProject, `{"hooksConfig": {"enabled": false}}`, "", "hooksConfig.enabled"},
		{"gemini", user, geminiProject, `{"hooksConfig": {"disabled": ["ov"]}}`, "", "hooksConfig.disabled"},
		{"gemini", user, geminiProject, `{"hooksConfig": {"disabled": ["other"]}}`, "", ""},

		{"copilot", user, "project/.github/copilot/settings.local.json", disableAll, "", "disableAllHooks"},
		{"copilot", user, ".copilot/settings.json", disableAll, "", ""},
		{"copilot", user, ".copilot/hooks/theirs.json", "{", "", ""},
		{"copilot", project, "", "", "", "not trusted"},
		{"copilot", project, "", "", "COPILOT_ALLOW_ALL=true", ""},

		{"opencode", user, "", "", "OPENCODE_PURE=1", "OPENCODE_PURE"},
		{"opencode", project, "", "", "OPENCODE_DISABLE_PROJECT_CONFIG=true", "not installed"},
		{"opencode", project, "", "", "", ""},

		{"cursor", user, ".cursor/hooks.json", `{"hooks": {"stop": ["x"]}}`, "", "must be an object"},
		{"cursor", user, "", "", "", ""},
	} {
		host := installtest.NewHost(t)
		agent := installerOf(c.agent, host)
		_, err := installtest.Apply(host, agent, everything(c.scope))
		installtest.Must(t, err)
		if c.file != "" {
			files{c.file: c.content}.write(t, host)
		}
		in := agent.Inspect(t.Context(), host.With(c.variable))
		failed := slices.ContainsFunc(in.Checks, func(check installer.Check) bool {
			return check.Status == installer.Fail && strings.Contains(check.Detail, c.failure)
		})
		if healthy := c.failure == ""; failed == healthy || (len(in.Live) > 0) != healthy {
			t.Errorf("%+v: %d live, with %v", c, len(in.Live), in.Checks)
		}
	}
}
