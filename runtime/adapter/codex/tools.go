package codex

import (
	"strings"

	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/shared/event"
)

const serverPrefix = "mcp__"

// Describe implements adapter.Adapter.
func (Adapter) Describe(tool string, input []byte, at event.Place) (*event.Event, error) {
	return adapter.Describe(tool, input, at, describe)
}

// describe turns a tool's arguments into actions and roles, and reports whether they can be judged.
func describe(t adapter.Tool) bool {
	t.Agent, t.Class = profile.ID, profile.ClassOf(t.Tool)
	switch {
	case t.Tool == "apply_patch", t.Tool == "Bash" && isOnlyPatch(t.Args.Text("command")):
		t.Class = event.WriteTool
		t.Patch()
	case t.Tool == "Bash":
		return t.Command(event.Run)
	case t.Tool == "view_image":
		t.ReadLines(t.Path("path"), 0, 0)
	case t.Tool == "read_mcp_resource":
		t.Resource()
	case t.Class == event.SubagentTool:
		t.Only()
	case strings.HasPrefix(t.Tool, serverPrefix):
		server, tool, _ := strings.Cut(t.Tool[len(serverPrefix):], "__")
		t.ServerCall(server, tool)
	}
	// A tool may take free text, or no arguments.
	return t.Tool != ""
}

// isOnlyPatch reports whether a command only hands a patch to apply_patch, with nothing for a shell to expand.
func isOnlyPatch(command string) bool {
	rest, ok := strings.CutPrefix(command, "apply_patch <<")
	if !ok {
		return false
	}
	quoted, body, _ := strings.Cut(strings.TrimSpace(rest), "\n")
	word := strings.Trim(quoted, `'"`)
	isQuoted := quoted == "'"+word+"'" || quoted == `"`+word+`"`
	isQuotedWord := isQuoted && !strings.ContainsAny(word, `'"\`)
	_, after, closed := strings.Cut("\n"+body+"\n", "\n"+word+"\n")
	return isQuotedWord && closed && after == ""
}
