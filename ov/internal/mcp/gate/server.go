package gate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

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

type object = map[string]any

// decode reads JSON into maps. A struct would fold the case of keys, and so read another definition than the client does.
func decode(content []byte) (object, error) {
	var document object
	err := json.Unmarshal(bytes.TrimPrefix(content, []byte("\ufeff")), &document)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d is not valid JSON", 1+bytes.Count(content[:min(int(syntax.Offset), len(content))], []byte("\n")))
	} else if err != nil {
		return nil, errors.New("this is not a JSON object")
	}
	return document, nil
}

// definitionOf reads a server's object, and reports false if it neither starts nor reaches anything.
func definitionOf(value any) (mcpsource.Definition, bool) {
	fields, _ := value.(object)
	text := func(value any) string {
		if value == nil {
			return ""
		}
		return fmt.Sprint(value)
	}
	texts := func(key string) map[string]string {
		members, _ := fields[key].(object)
		all := make(map[string]string, len(members))
		for name, member := range members {
			all[name] = text(member)
		}
		return all
	}
	d := mcpsource.Definition{Command: text(fields["command"]), Env: texts("env"), URL: text(fields["url"]),
		Headers: texts("headers"), HeadersHelper: text(fields["headersHelper"])}
	args, _ := fields["args"].([]any)
	for _, arg := range args {
		d.Args = append(d.Args, text(arg))
	}
	return d, d.Command != "" || d.URL != ""
}

// entry is a server in a settings file. Project is set for one of ~/.claude.json's projects.
type entry struct {
	name, project string
	definition    mcpsource.Definition
}

// entriesIn lists the servers of a settings file, or of a plain map from names to definitions.
func entriesIn(document object) []entry {
	var all []entry
	add := func(project string, value any) {
		servers, _ := value.(object)
		for _, name := range slices.Sorted(maps.Keys(servers)) {
			if d, ok := definitionOf(servers[name]); ok {
				all = append(all, entry{name, project, d})
			}
		}
	}
	add("", document["mcpServers"])
	projects, _ := document["projects"].(object)
	for _, dir := range slices.Sorted(maps.Keys(projects)) {
		project, _ := projects[dir].(object)
		add(dir, project["mcpServers"])
	}
	if all == nil && projects == nil {
		add("", document)
	}
	return all
}

// subjectsOf returns what there is to vet of one server. ov's own needs none.
func subjectsOf(name string, d mcpsource.Definition, place target.Place, pluginRoot string) []Subject {
	if filepath.Base(d.Command) == installer.Name && slices.Equal(d.Args, installer.VaultArgs()) {
		return nil
	}
	inspection := d.Inspect(map[string]string{
		"HOME": string(place.Home), "PWD": place.Dir, agent.ClaudeCode.ProjectVariable: place.Dir, "CLAUDE_PLUGIN_ROOT": pluginRoot})
	var subjects []Subject
	for _, origin := range inspection.Origins {
		subjects = append(subjects, Subject{Server: target.Label(name), Target: target.Of(origin, place), Definition: inspection})
		inspection.Findings = nil // they are told once
	}
	return subjects
}

func configuredSubjects(server installer.Server, place target.Place) []Subject {
	document, _ := decode(server.Definition) // what is no object defines nothing
	d, ok := definitionOf(document)
	if !ok || server.Plugin == installer.Name && server.Name == installer.Name {
		return nil
	}
	pluginRoot := filepath.Dir(server.Path)
	if filepath.Base(pluginRoot) == ".claude-plugin" {
		pluginRoot = filepath.Dir(pluginRoot)
	}
	subjects := subjectsOf(server.Name, d, place, pluginRoot)
	for i := range subjects {
		subjects[i].Scope = string(server.Scope)
	}
	return subjects
}
