package claudecode

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/settings"
)

func TestAskRulesComeFromEveryLoadedFile(t *testing.T) {
	host := newHost(t)
	ask := func(path, rule string) {
		write(t, path, `{"permissions":{"ask":["`+rule+`"],"allow":["no"]}}`)
	}
	ask(host.settingsFile(installer.User), "user")
	ask(host.settingsFile(installer.Project), "the root's")
	ask(host.settingsFile(installer.Local), "root's local")
	host = host.below()
	ask(host.settingsFile(installer.Project), "project")
	ask(filepath.Join(host.place().managedDir, "managed-settings.json"), "managed")
	ask(filepath.Join(host.place().managedDir, "managed-settings.d", "10.json"), "drop-in")

	rules, err := host.claude().AskRules(host.Place)
	must(t, err)
	var got []string
	for _, rule := range rules {
		got = append(got, rule.Text)
	}
	if !slices.Equal(got, []string{"user", "project", "root's local", "managed", "drop-in", "the root's"}) {
		t.Errorf("got %+v", rules)
	}

	write(t, host.settingsFile(installer.Local), `{"permissions":{"ask":"Bash"}}`)
	_, err = host.claude().AskRules(host.Place)
	wantError(t, err, "settings.local.json: line 1")
}

func TestCheckEntries(t *testing.T) {
	for want, c := range map[string]struct{ old, replacement string }{
		"wrong arguments":             {"high", "low"},
		"another event":               {"pre-tool-use", "post-tool-use"},
		`"if"`:                        {`"timeout"`, `"if":"Write(*.go)","timeout"`},
		`"async"`:                     {`"timeout"`, `"async":true,"timeout"`},
		"so short a timeout":          {":10", ":2"},
		"duplicate":                   {ours, ours + "," + ours},
		"PostToolUse hook is missing": {ourGroup, `{"hooks":[` + strings.Replace(ours, "secrets", "redact", 1) + `]}`},
		"has the matcher":             {"|Edit", ""},
	} {
		path := write(t, newHost(t).settingsFile(user), strings.Replace(before(ourGroup), c.old, c.replacement, 1))
		wantError(t, table.Check(loadFile(settings.At(user, path)).Hooks), want)
	}
}

func TestCoversVaultRun(t *testing.T) {
	for rule, want := range map[string]bool{
		"mcp__ov": true, "mcp__ov__*": true, "mcp__ov__vault_*": true, "mcp__plugin_ov_ov__vault_run": true,
		"mcp__ov__vault_status": false, "mcp__oven__*": false, "Bash": false,
	} {
		if coversVaultRun(rule) != want {
			t.Errorf("%s: want %v", rule, want)
		}
	}
}

func TestPluginIsFresh(t *testing.T) {
	repository, want := os.DirFS("../.."), PluginFiles()
	for name, content := range want {
		if got, err := fs.ReadFile(repository, name); err != nil || string(got) != string(content) {
			t.Errorf("%s is stale; run `make generate`", name)
		}
	}
	must(t, fs.WalkDir(repository, pluginDir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && want[name] == nil {
			t.Errorf("%s is not generated; remove it", name)
		}
		return err
	}))
}

func TestPluginCountsWhileItIsEnabled(t *testing.T) {
	host := newHost(t)
	dir := installPlugin(t, host, "ov@ov")
	write(t, filepath.Join(dir, pluginHooks), string(PluginFiles()[pluginDir+"/"+pluginHooks]))
	if s := host.place().load()[0]; s.pluginID != "ov@ov" || !s.guarding() || s.Wrapped || table.Check(s.Hooks) != nil {
		t.Errorf("got %+v", s)
	}
	warnings := succeeds(t)(host.installHooks(user, secretsOnly)).Warnings
	if len(warnings) != 1 || !strings.Contains(warnings[0], "run twice") {
		t.Errorf("installing beside the plugin warned %q", warnings)
	}
	succeeds(t)(host.uninstallHooks())
	write(t, host.settingsFile(installer.Local), `{"enabledPlugins":{"ov@ov":false}}`)
	if slices.ContainsFunc(host.place().load(), loaded.guarding) {
		t.Error("a disabled plugin counts")
	}
}

func TestSwitchesAndManagedSettings(t *testing.T) {
	with := func(key string) string { return `{"` + key + `":true,` + before(ourGroup)[1:] }
	plain, off, only := before(ourGroup), with("disableAllHooks"), with("allowManagedHooksOnly")
	for name, c := range map[string]struct{ user, managed, live, failure string }{
		"nothing is off":            {plain, plain, "user managed", ""},
		"the user cannot stop them": {off, plain, "managed", ""},
		"only theirs, with ov":      {plain, only, "managed", ""},
		"only theirs, without ov":   {plain, `{"allowManagedHooksOnly":true}`, "", "allowManagedHooksOnly"},
		"all off":                   {plain, off, "", "disableAllHooks"},
	} {
		host := newHost(t)
		write(t, host.settingsFile(user), c.user)
		write(t, filepath.Join(host.place().managedDir, "managed-settings.json"), c.managed)
		in := host.claude().Inspect(t.Context(), host.Host)
		var live []string
		for _, hooks := range in.Live {
			live = append(live, string(hooks.Scope))
		}
		reported := slices.ContainsFunc(in.Checks, func(check installer.Check) bool {
			return check.Status == installer.Fail && strings.Contains(check.Detail, c.failure)
		})
		if strings.Join(live, " ") != c.live || reported != (c.failure != "") {
			t.Errorf("%s: live %v, checks %v", name, live, in.Checks)
		}
	}
}
