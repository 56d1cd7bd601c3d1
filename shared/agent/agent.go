// Package agent is what ov knows of each coding agent as plain data: its
// programs, its files, its variables and its names for events and tools.
package agent

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/shared/event"
)

// Profile is one agent. Its patterns are matched against a whole path in lower case, and * in them is any text.
type Profile struct {
	ID    event.Agent
	Title string
	// Programs are its names on PATH, the usual one first. Packages are its names on npm.
	Programs, Packages []string

	// UserFolder holds the user's settings, below the home directory. If FolderVariable
	// is set, the folder is at FolderInVariable below that variable's value instead.
	UserFolder, FolderVariable, FolderInVariable string
	// ProjectVariable tells a hook in which directory the agent was started.
	ProjectVariable string

	// Settings are the endings of the folders and files that hold any of its settings.
	Settings []string
	// HookFiles are the patterns of the files that hold ov's hooks or can switch them off.
	HookFiles []string
	// ServerFiles are those of the files that define MCP servers, and Logins of those that hold its credentials.
	ServerFiles, Logins []string
	// ServersKey is where such a file keeps its servers.
	ServersKey string

	// Events are its names for the phases. One that ov does not use is empty.
	Events EventNames
	Tools  []Tools
	// Transcripts is the folder of its past sessions, below the user's. It is empty if they are no plain files.
	Transcripts string
}

const (
	// UsualServersKey is most agents' ServersKey.
	UsualServersKey = "mcpServers"
	// ProjectsKey is where a user's file keeps the settings of each project.
	ProjectsKey = "projects"
)

// EventNames holds a name for each phase.
type EventNames [event.SettingsChange + 1]string

// Tools are an agent's names for the tools of one class.
type Tools struct {
	Class event.Class
	Names []string
}

// All returns every agent, Claude Code first.
func All() []*Profile { return all[:] }

// ByID returns the agent with that id, or nil.
func ByID(id event.Agent) *Profile {
	return first(func(p *Profile) bool { return p.ID == id })
}

// ByProgram returns the agent that a program's or an npm package's name starts, with or without a version, or nil.
func ByProgram(name string) *Profile {
	if version := strings.LastIndexByte(name, '@'); version > 0 {
		name = name[:version]
	}
	return first(func(p *Profile) bool {
		return slices.Contains(p.Programs, name) || slices.ContainsFunc(p.Packages, func(pkg string) bool {
			return pkg == name || strings.HasSuffix(pkg, "/"+name)
		})
	})
}

// ByTool returns the first agent that has a tool of that name, or nil.
func ByTool(tool string) *Profile {
	return first(func(p *Profile) bool { return p.ClassOf(tool) != "" })
}

// IsProjectVariable reports whether an agent keeps the project's directory in the named variable.
func IsProjectVariable(name string) bool {
	return name != "" && first(func(p *Profile) bool { return p.ProjectVariable == name }) != nil
}

func first(wanted func(*Profile) bool) *Profile {
	if i := slices.IndexFunc(All(), wanted); i >= 0 {
		return all[i]
	}
	return nil
}

// ClassOf returns the class of one of the agent's own tools, or "".
func (p *Profile) ClassOf(tool string) event.Class {
	for _, tools := range p.Tools {
		if slices.Contains(tools.Names, tool) {
			return tools.Class
		}
	}
	return ""
}
