package codex

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/rewrite"
	"github.com/ov-guard/ov/installer/internal/servers"
	"github.com/ov-guard/ov/installer/internal/settings"
	"github.com/ov-guard/ov/installer/internal/tomledit"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
)

const (
	// terminals is the feature that lets the agent type into a running shell, where no hook sees its commands.
	terminals = "unified_exec_tty"
	// terminalsNote tells the line that ov added from the user's own choice.
	terminalsNote = "# set by ov: no hook sees what is typed into a terminal"
)

// config is what a config.toml or an administrator's requirements.toml says about hooks and servers.
type config struct {
	installer.Source `toml:"-"`
	Features         map[string]any            `toml:"features"`
	Servers          map[string]map[string]any `toml:"mcp_servers"`
	// Hooks holds hooks by their events, and under "state" the user's answers about them.
	Hooks    map[string]any `toml:"hooks"`
	Projects map[string]struct {
		Trust string `toml:"trust_level"`
	} `toml:"projects"`
	ManagedHooksOnly bool `toml:"allow_managed_hooks_only"`
}

func loadConfig(file settings.File) (config, error) {
	c := config{Source: file.Source}
	content, err := rewrite.Read(file.Path)
	if err == nil {
		err = tomledit.Decode(content, &c)
	}
	return c, file.Wrap(err)
}

func (c config) server(name string) installer.Server {
	server := installer.NewServer(name, c.Servers[name])
	server.Source, server.Agent = c.Source, agent.Codex.ID
	return server
}

// Servers implements installer.Installer. A project's are listed whether or not it is trusted yet.
func (i Installer) Servers(at event.Place) ([]installer.Server, error) {
	var (
		all  []installer.Server
		errs []error
	)
	for _, dir := range i.folders(at) {
		c, err := loadConfig(dir.configFile())
		errs = append(errs, err)
		for _, name := range slices.Sorted(maps.Keys(c.Servers)) {
			all = append(all, c.server(name))
		}
	}
	return all, errors.Join(errs...)
}

// ServerFiles implements installer.Installer.
func (i Installer) ServerFiles(at event.Place) []string {
	var files []string
	for _, dir := range i.folders(at) {
		files = append(files, dir.configFile().Path)
	}
	return files
}

// A configEdit changes a document, which held the config, and writes ov's entries into the empty part.
type configEdit func(old config, doc, part *tomledit.Document) error

func planConfig(host installer.Host, file settings.File, what string, edit configEdit) (installer.Change, error) {
	return file.Plan(host, what, func(old []byte) (content, fragment []byte, err error) {
		var c config
		doc, err := tomledit.Parse(old)
		if err = cmp.Or(err, tomledit.Decode(old, &c)); err != nil {
			return nil, nil, err
		}
		part, _ := tomledit.Parse(nil)
		if err := edit(c, doc, part); err != nil {
			return nil, nil, err
		}
		fragment, _ = part.Bytes()
		if content, err = doc.Bytes(); bytes.Equal(content, old) {
			content = nil
		}
		return content, fragment, err
	})
}

// planTerminals switches the agent's terminals off, unless the user has made a choice about them.
func planTerminals(host installer.Host, request installer.Request, file settings.File) (installer.Change, error) {
	keys := []string{"features", terminals}
	return planConfig(host, file, "a setting for "+terminals, func(c config, doc, part *tomledit.Document) error {
		part.Set(keys, false, terminalsNote)
		switch value, chosen := c.Features[terminals]; {
		case request.Remove && value == false && doc.TakeComment(keys, terminalsNote):
			doc.Delete(keys...)
		case !request.Remove && !chosen:
			doc.Set(keys, false, terminalsNote)
		}
		return nil
	})
}

func planServer(host installer.Host, request installer.Request, file settings.File) (installer.Change, error) {
	program, warnings, err := host.Program(request)
	if err != nil {
		return installer.Change{}, err
	}
	change, err := planConfig(host, file, servers.What, func(c config, doc, part *tomledit.Document) error {
		old, taken := c.Servers[installer.Name]
		oldProgram := c.server(installer.Name).VaultCommand()
		putServer(part, nil, cmp.Or(program, oldProgram))
		switch {
		case request.Remove && oldProgram != "":
			doc.Delete(agent.Codex.ServersKey, installer.Name)
		case request.Remove:
		case taken && oldProgram == "":
			return fmt.Errorf("another MCP server is named %q; rename or remove it", installer.Name)
		default:
			putServer(doc, old, program)
		}
		return nil
	})
	change.Warnings = warnings
	return change, err
}

// putServer writes what the old definition of the vault's server lacks, and keeps what else it holds.
func putServer(doc *tomledit.Document, old map[string]any, program string) {
	set := func(key string, value any) { doc.Set([]string{agent.Codex.ServersKey, installer.Name, key}, value, "") }
	if old["command"] != program {
		set("command", program)
	}
	if old["args"] == nil {
		set("args", installer.VaultArgs())
	}
	// Codex gives a server hardly any variable. These lead to the keychain, and to the settings that vault_run guards.
	passed, _ := old["env_vars"].([]any)
	wanted := slices.Clone(passed)
	for _, name := range []any{"DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", agent.Codex.FolderVariable} {
		if !slices.Contains(passed, name) {
			wanted = append(wanted, name)
		}
	}
	if len(wanted) > len(passed) {
		set("env_vars", wanted)
	}
}
