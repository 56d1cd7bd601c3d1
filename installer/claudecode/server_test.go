package claudecode

import (
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/ov-guard/ov/installer"
)

func TestServerInEachScope(t *testing.T) {
	host, ok := newHost(t), succeeds(t)
	root := strconv.Quote(host.Dir)
	host = host.below()
	start := `{"numStartups":3,"mcpServers":{"other":{"command":"x"}},"projects":{` + root + `:{"allowedTools":[]}}}`
	state := write(t, host.place().stateFile().Path, start)
	const server = `"ov":{"type":"stdio","command":"/opt/ov/bin/ov","args":["mcp","serve"]}`

	for _, scope := range []installer.Scope{installer.User, installer.Local, installer.Project} {
		if !ok(host.installServer(scope)).Changed || ok(host.installServer(scope)).Changed {
			t.Errorf("%s: only the first install should change the file", scope)
		}
	}
	wantJSON(t, state, `{"numStartups":3,"mcpServers":{"other":{"command":"x"},`+server+`},
		"projects":{`+root+`:{"allowedTools":[],"mcpServers":{`+server+`}}}}`)
	shared := filepath.Join(host.Dir, ".mcp.json")
	wantJSON(t, shared, `{"mcpServers":{"ov":{"type":"stdio","command":"ov","args":["mcp","serve"]}}}`)

	for _, scope := range []installer.Scope{installer.User, installer.Local, installer.Project} {
		ok(host.uninstallServer(scope))
	}
	wantJSON(t, state, start)
	wantJSON(t, shared, `{}`)
}

func TestServerKeepsWhatIsTheUsers(t *testing.T) {
	host, ok := newHost(t), succeeds(t)
	path := write(t, host.place().stateFile().Path,
		`{"mcpServers":{"ov":{"command":"/old/ov","args":["mcp","serve"],"env":{"A":"b"}}}}`)
	ok(host.installServer(user))
	wantJSON(t, path,
		`{"mcpServers":{"ov":{"command":"/opt/ov/bin/ov","args":["mcp","serve"],"env":{"A":"b"},"type":"stdio"}}}`)

	const namesake = `{"mcpServers":{"ov":{"command":"npx","args":["ov"]}}}`
	write(t, path, namesake)
	_, err := host.installServer(user)
	wantError(t, err, "another MCP server is named")
	if ok(host.uninstallServer(user)).Changed || read(t, path) != namesake {
		t.Error("another server of the same name was changed")
	}

	write(t, path, `{"mcpServers":[]}`)
	_, err = host.installServer(user)
	wantError(t, err, `line 1, column 15: "mcpServers" must be an object`)
}

// installPlugin records a plugin as Claude Code does, and returns its folder.
func installPlugin(t *testing.T, host machine, id string) string {
	t.Helper()
	dir := filepath.Join(host.place().userDir(), "plugins", "cache", id)
	write(t, filepath.Join(host.place().userDir(), "plugins", "installed_plugins.json"),
		`{"version":2,"plugins":{"`+id+`":[{"scope":"user","installPath":`+strconv.Quote(dir)+`}]}}`)
	write(t, host.settingsFile(installer.User), `{"enabledPlugins":{"`+id+`":true}}`)
	return dir
}

func TestServersListsEveryScope(t *testing.T) {
	host := newHost(t)
	host = host.withConfigDir("~/config")
	one := func(name string) string { return `{"mcpServers":{"` + name + `":{"command":"x"}}}` }
	write(t, filepath.Join(string(host.Home), ".claude.json"), one("ignored"))
	write(t, host.place().stateFile().Path, `{"mcpServers":{"u":{}},"projects":{"/other":`+one("ignored")+`,`+
		strconv.Quote(host.Dir)+`:`+one("l")+`}}`)
	write(t, filepath.Join(host.Dir, ".mcp.json"), "\uFEFF"+one("above"))
	broken := write(t, filepath.Join(host.Dir, "below", ".mcp.json"), "{")
	write(t, filepath.Join(host.place().managedDir, "managed-mcp.json"), one("m"))
	plugin := installPlugin(t, host, "tools@market")
	write(t, filepath.Join(plugin, pluginManifest), `{"mcpServers":[{"inline":{}},"./more.json","./.mcp.json"]}`)
	write(t, filepath.Join(plugin, ".mcp.json"), `{"flat":{}}`)
	write(t, filepath.Join(plugin, "more.json"), one("named"))

	host = host.below()
	servers, err := host.claude().Servers(host.Place)
	wantError(t, err, broken+": line 1")
	var got []string
	for _, server := range servers {
		got = append(got, string(server.Scope)+":"+server.Plugin+":"+server.Name)
	}
	want := []string{
		"user::u", "local::l", "project::above", "managed::m",
		"plugin:tools:inline", "plugin:tools:flat", "plugin:tools:named",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
