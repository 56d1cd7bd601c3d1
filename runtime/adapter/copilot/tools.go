package copilot

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/runtime/internal/jsonwalk"
	"github.com/ov-guard/ov/shared/event"
)

// Describe implements adapter.Adapter.
func (Adapter) Describe(tool string, input []byte, at event.Place) (*event.Event, error) {
	return adapter.Describe(tool, input, at, describe)
}

// ownName undoes the renaming of a tool for an imported hook, whose arguments stay the client's own.
func ownName(imported string, args *adapter.Member) string {
	switch imported {
	case "Bash", "Grep", "Glob", "Task":
		return strings.ToLower(imported)
	case "Read":
		return "view"
	case "Write":
		return "create"
	case "Edit":
		if args.Whole.Kind == jsonwalk.String || args.Text("path") == "" {
			return "apply_patch"
		}
		return "edit"
	case "WebFetch":
		return "web_fetch"
	case "WebSearch":
		return "web_search"
	case "Agent":
		return "task"
	case "AskUserQuestion":
		return "ask_user"
	}
	return imported
}

// describe turns a tool's arguments into actions and roles, and reports whether they can be judged.
func describe(t adapter.Tool) bool {
	in := t.Args
	t.Agent, t.Class = profile.ID, profile.ClassOf(t.Tool)
	switch t.Tool {
	case "bash":
		return t.Command(event.Run)
	case "powershell":
		return t.Command(event.RunOther)
	case "create", "edit":
		t.Write("path")
	case "apply_patch":
		t.Patch()
	case "view":
		t.ReadLines(t.Path("path"), in.Number("view_range", 0), in.Number("view_range", 1))
	case "grep", "rg":
		search(t, event.Action{Glob: in.Text("glob"), NamesOnly: in.Text("output_mode") != "content"})
	case "glob":
		search(t, event.Action{Glob: in.Text("pattern"), NamesOnly: true})
	case "web_fetch":
		t.Actions = []event.Action{{Kind: event.Fetch, URL: in.Text("url")}}
	case "task":
		t.Only()
	default:
		// Only a server's tools have a dash in their names.
		if dashes := strings.Count(t.Tool, "-"); dashes == 1 {
			t.JoinedServerCall(t.Tool, "-", nil)
		} else if dashes > 1 {
			t.JoinedServerCall(t.Tool, "-", serverNames(t.Place))
		}
	}
	return t.Tool != ""
}

// search describes a Search of each of the tool's paths, or else of the working directory.
func search(t adapter.Tool, each event.Action) {
	paths := append(t.Args.List("paths"), t.Args.List("path")...)
	if len(paths) == 0 {
		paths = []string{""}
	}
	searches := make([]event.Action, len(paths))
	for i, path := range paths {
		each.Kind, each.Path = event.Search, t.Absolute(path)
		searches[i] = each
	}
	t.Only(searches...)
}

// serverNames lists the built-in server and those that are configured.
func serverNames(at event.Place) []string {
	names := []string{"github-mcp-server"}
	for _, path := range [...]string{
		filepath.Join(profile.Folder(at), "mcp-config.json"),
		filepath.Join(at.Launch, ".mcp.json"),
		filepath.Join(at.Launch, ".github", "mcp.json"),
	} {
		var file struct{ MCPServers map[string]struct{} }
		if text, err := os.ReadFile(path); err == nil && json.Unmarshal(text, &file) == nil {
			names = slices.AppendSeq(names, maps.Keys(file.MCPServers))
		}
	}
	return names
}
