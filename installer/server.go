package installer

import (
	"path/filepath"
	"slices"

	"github.com/ov-guard/ov/shared/event"
)

// Server is a configured MCP server.
type Server struct {
	Source
	Agent event.Agent
	// Name is the server's key in its file.
	Name string
	// Plugin is the name of the plugin that brings it, if one does.
	Plugin string
	// Project is the folder for which it is defined, if ServersIn found it in a file of many projects.
	Project string
	Definition
	// Disabled is set if its own entry switches it off.
	Disabled bool
}

// VaultArgs returns the arguments with which ov is the vault's server.
func VaultArgs() []string { return []string{"mcp", "serve"} }

// VaultCommand returns the program that the definition runs if it is the vault's, and else "".
func (d Definition) VaultCommand() string {
	if filepath.Base(d.Command) != Name || !slices.Equal(d.Args, VaultArgs()) {
		return ""
	}
	return d.Command
}
