package installer

import (
	"errors"
	"strings"

	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
)

// Request says what to install or remove, and where.
type Request struct {
	// Hooks stands for all that guards: hooks, modules and plugins. Server is the vault's MCP server.
	Hooks, Server bool
	Remove        bool
	Scope         Scope
	Options       hookcmd.Options
	AllowRoot     bool
}

// Command returns, for a message, the command line that makes the request for an agent.
func (r Request) Command(id event.Agent) string {
	words := []string{Name}
	switch {
	case r.Hooks && !r.Server:
		words = append(words, "hook")
	case r.Server && !r.Hooks:
		words = append(words, "mcp")
	}
	if r.Remove {
		words = append(words, "uninstall", string(id))
	} else {
		words = append(words, "install", string(id))
	}
	if r.Scope != User {
		words = append(words, "--scope", string(r.Scope))
	}
	if r.AllowRoot {
		words = append(words, "--allow-root")
	}
	if r.Options != hookcmd.Defaults() && r.Options != (hookcmd.Options{}) {
		words = append(words, r.Options.Flags()...)
	}
	return "`" + strings.Join(words, " ") + "`"
}

// Change is what a request would do to one file.
type Change struct {
	// What names ov's part of the file for a message, such as "ov's hooks".
	What string
	Path string
	// Changed is false if the file is already as it should be.
	Changed bool
	// Fragment holds ov's own entries, to be written or removed, in the file's
	// syntax. It holds nothing else of the file, which may have secrets.
	Fragment []byte
	Warnings []string
	// Step is what the user must then do in the agent, besides restarting it.
	Step string
	// Apply makes the change, on the file as it is by then.
	Apply func() error
}

// ErrNoLocalScope is the refusal of the Local scope by an agent that has none.
var ErrNoLocalScope = errors.New("this agent has no settings for one user in one project; use --scope user or project")
