package gate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/jsonc"

	"github.com/ov-guard/ov/detectors/mcpsource"
	"github.com/ov-guard/ov/ov/internal/mcp/target"
)

type object = map[string]any

// decode reads an agent's settings, in the format that the file's name gives.
func decode(path string, content []byte) (object, error) {
	if !isTOML(path) {
		return decodeJSON(content)
	}
	var document object
	if toml.Unmarshal(bytes.TrimPrefix(content, []byte("\ufeff")), &document) != nil {
		return nil, errors.New("this is not valid TOML")
	}
	return document, nil
}

func isTOML(path string) bool { return strings.EqualFold(filepath.Ext(path), ".toml") }

// decodeJSON reads JSON, with or without comments, into maps. A struct would fold the case of keys,
// and so read another definition than the client does.
func decodeJSON(content []byte) (object, error) {
	var document object
	content = jsonc.ToJSON(bytes.TrimPrefix(content, []byte("\ufeff")))
	err := json.Unmarshal(content, &document)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		before := content[:min(int(syntax.Offset), len(content))]
		return nil, fmt.Errorf("line %d is not valid JSON", 1+bytes.Count(before, []byte("\n")))
	} else if err != nil {
		return nil, errors.New("this is not a JSON object")
	}
	return document, nil
}

// definitionOf reads a server's object in any agent's spelling.
// It is not ok if that neither starts nor reaches anything.
func definitionOf(value any) (d mcpsource.Definition, ok bool) {
	fields, _ := value.(object)
	command := append(textList(fields["command"]), textList(fields["args"])...)
	if fields["command"] != nil && len(command) > 0 {
		d.Command, d.Args = command[0], command[1:]
	}
	d.Dir = text(fields["cwd"])
	d.Env = textMap(fields["env"], fields["environment"])
	d.URL = cmp.Or(text(fields["httpUrl"]), text(fields["url"]))
	d.Headers = textMap(fields["headers"], fields["http_headers"])
	if token := text(fields["bearer_token"]); token != "" {
		d.Headers["Authorization"] = "Bearer " + token
	}
	d.HeadersHelper = text(fields["headersHelper"])
	return d, d.Command != "" || d.URL != ""
}

// text returns a value as text, with OpenCode's and Cursor's references to variables written as ${NAME}.
func text(value any) string {
	if value == nil {
		return ""
	}
	return strings.ReplaceAll(strings.ReplaceAll(fmt.Sprint(value), "${env:", "${"), "{env:", "${")
}

// textList reads an array, or one value.
func textList(value any) []string {
	items, isArray := value.([]any)
	if !isArray && value != nil {
		items = []any{value}
	}
	var all []string
	for _, item := range items {
		all = append(all, text(item))
	}
	return all
}

func textMap(objects ...any) map[string]string {
	all := map[string]string{}
	for _, value := range objects {
		members, _ := value.(object)
		for name, member := range members {
			all[name] = text(member)
		}
	}
	return all
}

// entry is a server in a settings file. Project is set for one of ~/.claude.json's projects.
type entry struct {
	name, project string
	definition    mcpsource.Definition
}

// entriesIn lists the servers of a settings file. One that holds nothing else may be a plain map of them.
func entriesIn(document object, onlyServers bool) []entry {
	var all []entry
	add := func(project string, value any) {
		servers, _ := value.(object)
		for _, name := range slices.Sorted(maps.Keys(servers)) {
			if d, ok := definitionOf(servers[name]); ok {
				all = append(all, entry{name, project, d})
			}
		}
	}
	for _, key := range [...]string{"mcpServers", "mcp_servers", "mcp"} {
		add("", document[key])
	}
	projects, _ := document["projects"].(object)
	for _, dir := range slices.Sorted(maps.Keys(projects)) {
		project, _ := projects[dir].(object)
		add(dir, project["mcpServers"])
	}
	if all == nil && projects == nil && onlyServers {
		add("", document)
	}
	return all
}

func (e entry) subjects(place target.Place) []Subject {
	if filepath.IsAbs(e.project) {
		place.Dir = e.project
	}
	return subjectsOf(e.name, e.definition, place, place.Dir)
}
