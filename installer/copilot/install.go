// Package copilot installs ov into Copilot CLI: hooks in a file of their own, and the vault's server among the others.
package copilot

import (
	"path/filepath"
	"time"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/hooks"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/installer/internal/servers"
	"github.com/ov-guard/ov/installer/internal/settings"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
)

// No matcher is written: "*" would match nothing.
var table = hooks.Table{
	Agent:       &agent.Copilot,
	Flat:        true,
	Versioned:   true,
	RefusesBOM:  true,
	Fixed:       `{"type":"command"}`,
	CommandKey:  "bash",
	TimeoutKey:  "timeoutSec",
	TimeoutUnit: time.Second,
}

// Installer is Copilot CLI's.
type Installer struct {
	// System is put before the paths of an administrator's files. It is empty but in tests.
	System string
}

// folderOf returns the folder of a scope's settings. Wherever the client is started, a project's is at its root.
func folderOf(scope installer.Scope, at event.Place) string {
	if scope == installer.User {
		return agent.Copilot.Folder(at)
	}
	return filepath.Join(at.Project, ".github")
}

func serversOf(scope installer.Scope, at event.Place) servers.Table {
	name := "mcp.json"
	if scope == installer.User {
		name = "mcp-config.json"
	}
	file := settings.At(scope, folderOf(scope, at), name)
	file.Disposable, file.Syntax = true, jsonedit.CommentsAndTrailingCommas
	return servers.In(file)
}

// Plan implements installer.Installer.
func (Installer) Plan(host installer.Host, request installer.Request) ([]installer.Change, error) {
	if request.Scope == installer.Local {
		return nil, installer.ErrNoLocalScope
	}
	var changes settings.Changes
	if request.Hooks {
		file := settings.At(request.Scope, folderOf(request.Scope, host.Place), "hooks", installer.Name+".json")
		file.Disposable = true
		changes.Add(table.Plan(host, request, hooks.Edit{File: file}))
		if request.Scope == installer.Project && !request.Remove && !trusts(host) {
			changes.Last().Step = trustFolder + " Until then it skips the project's hooks, and says nothing."
		}
	}
	if request.Server {
		changes.Add(serversOf(request.Scope, host.Place).Plan(host, request, vaultLaunch))
	}
	return changes.Result()
}

func vaultLaunch(program string) any {
	return struct {
		servers.Launch
		// Tools are those that the agent is offered. The client still asks before each.
		Tools []string `json:"tools"`
	}{servers.Launch{Type: "local", Command: program, Args: installer.VaultArgs()}, []string{"*"}}
}

func serverTables(at event.Place) []servers.Table {
	tables := []servers.Table{serversOf(installer.User, at), serversOf(installer.Project, at)}
	for _, dir := range settings.UpTo(at.Project, at.Launch) {
		tables = append(tables, servers.In(settings.At(installer.Project, dir, ".mcp.json")))
	}
	return tables
}

// Servers implements installer.Installer.
func (Installer) Servers(at event.Place) ([]installer.Server, error) {
	return servers.List(agent.Copilot.ID, serverTables(at))
}

// ServerFiles implements installer.Installer.
func (Installer) ServerFiles(at event.Place) []string { return servers.Paths(serverTables(at)) }
