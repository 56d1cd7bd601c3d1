// Package cursor installs ov into Cursor. It follows Cursor's documents, and has not been run against the client.
package cursor

import (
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
	Agent:       &agent.Cursor,
	Flat:        true,
	Versioned:   true,
	Fixed:       `{"failClosed":true}`,
	CommandKey:  "command",
	TimeoutKey:  "timeout",
	TimeoutUnit: time.Second,
}

// Installer is Cursor's.
type Installer struct {
	// System is put before the paths of an administrator's files. It is empty but in tests.
	System string
}

// fileOf returns one of a scope's files. The documents do not say whether comments may stand in it, so they are kept.
func fileOf(scope installer.Scope, at event.Place, name string) settings.File {
	file := settings.At(scope, at.Launch, ".cursor", name)
	if scope == installer.User {
		file = settings.At(scope, agent.Cursor.Folder(at), name)
	}
	file.Syntax, file.Disposable = jsonedit.CommentsAndTrailingCommas, true
	return file
}

// Plan implements installer.Installer.
func (Installer) Plan(host installer.Host, request installer.Request) ([]installer.Change, error) {
	if request.Scope == installer.Local {
		return nil, installer.ErrNoLocalScope
	}
	var changes settings.Changes
	if request.Hooks {
		changes.Add(table.Plan(host, request, hooks.Edit{File: fileOf(request.Scope, host.Place, "hooks.json")}))
		if request.Scope == installer.Project && !request.Remove {
			changes.Last().Step = trustWorkspace
		}
	}
	if request.Server {
		changes.Add(servers.In(fileOf(request.Scope, host.Place, "mcp.json")).Plan(host, request, servers.PlainLaunch))
	}
	return changes.Result()
}

func serverTables(at event.Place) []servers.Table {
	user, project := fileOf(installer.User, at, "mcp.json"), fileOf(installer.Project, at, "mcp.json")
	return servers.AllIn([]settings.File{user, project})
}

// Servers implements installer.Installer.
func (Installer) Servers(at event.Place) ([]installer.Server, error) {
	return servers.List(agent.Cursor.ID, serverTables(at))
}

// ServerFiles implements installer.Installer.
func (Installer) ServerFiles(at event.Place) []string { return servers.Paths(serverTables(at)) }
