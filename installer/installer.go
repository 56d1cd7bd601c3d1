// Package installer is the seam between ov and the settings of coding agents.
// It names no agent: each has a package below this one.
//
// An installer refuses before it changes anything, touches only ov's own
// entries, leaves a file alone that is already as it should be, and never
// answers for the user where an agent asks for trust.
package installer

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/ov-guard/ov/shared/event"
)

// Name is what agents know ov by: its program, its MCP server and its plugins.
const Name = "ov"

// Installer puts ov into one agent, and tells whether it works there.
type Installer interface {
	// Plan works out a request's changes, with every refusal, and writes nothing.
	Plan(Host, Request) ([]Change, error)
	// Inspect reads what the agent would load if it were started in the host's directory.
	Inspect(context.Context, Host) Inspection
	Canaries
	// Servers lists the MCP servers that the agent would run if started in the place's Launch. The error
	// names each file that could not be read; the others' servers are still returned.
	Servers(event.Place) ([]Server, error)
	// ServerFiles lists, without opening any, the files in which a user defines them.
	ServerFiles(event.Place) []string
}

// AskRuleLister is an Installer whose agent has rules that make it prompt.
type AskRuleLister interface {
	// AskRules lists the user's own. The error names each file whose rules are unknown.
	AskRules(event.Place) ([]Rule, error)
}

// ReviewInstaller is an Installer whose agent lets a hook answer its permission prompts.
type ReviewInstaller interface {
	// PlanReview adds or removes that hook. The agent waits for it until the timeout.
	PlanReview(host Host, request Request, timeout time.Duration) (Change, error)
	// ReviewSources lists the files that hold it.
	ReviewSources(event.Place) []Source
}

// Scope says whom a setting applies to.
type Scope string

// The scopes. ov writes only to the first three.
const (
	// User is this user, in every project.
	User Scope = "user"
	// Project is everyone who works in this project.
	Project Scope = "project"
	// Local is this user, in this project.
	Local Scope = "local"
	// Managed is set by the machine's administrator.
	Managed Scope = "managed"
	// Plugin comes with an enabled plugin.
	Plugin Scope = "plugin"
)

// ParseScope reads the value of --scope.
func ParseScope(name string) (Scope, error) {
	if !Scope(name).Writable() {
		return "", errors.New("the scope must be user, project or local")
	}
	return Scope(name), nil
}

// Writable reports whether ov installs into the scope.
func (s Scope) Writable() bool { return slices.Contains([]Scope{User, Project, Local}, s) }

// Source is a file that an agent loads.
type Source struct {
	Scope Scope  `json:"scope"`
	Path  string `json:"path"`
}

// Rule is one of the user's own permission rules.
type Rule struct {
	Source
	// Text is the rule as written, such as "Bash(git push *)".
	Text string
}
