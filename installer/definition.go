package installer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/installer/internal/tomledit"
	"github.com/ov-guard/ov/shared/agent"
)

// Definition is how an agent starts or reaches a server. It may hold credentials, and refers to variables as ${NAME}.
type Definition struct {
	Command       string
	Args          []string
	Env           map[string]string
	Dir           string
	URL           string
	Headers       map[string]string
	HeadersHelper string
}

// Empty reports whether the definition neither starts nor reaches anything.
func (d Definition) Empty() bool { return d.Command == "" && d.URL == "" }

// object is decoded JSON or TOML. A struct would fold the case of keys, and so read another definition than the agent.
type object = map[string]any

// NewServer reads a server's decoded entry, in any agent's spelling.
func NewServer(name string, entry any) Server {
	fields, _ := entry.(object)
	d := Definition{
		Env:           textMap(fields["env"], fields["environment"]),
		Dir:           text(fields["cwd"]),
		URL:           cmp.Or(text(fields["httpUrl"]), text(fields["url"])),
		Headers:       textMap(fields["headers"], fields["http_headers"]),
		HeadersHelper: text(fields["headersHelper"]),
	}
	if command := textList(fields["command"]); command != nil {
		d.Command, d.Args = command[0], slices.Concat(command[1:], textList(fields["args"]))
	}
	if token := text(fields["bearer_token"]); token != "" {
		d.Headers["Authorization"] = "Bearer " + token
	}
	return Server{Name: name, Definition: d, Disabled: fields["enabled"] == false}
}

// ServersIn lists the servers that some content would define at a path, for whichever agent reads it.
// Where the content can be nothing but servers, it may also be a plain map of them, or one with no name.
func ServersIn(path string, content []byte, onlyServers bool) ([]Server, error) {
	document, err := decode(path, content)
	if err != nil {
		return nil, err
	}
	var keys []string
	for _, profile := range agent.All() {
		keys = append(keys, profile.ServersKey)
	}
	slices.Sort(keys)
	var all []Server
	for _, key := range slices.Compact(keys) {
		all = append(all, serversOf(document[key], "")...)
	}
	projects, _ := document[agent.ProjectsKey].(object)
	for _, dir := range slices.Sorted(maps.Keys(projects)) {
		project, _ := projects[dir].(object)
		all = append(all, serversOf(project[agent.UsualServersKey], dir)...)
	}
	if all == nil && projects == nil && onlyServers {
		return append(serversOf(object{"": document}, ""), serversOf(document, "")...), nil
	}
	return all, nil
}

// TooDeep reports whether an error of ServersIn is of content that ov does not read, though an agent would.
func TooDeep(err error) bool { return errors.Is(err, jsonedit.ErrNested) }

func serversOf(table any, project string) []Server {
	entries, _ := table.(object)
	var servers []Server
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if server := NewServer(name, entries[name]); !server.Empty() {
			server.Project = project
			servers = append(servers, server)
		}
	}
	return servers
}

// decode reads settings in the format that the file's name gives, as leniently as any agent does.
func decode(path string, content []byte) (document object, err error) {
	if strings.EqualFold(filepath.Ext(path), ".toml") {
		err = tomledit.Decode(content, &document)
	} else {
		var parsed *jsonedit.Document
		if parsed, err = jsonedit.CommentsAndTrailingCommas.Parse(content); err == nil {
			document = jsonedit.As[object](parsed.Root)
		}
	}
	if err == nil && len(document) == 0 {
		err = errors.New("it is empty")
	}
	return document, err
}

// text returns a scalar as text, with OpenCode's and Cursor's references to variables written as ${NAME}.
func text(value any) string {
	if _, isObject := value.(object); isObject || value == nil {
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
