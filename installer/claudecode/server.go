package claudecode

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/installer/internal/servers"
	"github.com/ov-guard/ov/installer/internal/settings"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
)

const serversFile = ".mcp.json"

func vaultLaunch(program string) any {
	return servers.Launch{Type: "stdio", Command: program, Args: installer.VaultArgs()}
}

// serversOf returns the place of a scope's servers.
func (p place) serversOf(scope installer.Scope) servers.Table {
	switch scope {
	case installer.Project:
		return servers.In(settings.At(scope, p.dir, serversFile))
	case installer.Local:
		keys := []string{agent.ProjectsKey, dirs.ProjectKey(p.projectRoot()), servers.Key}
		return servers.Table{File: p.stateFile(), Keys: keys}
	default:
		return servers.In(p.stateFile())
	}
}

// projectServers lists the .mcp.json of the directory and of every folder above it.
func (p place) projectServers() []servers.Table {
	var tables []servers.Table
	for dir, below := p.dir, ""; dir != below; dir, below = filepath.Dir(dir), dir {
		tables = append(tables, p.in(dir).serversOf(installer.Project))
	}
	return tables
}

// ServerFiles implements installer.Installer.
func (i Installer) ServerFiles(at event.Place) []string {
	p := i.at(at)
	return append([]string{p.stateFile().Path}, servers.Paths(p.projectServers())...)
}

// Servers implements installer.Installer.
func (i Installer) Servers(at event.Place) ([]installer.Server, error) {
	p := i.at(at)
	own, errOwn := p.stateServers()
	managed := servers.In(settings.At(installer.Managed, p.managedDir, "managed-mcp.json"))
	shared, errShared := servers.List(agent.ClaudeCode.ID, append(p.projectServers(), managed))
	plugins, errPlugins := p.enabledPlugins()
	extra, errExtra := p.extensionServers()
	all, errs := slices.Concat(own, shared, extra), []error{errOwn, errShared, errPlugins, errExtra}
	for _, plugin := range plugins {
		brought, err := plugin.servers()
		all, errs = append(all, brought...), append(errs, err)
	}
	return all, errors.Join(errs...)
}

// stateServers reads the state file once: it grows with every project, and hooks wait for this.
func (p place) stateServers() ([]installer.Server, error) {
	user, local := p.serversOf(installer.User), p.serversOf(installer.Local)
	doc, err := user.Load(user.Keys, local.Keys)
	if err != nil {
		return nil, err
	}
	local.Scope = installer.Local
	return append(user.Servers(agent.ClaudeCode.ID, doc.Root), local.Servers(agent.ClaudeCode.ID, doc.Root)...), nil
}

// servers lists those that the plugin brings. Its manifest may hold definitions, or name one or more files of them.
func (p plugin) servers() ([]installer.Server, error) {
	var (
		all  []installer.Server
		errs []error
	)
	read := func(name string) (servers.Table, *jsonedit.Value) {
		table := servers.Table{File: settings.At(installer.Plugin, p.dir, name)}
		doc, err := table.Load()
		if err != nil {
			errs = append(errs, err)
			return table, nil
		}
		return table, doc.Root
	}
	manifest, content := read(pluginManifest)
	listed, files := content.Get(servers.Key), []string{serversFile}
	for _, item := range append(listed.Items(), listed) {
		all = append(all, manifest.Servers(agent.ClaudeCode.ID, item)...)
		if name := filepath.Clean(item.Text()); filepath.Ext(name) == ".json" && !slices.Contains(files, name) {
			files = append(files, name)
		}
	}
	for _, name := range files {
		file, content := read(name)
		all = append(all, file.Servers(agent.ClaudeCode.ID, cmp.Or(content.Get(servers.Key), content))...)
	}
	for i := range all {
		all[i].Plugin = p.name
	}
	return all, errors.Join(errs...)
}
