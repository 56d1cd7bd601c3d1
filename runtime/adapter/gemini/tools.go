package gemini

import (
	"strings"

	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/shared/event"
)

// Describe implements adapter.Adapter.
func (Adapter) Describe(tool string, input []byte, at event.Place) (*event.Event, error) {
	return adapter.Describe(tool, input, at, new(envelope).describe)
}

// describe turns a tool's arguments into actions and roles, and reports whether they can be judged.
func (e *envelope) describe(t adapter.Tool) bool {
	in := t.Args
	t.Agent, t.Class = profile.ID, profile.ClassOf(t.Tool)
	switch t.Tool {
	case "run_shell_command":
		return t.CommandIn("dir_path")
	case "write_file", "replace":
		in.MarkInert(func(text event.Text) bool { return text.Key() == "instruction" })
		t.Write("file_path")
	case "read_file":
		t.ReadLines(t.Path("file_path"), in.Number("start_line"), in.Number("end_line"))
	case "read_many_files":
		var reads []event.Action
		for _, pattern := range in.List("include") {
			reads = append(reads, event.Action{Kind: event.Read, Path: t.Absolute(pattern)})
		}
		t.Only(reads...)
	case "grep_search":
		glob := in.Text("include_pattern", "include")
		t.Only(event.Action{Kind: event.Search, Path: t.Path("dir_path"), Glob: glob, NamesOnly: in.Flag("names_only")})
	case "glob", "list_directory":
		t.Only(event.Action{Kind: event.Search, Path: t.Path("dir_path"), Glob: in.Text("pattern"), NamesOnly: true})
	case "web_fetch":
		t.Actions = fetchesIn(in.Text("url") + " " + in.Text("prompt"))
	case "invoke_agent", "complete_task":
		t.Only()
	case "read_mcp_resource":
		t.Resource()
	default:
		if server := e.Rest.TextAt("mcp_context", "server_name"); server != "" {
			t.ServerCall(server, e.Rest.TextAt("mcp_context", "tool_name"))
		} else if name, ok := strings.CutPrefix(t.Tool, "mcp_"); ok {
			t.JoinedServerCall(name, "_", nil)
		}
	}
	return t.Whole()
}

// fetchesIn returns a Fetch for each word of a text that is an address.
func fetchesIn(text string) []event.Action {
	var fetches []event.Action
	for word := range strings.FieldsSeq(text) {
		if strings.Contains(word, "://") {
			fetches = append(fetches, event.Action{Kind: event.Fetch, URL: strings.Trim(word, "<>()\"'`,.;")})
		}
	}
	return fetches
}
