package opencode

import (
	"os"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/installer/internal/servers"
	"github.com/ov-guard/ov/installer/internal/settings"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
)

// serversIn returns the servers of the two configs that a folder may hold.
func serversIn(scope installer.Scope, dir string) []servers.Table {
	return []servers.Table{serversAt(scope, dir, "opencode.json"), serversAt(scope, dir, "opencode.jsonc")}
}

func serversAt(scope installer.Scope, elements ...string) servers.Table {
	file := settings.At(scope, elements...)
	file.Syntax, file.Disposable = jsonedit.CommentsAndTrailingCommas, true
	return servers.Table{File: file, Keys: []string{agent.OpenCode.ServersKey}}
}

// tableForVault picks the config that has a server of ov's name, or else the strongest that exists, or else the first.
func tableForVault(tables []servers.Table) servers.Table {
	picked := tables[0]
	for _, table := range tables {
		if doc, err := table.Load(); err == nil && doc.Root.Get(agent.OpenCode.ServersKey, installer.Name) != nil {
			return table
		}
		if _, err := os.Stat(table.Path); err == nil {
			picked = table
		}
	}
	return picked
}

func (i Installer) serverTables(at event.Place) []servers.Table {
	tables := []servers.Table{serversAt(installer.User, agent.OpenCode.Folder(at), "config.json")}
	if file := at.Getenv("OPENCODE_CONFIG"); file != "" {
		tables = append(tables, serversAt(installer.User, at.Absolute(file)))
	}
	for _, folder := range folders(at) {
		tables = append(tables, serversIn(folder.Scope, folder.Path)...)
	}
	for _, dir := range projectDirs(at) {
		tables = append(tables, serversIn(installer.Project, dir)...)
	}
	return append(tables, serversIn(installer.Managed, i.System+"/etc/opencode")...)
}

// Servers implements installer.Installer.
func (i Installer) Servers(at event.Place) ([]installer.Server, error) {
	return servers.List(agent.OpenCode.ID, i.serverTables(at))
}

// ServerFiles implements installer.Installer.
func (i Installer) ServerFiles(at event.Place) []string { return servers.Paths(i.serverTables(at)) }
