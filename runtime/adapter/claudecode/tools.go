package claudecode

import (
	"path/filepath"
	"strings"

	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/shared/event"
)

const serverPrefix = "mcp__"

// Describe implements adapter.Adapter.
func (Adapter) Describe(tool string, input []byte, at event.Place) (*event.Event, error) {
	return adapter.Describe(tool, input, at, describe)
}

// describe turns a tool's arguments into actions and roles, and reports
// whether they can be judged. A tool that is not known has only its texts.
func describe(t adapter.Tool) bool {
	in := t.Args
	t.Agent, t.Class, t.LeavesSandbox = profile.ID, profile.ClassOf(t.Tool), in.Flag("dangerouslyDisableSandbox")
	switch t.Tool {
	case "Write", "Edit", "MultiEdit":
		t.Write("file_path")
	case "NotebookEdit":
		t.Write("notebook_path")
	case "Read":
		read := readOf(t.Path("file_path"), in.Number("offset"), in.Number("limit"))
		read.ExposedFrom = countedFrom(read.Path)
		t.Only(read)
	case "Grep":
		namesOnly := in.Text("output_mode") != "content"
		t.Only(event.Action{Kind: event.Search, Path: t.Path("path"), Glob: in.Text("glob"), NamesOnly: namesOnly})
	case "Glob":
		t.Only(event.Action{Kind: event.Search, Path: t.Path("path"), Glob: in.Text("pattern"), NamesOnly: true})
	case "Agent", "Task":
		t.Only()
	case "Bash":
		return t.Command(event.Run) && t.Whole()
	case "PowerShell":
		return t.Command(event.RunOther) && t.Whole()
	case "Monitor":
		t.Command(event.Run) // It may watch a socket instead.
	case "WebFetch":
		t.Actions = []event.Action{{Kind: event.Fetch, URL: in.Text("url")}}
	case "ReadMcpResourceTool":
		t.Resource()
	default:
		if name, ok := strings.CutPrefix(t.Tool, serverPrefix); ok {
			server, tool, _ := strings.Cut(name, "__")
			t.ServerCall(server, tool)
		}
	}
	return t.Whole()
}

// readOf returns the Read of some of a file's lines. The client does not cut a notebook by lines.
func readOf(path string, first, lines int) event.Action {
	if strings.EqualFold(filepath.Ext(path), ".ipynb") {
		first, lines = 0, 0
	}
	return event.Action{Kind: event.Read, Path: path, FirstLine: first, Lines: lines}
}

// countedFrom returns the size from which the client posts a Read to the token-counting
// endpoint, less a margin. It estimates 6,250 tokens at two bytes each for JSON and four for other text.
func countedFrom(path string) int {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf":
		return 0
	case ".json", ".jsonl", ".jsonc", ".ipynb":
		return 12_000
	}
	return 24_000
}
