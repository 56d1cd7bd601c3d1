package claudecode

import (
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/ov-guard/ov/installer/internal/jsonedit"
)

// ServerName is the name under which the vault's MCP server is registered.
const ServerName = "ov"

const (
	serversKey  = "mcpServers"
	serversFile = ".mcp.json"
)

// Server is a configured MCP server.
type Server struct {
	Source
	// Name is the server's key in its file.
	Name string
	// Plugin is the name of the plugin that brings it, if one does.
	Plugin string
	// Definition is the server's JSON object as written, with nothing expanded. It may hold credentials.
	Definition []byte
}

// VaultCommand returns the program that the server runs if it is the vault's, and else "".
func (s Server) VaultCommand() string {
	var started launch
	if json.Unmarshal(s.Definition, &started) != nil || !started.isVault() {
		return ""
	}
	return started.Command
}

// Servers lists the MCP servers that are configured here, in every scope. The
// error names each file that could not be read; the others' servers are still returned.
func (p Place) Servers() ([]Server, error) {
	var (
		servers []Server
		errs    []error
	)
	read := func(path string, only ...[]string) *jsonedit.Value {
		doc, err := load(path, only...)
		if err != nil {
			errs = append(errs, err)
			return nil
		}
		return doc.Root
	}
	add := func(source Source, plugin string, definitions *jsonedit.Value) {
		for _, member := range definitions.Members() {
			servers = append(servers, Server{source, member.Key, plugin, member.Value.Compact()})
		}
	}
	// The state file grows with every project, and hooks wait for this.
	statePath, userKeys := p.serversAt(User)
	_, localKeys := p.serversAt(Local)
	state := read(statePath, userKeys, localKeys)
	add(Source{User, statePath}, "", state.Get(userKeys...))
	add(Source{Local, statePath}, "", state.Get(localKeys...))
	for _, path := range p.ServerFiles()[1:] {
		add(Source{Project, path}, "", read(path).Get(serversKey))
	}
	managed := filepath.Join(p.ManagedDir, "managed-mcp.json")
	add(Source{Managed, managed}, "", read(managed).Get(serversKey))
	plugins, err := p.enabledPlugins()
	errs = append(errs, err)
	for _, plugin := range plugins {
		// A manifest may hold definitions, or name one or more files of them.
		manifest := filepath.Join(plugin.dir, pluginManifest)
		listed := read(manifest).Get(serversKey)
		files := []string{serversFile}
		for _, item := range append(listed.Items(), listed) {
			add(Source{Plugin, manifest}, plugin.name, item)
			if name := filepath.Clean(item.Text()); filepath.Ext(name) == ".json" && !slices.Contains(files, name) {
				files = append(files, name)
			}
		}
		for _, name := range files {
			path := filepath.Join(plugin.dir, name)
			file := read(path)
			add(Source{Plugin, path}, plugin.name, cmp.Or(file.Get(serversKey), file))
		}
	}
	return servers, errors.Join(errs...)
}

// ServerFiles lists the files in which a user defines servers. Claude Code reads the .mcp.json of every folder above it too.
func (p Place) ServerFiles() []string {
	files := []string{p.stateFile()}
	for dir, below := p.Dir, ""; dir != below; dir, below = filepath.Dir(dir), dir {
		files = append(files, filepath.Join(dir, serversFile))
	}
	return files
}

// serversAt returns the file that holds a scope's servers, and the keys that lead to them.
func (p Place) serversAt(scope Scope) (path string, keys []string) {
	switch scope {
	case Project:
		return filepath.Join(p.Dir, serversFile), []string{serversKey}
	case Local:
		return p.stateFile(), []string{"projects", p.projectKey(), serversKey}
	default:
		return p.stateFile(), []string{serversKey}
	}
}

// launch is the part of a server's definition that says how it is started.
type launch struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

func vaultLaunch(path string) launch { return launch{"stdio", path, []string{"mcp", "serve"}} }

func (l launch) isVault() bool {
	return filepath.Base(l.Command) == program && slices.Equal(l.Args, vaultLaunch("").Args)
}

// InstallServer registers the vault's MCP server. It approves nothing: Claude Code asks before each of its tools.
func (h Host) InstallServer(request Request) (Change, error) {
	if err := h.admit(request); err != nil {
		return Change{}, err
	}
	command, warnings, err := h.command(request.Scope)
	if err != nil {
		return Change{}, err
	}
	path, keys := h.serversAt(request.Scope)
	change, err := h.apply(request, path, func(doc *jsonedit.Document) (*jsonedit.Value, error) {
		old, err := findServer(doc, keys)
		if err != nil {
			return nil, err
		}
		if old != nil && !jsonedit.As[launch](old).isVault() {
			return nil, doc.Errorf(old, "another MCP server is named %q; rename or remove it", ServerName)
		}
		putServer(doc.Root, keys, vaultLaunch(command))
		return putServer(jsonedit.NewObject(), keys, vaultLaunch(command)), nil
	})
	change.Warnings = warnings
	return change, err
}

// UninstallServer removes the vault's MCP server, and no other of the same name.
func (h Host) UninstallServer(request Request) (Change, error) {
	if err := h.admit(request); err != nil {
		return Change{}, err
	}
	path, keys := h.serversAt(request.Scope)
	change, err := h.apply(request, path, func(doc *jsonedit.Document) (*jsonedit.Value, error) {
		old, err := findServer(doc, keys)
		started := jsonedit.As[launch](old)
		if err != nil || !started.isVault() {
			return jsonedit.NewObject(), err
		}
		doc.Root.Prune(old)
		return putServer(jsonedit.NewObject(), keys, started), nil
	})
	change.Removal = true
	return change, err
}

// findServer returns the definition that has ov's name, if there is one.
func findServer(doc *jsonedit.Document, keys []string) (*jsonedit.Value, error) {
	value := doc.Root
	for _, key := range keys {
		value = value.Get(key)
		if err := doc.Expect(value, strconv.Quote(key), jsonedit.Object); err != nil {
			return nil, err
		}
	}
	return value.Get(ServerName), nil
}

// putServer writes the server into root, keeping what else its definition holds, such as "env".
func putServer(root *jsonedit.Value, keys []string, started launch) *jsonedit.Value {
	definition := root
	for _, key := range slices.Concat(keys, []string{ServerName}) {
		definition = definition.Ensure(key, jsonedit.Object)
	}
	for _, member := range jsonedit.From(started).Members() {
		definition.Set(member.Key, member.Value)
	}
	return root
}
