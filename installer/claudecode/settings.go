package claudecode

import (
	"slices"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/hooks"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/installer/internal/settings"
	"github.com/ov-guard/ov/shared/hookcmd"
)

// loaded is what one file means for ov's hooks.
type loaded struct {
	hooks.Loaded
	// pluginID is NAME@MARKETPLACE in the Plugin scope.
	pluginID string
	// disablesHooks is "disableAllHooks". Only a managed file can disable managed hooks.
	disablesHooks bool
	// managedHooksOnly is an administrator's "allowManagedHooksOnly".
	managedHooksOnly bool
}

func (l loaded) guarding() bool { return table.Guarding(l.Hooks) }

// allowsOnlyPlugins reports whether an administrator lets hooks come only from plugins and managed files.
func (l loaded) allowsOnlyPlugins() bool {
	locked := l.Root.Get("strictPluginOnlyCustomization")
	locksHooks := jsonedit.As[bool](locked) || slices.Contains(jsonedit.As[[]string](locked), "hooks")
	return l.Scope == installer.Managed && locksHooks
}

// load reads every file from which Claude Code would load ov's hooks here, the weakest first.
// A file that does not exist is listed too, as empty.
func (p place) load() []loaded {
	var all []loaded
	plugins, _ := p.enabledPlugins() // Claude Code cannot load them then either.
	for _, plugin := range plugins {
		if plugin.name != installer.Name {
			continue
		}
		file := loadFile(settings.At(installer.Plugin, plugin.dir, pluginHooks))
		file.pluginID = plugin.id
		file.Renew = func(hookcmd.Options) string {
			return "Run `claude plugin update " + plugin.id + "`, and keep ov at the plugin's version."
		}
		all = append(all, file)
	}
	for _, file := range p.settingsFiles() {
		all = append(all, loadFile(file))
	}
	return all
}

func loadFile(file settings.File) loaded {
	l := loaded{Loaded: table.Load(file, checkWhole)}
	l.disablesHooks = jsonedit.As[bool](l.Root.Get("disableAllHooks"))
	l.managedHooksOnly = file.Scope == installer.Managed && jsonedit.As[bool](l.Root.Get("allowManagedHooksOnly"))
	return l
}
