// Package servers lists the MCP servers in an agent's JSON files, and registers the vault's among them.
package servers

import (
	"errors"
	"slices"
	"strconv"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/installer/internal/settings"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
)

const (
	// What is the name of the vault's server in a message.
	What = "the vault's MCP server"
	// Key is where most agents keep their servers.
	Key = agent.UsualServersKey
)

// Table is the place of some servers: a file, and the keys that lead to them.
type Table struct {
	settings.File
	Keys []string
}

// In returns the table under the usual key of a file.
func In(file settings.File) Table { return Table{File: file, Keys: []string{Key}} }

// AllIn returns the tables under the usual key of the files, each once.
func AllIn(files []settings.File) []Table {
	var tables []Table
	for _, file := range settings.Distinct(files) {
		tables = append(tables, In(file))
	}
	return tables
}

// Launch is the part of a definition that says how most agents start a server.
type Launch struct {
	Type    string   `json:"type,omitempty"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

// PlainLaunch defines the vault's server for an agent that needs no type.
func PlainLaunch(program string) any { return Launch{Command: program, Args: installer.VaultArgs()} }

// List returns the servers in the tables. The error names each file that could not be read.
func List(id event.Agent, tables []Table) ([]installer.Server, error) {
	var (
		servers []installer.Server
		errs    []error
	)
	for _, table := range tables {
		doc, err := table.Load(table.Keys)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		servers = append(servers, table.Servers(id, doc.Root)...)
	}
	return servers, errors.Join(errs...)
}

// Paths returns the tables' files.
func Paths(tables []Table) []string {
	paths := make([]string, len(tables))
	for i, table := range tables {
		paths[i] = table.Path
	}
	return paths
}

// Servers returns the table's servers, given its file's content.
func (t Table) Servers(id event.Agent, root *jsonedit.Value) []installer.Server {
	var servers []installer.Server
	for _, member := range root.Get(t.Keys...).Members() {
		server := installer.NewServer(member.Key, jsonedit.As[any](member.Value))
		server.Source, server.Agent = t.Source, id
		servers = append(servers, server)
	}
	return servers
}

// Plan works out the change that registers or removes the vault's server, which define spells
// for a program. It approves none of its tools, and leaves another server of the same name alone.
func (t Table) Plan(
	host installer.Host, request installer.Request, define func(program string) any,
) (installer.Change, error) {
	program, warnings, err := host.Program(request)
	if err != nil {
		return installer.Change{}, err
	}
	change, err := t.PlanJSON(host, What, func(doc *jsonedit.Document) (*jsonedit.Value, error) {
		old, err := t.find(doc)
		if err != nil {
			return nil, err
		}
		oldProgram := installer.NewServer(installer.Name, jsonedit.As[any](old)).VaultCommand()
		switch {
		case request.Remove && oldProgram == "":
			return jsonedit.NewObject(), nil
		case request.Remove:
			doc.Root.Prune(old)
			return t.Put(jsonedit.NewObject(), define(oldProgram)), nil
		case old != nil && oldProgram == "":
			return nil, doc.Errorf(old, "another MCP server is named %q; rename or remove it", installer.Name)
		}
		t.Put(doc.Root, define(program))
		return t.Put(jsonedit.NewObject(), define(program)), nil
	})
	change.Warnings = warnings
	return change, err
}

// find returns the definition that has ov's name, if there is one.
func (t Table) find(doc *jsonedit.Document) (*jsonedit.Value, error) {
	value := doc.Root
	for _, key := range t.Keys {
		value = value.Get(key)
		if err := doc.Expect(value, strconv.Quote(key), jsonedit.Object); err != nil {
			return nil, err
		}
	}
	return value.Get(installer.Name), nil
}

// Put writes the vault's server into root, keeping what else its definition holds, such as "env".
func (t Table) Put(root *jsonedit.Value, definition any) *jsonedit.Value {
	server := root
	for _, key := range slices.Concat(t.Keys, []string{installer.Name}) {
		server = server.Ensure(key, jsonedit.Object)
	}
	for _, member := range jsonedit.From(definition).Members() {
		if member.Key == "command" || server.Get(member.Key) == nil {
			server.Set(member.Key, member.Value)
		}
	}
	return root
}
