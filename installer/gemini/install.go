// Package gemini installs ov into Gemini CLI, whose settings.json holds both hooks and servers.
package gemini

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/hooks"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/installer/internal/servers"
	"github.com/ov-guard/ov/installer/internal/settings"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
)

var table = hooks.Table{
	Agent:          &agent.Gemini,
	Fixed:          `{"type":"command","name":"ov"}`,
	CommandKey:     "command",
	TimeoutKey:     "timeout",
	TimeoutUnit:    time.Millisecond,
	NotEvents:      []string{"enabled", "disabled", "notifications"},
	SkipsMalformed: true,
	RefusesBOM:     true,
	Outgoing:       true,
	EveryTool:      "*",
}

// Installer is Gemini CLI's.
type Installer struct {
	// System is put before the paths of an administrator's files. It is empty but in tests.
	System string
}

func fileAt(scope installer.Scope, elements ...string) settings.File {
	file := settings.At(scope, elements...)
	file.Syntax, file.Disposable = jsonedit.Comments, true
	return file
}

// fileOf returns a scope's settings. A project's count only in the very directory in which the client is started.
func fileOf(scope installer.Scope, at event.Place) settings.File {
	if scope == installer.User {
		return fileAt(scope, agent.Gemini.Folder(at), "settings.json")
	}
	return fileAt(scope, at.Launch, ".gemini", "settings.json")
}

// files lists the settings, the weakest first.
func (i Installer) files(at event.Place) []settings.File {
	system := i.System + "/etc/gemini-cli/settings.json"
	if runtime.GOOS == "darwin" {
		system = i.System + "/Library/Application Support/GeminiCli/settings.json"
	}
	system = cmp.Or(at.Getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), system)
	defaults := filepath.Join(filepath.Dir(system), "system-defaults.json")
	return settings.Distinct([]settings.File{
		fileAt(installer.Managed, cmp.Or(at.Getenv("GEMINI_CLI_SYSTEM_DEFAULTS_PATH"), defaults)),
		fileOf(installer.User, at),
		fileOf(installer.Project, at),
		fileAt(installer.Managed, system),
	})
}

// Plan implements installer.Installer.
func (i Installer) Plan(host installer.Host, request installer.Request) ([]installer.Change, error) {
	if request.Scope == installer.Local {
		return nil, installer.ErrNoLocalScope
	}
	if program, _, _ := host.Program(request); strings.Contains(program, "$") {
		return nil, errors.New("the $ in ov's path would be read as a variable; move ov to a folder without one")
	}
	var changes settings.Changes
	file := fileOf(request.Scope, host.Place)
	if request.Hooks {
		changes.Add(table.Plan(host, request, hooks.Edit{File: file}))
		if !request.Remove && changes.Last().Changed {
			changes.Last().Step = "Trust each folder when Gemini CLI asks. In any other it runs no hooks at all."
		}
	}
	if request.Server {
		changes.Add(servers.In(file).Plan(host, request, servers.PlainLaunch))
	}
	return changes.Result()
}

// Servers implements installer.Installer. An extension's are listed as a plugin's.
func (i Installer) Servers(at event.Place) ([]installer.Server, error) {
	tables := servers.AllIn(i.files(at))
	extensions := filepath.Join(agent.Gemini.Folder(at), "extensions")
	entries, _ := os.ReadDir(extensions) // The client loads nothing from a folder that cannot be read.
	for _, entry := range entries {
		if entry.IsDir() {
			manifest := fileAt(installer.Plugin, extensions, entry.Name(), "gemini-extension.json")
			tables = append(tables, servers.In(manifest))
		}
	}
	return servers.List(agent.Gemini.ID, tables)
}

// ServerFiles implements installer.Installer.
func (i Installer) ServerFiles(at event.Place) []string {
	return servers.Paths(servers.AllIn(i.files(at)))
}
