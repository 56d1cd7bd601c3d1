package claudecode

import (
	"path"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/hooks"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/installer/internal/servers"
	"github.com/ov-guard/ov/installer/internal/settings"
	"github.com/ov-guard/ov/installer/version"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/shellword"
)

//go:generate go run ./internal/genplugin ../..

const (
	pluginDir    = "installer/plugin"
	pluginAuthor = "The ov authors"

	pluginManifest = ".claude-plugin/plugin.json"
	pluginHooks    = "hooks/hooks.json"

	missingNotice = "ov is not on PATH, so the ov plugin cannot check anything. " +
		"Install ov, check it with `ov version`, and restart Claude Code."
)

// PluginFiles returns the marketplace and its plugin, by slash-separated path
// from the repository's root. The plugin holds what a project-scope install would write.
func PluginFiles() map[string][]byte {
	const description = "Stops credentials being written or shown, stops destructive commands, " +
		"and gives the agent a vault. Needs the ov program on PATH."
	author := object{"name": pluginAuthor}

	notice := string(jsonedit.From(object{"systemMessage": missingNotice}).Compact())
	entries := append(entriesFor(installer.Name, hookcmd.Defaults()), hooks.Entry{
		Event:   agent.ClaudeCode.Events[event.SessionStart],
		Command: "command -v " + installer.Name + " >/dev/null || " + shellword.Join("echo", notice),
		Timeout: hooks.Timeout,
	})

	ownServers := servers.In(settings.File{}).Put(jsonedit.NewObject(), vaultLaunch(installer.Name))
	ownHooks := table.Settings(entries)
	ownHooks.Set("modules", jsonedit.From([]string{moduleEntry}))

	files := map[string][]byte{path.Join(pluginDir, moduleFile): moduleSource(installer.Name, hookcmd.Defaults())}
	for name, root := range map[string]*jsonedit.Value{
		".claude-plugin/marketplace.json": jsonedit.From(object{
			"name":     installer.Name,
			"owner":    author,
			"metadata": object{"description": "The plugin of ov, which makes Claude Code safe to leave alone."},
			"plugins":  []object{{"name": installer.Name, "source": "./" + pluginDir, "description": description}},
		}),
		path.Join(pluginDir, pluginManifest): jsonedit.From(object{
			"name": installer.Name, "version": version.Number,
			"description": description, "author": author, "license": "MIT",
		}),
		path.Join(pluginDir, pluginHooks): ownHooks,
		path.Join(pluginDir, serversFile): ownServers,
	} {
		files[name] = root.AsFile()
	}
	return files
}
