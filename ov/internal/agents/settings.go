package agents

import (
	"github.com/ov-guard/ov/installer/claudecode"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
)

type (
	// Server is a configured MCP server.
	Server = claudecode.Server
	// Rule is one of the user's own permission rules.
	Rule = claudecode.Rule
)

// Servers lists the MCP servers that an agent started at a place would run.
// The error names each file that could not be read; the others' servers are still returned.
func Servers(at event.Place) ([]Server, error) { return claudecode.At(at.Home, at.Launch).Servers() }

// ServerFiles lists, without opening any, the files in which a user defines those servers.
func ServerFiles(at event.Place) []string { return claudecode.At(at.Home, at.Launch).ServerFiles() }

// AskRules lists the user's rules that make the agent prompt. It also looks in the default
// folder, which a project's settings could hide by setting a variable for hooks,
// and in the main checkout, whose local settings a linked worktree shares.
func AskRules(at event.Place) ([]Rule, error) {
	place := claudecode.At(at.Home, at.Launch)
	rules, err := place.AskRules()
	other := place
	other.ConfigDir, other.Dir = "", dirs.ProjectKey(at.Project)
	if err != nil || other == place {
		return rules, err
	}
	more, err := other.AskRules()
	return append(rules, more...), err
}
