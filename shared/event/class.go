package event

import "slices"

// Class is the sort of tool, whatever an agent calls it. It is spelled as a policy names it.
type Class string

// The classes. A tool that ov does not know has none.
const (
	ShellTool     Class = "Bash"
	ReadTool      Class = "Read"
	WriteTool     Class = "Write"
	GrepTool      Class = "Grep"
	GlobTool      Class = "Glob"
	FetchTool     Class = "WebFetch"
	WebSearchTool Class = "WebSearch"
	SubagentTool  Class = "Agent"
	// QuestionTool puts a question or a plan to the user.
	QuestionTool Class = "AskUserQuestion"
)

// ToolNames returns every name that stands for the call's tool: the agent's own,
// its class, and the class of each thing that it does.
func (e *Event) ToolNames() []string {
	names := []string{e.Tool}
	add := func(name Class) {
		if name != "" && !slices.Contains(names, string(name)) {
			names = append(names, string(name))
		}
	}
	add(e.Class)
	for _, action := range e.Actions {
		add(action.class())
	}
	// Many agents have one tool for both.
	if slices.Contains(names, string(WriteTool)) {
		add("Edit")
	}
	return names
}

func (a Action) class() Class {
	switch a.Kind {
	case Run, RunOther:
		return ShellTool
	case Read:
		return ReadTool
	case Write, Delete, Copy:
		return WriteTool
	case Fetch:
		return FetchTool
	case CallServer:
		return Class(ServerToolName(a.Server, a.ServerTool))
	case Search:
		if !a.NamesOnly {
			return GrepTool
		}
	}
	return ""
}

// ServerToolName returns the name by which a policy knows an MCP tool on every agent.
func ServerToolName(server, tool string) string { return "mcp__" + server + "__" + tool }
