package gate

import (
	"path/filepath"

	"github.com/ov-guard/ov/detectors/mcpsource"
	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/ov/internal/mcp/target"
	"github.com/ov-guard/ov/shared/agent"
)

// Subject is one thing to vet: a target, with the definition that led to it if there was one.
type Subject struct {
	// Server is the name in the client's settings, if it has one, and Scope says which settings.
	Server, Scope string
	Target        target.Target
	Definition    mcpsource.Inspection
}

// subjectsOf returns what there is to vet of one server. ov's own needs none.
func subjectsOf(name string, d installer.Definition, place target.Place, pluginRoot string) []Subject {
	if d.VaultCommand() != "" {
		return nil
	}
	variables := map[string]string{
		"HOME": string(place.Home), "userHome": string(place.Home),
		"PWD": place.Dir, "workspaceFolder": place.Dir, "CLAUDE_PLUGIN_ROOT": pluginRoot,
	}
	for _, profile := range agent.All() {
		if profile.ProjectVariable != "" {
			variables[profile.ProjectVariable] = place.Dir
		}
	}
	if d.Dir != "" {
		place.Dir = place.Resolve(mcpsource.Expand(d.Dir, variables))
	}
	inspection := mcpsource.Definition(d).Inspect(variables)
	var subjects []Subject
	for _, origin := range inspection.Origins {
		code := target.Of(origin, place)
		subjects = append(subjects, Subject{Server: target.Label(name), Target: code, Definition: inspection})
		inspection.Findings = nil // they are told once
	}
	return subjects
}

// pendingSubjects returns what there is to vet of the servers in a file that no agent has loaded yet.
func pendingSubjects(servers []installer.Server, place target.Place) []Subject {
	var subjects []Subject
	for _, server := range servers {
		place := place
		if filepath.IsAbs(server.Project) {
			place.Dir = server.Project
		}
		subjects = append(subjects, subjectsOf(server.Name, server.Definition, place, place.Dir)...)
	}
	return subjects
}

func configuredSubjects(server installer.Server, place target.Place) []Subject {
	if server.Empty() || server.Plugin == installer.Name && server.Name == installer.Name {
		return nil
	}
	pluginRoot := filepath.Dir(server.Path)
	if filepath.Base(pluginRoot) == ".claude-plugin" {
		pluginRoot = filepath.Dir(pluginRoot)
	}
	subjects := subjectsOf(server.Name, server.Definition, place, pluginRoot)
	for i := range subjects {
		subjects[i].Scope = string(server.Scope)
	}
	return subjects
}
