package codex

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/urltext"
)

// payload is a line's content: the session, a call as the model made it, or an item that has run.
type payload struct {
	Type, Cwd, Name, Namespace, Input, Arguments string
	CallID                                       string `json:"call_id"`
	Item                                         item
}

// item is the only record of a call that a script makes in code mode.
type item struct {
	Type, ID, Cwd, Source, Server, Tool string
	Command                             []string
	Arguments                           json.RawMessage
	Changes                             map[string]struct {
		Type, Content string
		Diff          string `json:"unified_diff"`
		MovePath      string `json:"move_path"`
	}
}

// Entries implements adapter.Recorder.
func (Adapter) Entries(raw []byte) []adapter.Entry {
	var line struct {
		Type    string
		Payload payload
	}
	if !adapter.ReadLine(raw, &line, `_call"`, `"item_completed"`, `"session_meta"`) {
		return nil
	}
	var entry adapter.Entry
	switch p := line.Payload; {
	case line.Type == "session_meta":
		return []adapter.Entry{{Agent: profile.ID, Dir: p.Cwd}}
	case p.Type == "function_call":
		entry = p.functionCall()
	case p.Type == "custom_tool_call" && p.Name == "apply_patch":
		entry = withCommand(p.Name, p.Input)
	case p.Type == "item_completed":
		entry = p.Item.call()
	}
	if entry.Tool == "" {
		return nil
	}
	entry.Agent, entry.CallID = profile.ID, cmp.Or(line.Payload.CallID, line.Payload.Item.ID)
	return []adapter.Entry{entry}
}

// withCommand spells a call as a hook gets it.
func withCommand(tool, command string) adapter.Entry {
	return adapter.Entry{Tool: tool, Input: adapter.Encode(map[string]string{"command": command})}
}

func (p payload) functionCall() adapter.Entry {
	var args struct{ Cmd, Command, Workdir string }
	switch {
	case strings.HasPrefix(p.Namespace, serverPrefix):
		p.Name = p.Namespace + "__" + p.Name
	case p.Name == "exec_command", p.Name == "shell_command":
		_ = json.Unmarshal([]byte(p.Arguments), &args) // The client refuses a malformed call.
		entry := withCommand("Bash", args.Cmd+args.Command)
		entry.Dir = args.Workdir
		return entry
	}
	return adapter.Entry{Tool: p.Name, Input: json.RawMessage(p.Arguments)}
}

func (i item) call() (entry adapter.Entry) {
	switch {
	case i.Type == "CommandExecution" && len(i.Command) > 0 && i.Source != "user_shell":
		entry = withCommand("Bash", adapter.Unfiltered(i.Command[len(i.Command)-1]))
		dir, _ := urltext.FilePath(i.Cwd)
		entry.Dir = cmp.Or(dir, i.Cwd)
	case i.Type == "FileChange":
		entry = withCommand("apply_patch", i.patch())
	case i.Type == "McpToolCall":
		entry = adapter.Entry{Tool: event.ServerToolName(i.Server, i.Tool), Input: i.Arguments}
	}
	return entry
}

// patch writes again the patch that made an item's changes.
func (i item) patch() string {
	lines := []string{"*** Begin Patch"}
	for _, path := range slices.Sorted(maps.Keys(i.Changes)) {
		switch change := i.Changes[path]; change.Type {
		case "add":
			lines = append(lines, "*** Add File: "+path, "+"+strings.ReplaceAll(change.Content, "\n", "\n+"))
		case "delete":
			lines = append(lines, "*** Delete File: "+path)
		default:
			lines = append(lines, "*** Update File: "+path, "*** Move to: "+cmp.Or(change.MovePath, path))
			for line := range strings.SplitSeq(change.Diff, "\n") {
				if strings.HasPrefix(line, "@@") {
					line = "@@" // Its line numbers would be taken for text.
				}
				lines = append(lines, line)
			}
		}
	}
	return strings.Join(append(lines, "*** End Patch"), "\n")
}
