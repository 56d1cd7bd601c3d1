// Package opencode installs ov into OpenCode, which has no command hooks: a generated plugin calls ov.
package opencode

import (
	"path/filepath"
	"strings"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/settings"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
)

const pluginName = installer.Name + ".js"

// Installer is OpenCode's.
type Installer struct {
	// System is put before the paths of an administrator's files. It is empty but in tests.
	System string
}

// Plan implements installer.Installer.
func (Installer) Plan(host installer.Host, request installer.Request) ([]installer.Change, error) {
	if request.Scope == installer.Local {
		return nil, installer.ErrNoLocalScope
	}
	configs, plugins := agent.OpenCode.Folder(host.Place), agent.OpenCode.Folder(host.Place)
	if request.Scope == installer.Project {
		configs, plugins = host.Dir, filepath.Join(host.Dir, ".opencode")
	}
	var changes settings.Changes
	if request.Hooks {
		changes.Add(planPlugin(host, request, settings.At(request.Scope, plugins, "plugins", pluginName)))
	}
	if request.Server {
		changes.Add(tableForVault(serversIn(request.Scope, configs)).Plan(host, request, func(program string) any {
			return struct {
				Type    string   `json:"type"`
				Command []string `json:"command"`
			}{"local", append([]string{program}, installer.VaultArgs()...)}
		}))
	}
	return changes.Result()
}

func planPlugin(host installer.Host, request installer.Request, file settings.File) (installer.Change, error) {
	program, warnings, err := host.Program(request)
	if err != nil {
		return installer.Change{}, err
	}
	var content []byte
	if !request.Remove {
		content = plugin(program, request.Options.Flags())
	}
	change, err := file.PlanWhole(host, "ov's plugin", mark, content)
	change.Warnings = warnings
	return change, err
}

// folders lists those from which OpenCode loads plugins and a config, the weakest first.
func folders(at event.Place) []installer.Source {
	all := []installer.Source{{Scope: installer.User, Path: agent.OpenCode.Folder(at)}}
	for _, dir := range projectDirs(at) {
		all = append(all, installer.Source{Scope: installer.Project, Path: filepath.Join(dir, ".opencode")})
	}
	if dir := at.Getenv("OPENCODE_CONFIG_DIR"); dir != "" {
		all = append(all, installer.Source{Scope: installer.User, Path: at.Absolute(dir)})
	}
	return all
}

func projectDirs(at event.Place) []string {
	if isSet(at, "OPENCODE_DISABLE_PROJECT_CONFIG") {
		return nil
	}
	return settings.UpTo(at.Project, at.Launch)
}

func isSet(at event.Place, variable string) bool {
	value := at.Getenv(variable)
	return value == "1" || strings.EqualFold(value, "true")
}
