package installer

import (
	"encoding/json"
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
	// Definition is a JSON object in the shape that most agents use, whatever this one's is: command,
	// args and env, or url and headers. Nothing in it is expanded, and it may hold credentials.
	Definition []byte
}

// VaultArgs returns the arguments with which ov is the vault's server.
func VaultArgs() []string { return []string{"mcp", "serve"} }

// VaultCommand returns the program that the server runs if it is the vault's, and else "".
func (s Server) VaultCommand() string {
	var launch struct {
		Command string   `json:"command"`
		Args    []string `json:"args"`
	}
	if json.Unmarshal(s.Definition, &launch) != nil || filepath.Base(launch.Command) != Name {
		return ""
	}
	if !slices.Equal(launch.Args, VaultArgs()) {
		return ""
	}
	return launch.Command
}

// Disabled reports whether the definition itself switches the server off.
func (s Server) Disabled() bool {
	state := struct {
		Enabled bool `json:"enabled"`
	}{true}
	return json.Unmarshal(s.Definition, &state) == nil && !state.Enabled
}
