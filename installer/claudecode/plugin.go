package claudecode

import (
	"maps"
	"slices"
	"strings"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/installer/internal/settings"
)

// plugin is a plugin that is installed and enabled.
type plugin struct {
	// id is NAME@MARKETPLACE.
	id, name string
	dir      string
}

// enabledPlugins lists the plugins that the settings turn on. One that is loaded with --plugin-dir is in no file.
func (p place) enabledPlugins() ([]plugin, error) {
	installed, err := settings.At(installer.User, p.userDir(), "plugins", "installed_plugins.json").Load()
	if err != nil || installed.Root.Len() == 0 {
		return nil, err
	}
	enabled := make(map[string]bool)
	for _, file := range p.settingsFiles() {
		if doc, err := file.Load(); err == nil && checkLoadable(doc) == nil {
			for _, member := range doc.Root.Get("enabledPlugins").Members() {
				enabled[member.Key] = jsonedit.As[bool](member.Value)
			}
		}
	}
	var plugins []plugin
	for _, id := range slices.Sorted(maps.Keys(enabled)) {
		// Each scope that installed the plugin has a record, and maybe a version of its own.
		var dir string
		for _, record := range installed.Root.Get("plugins", id).Items() {
			if project := record.Get("projectPath").Text(); project == p.dir || dir == "" {
				dir = record.Get("installPath").Text()
			}
		}
		if name, _, _ := strings.Cut(id, "@"); enabled[id] && dir != "" {
			plugins = append(plugins, plugin{id, name, dir})
		}
	}
	return plugins, nil
}
