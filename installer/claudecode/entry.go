package claudecode

import (
	"strings"
	"time"

	"github.com/ov-guard/ov/installer/internal/hooks"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
)

const (
	everyTool  = "*"
	writeTools = "Write|Edit|MultiEdit|NotebookEdit"
	mcpTools   = "ReadMcpResourceTool|mcp__.*"
)

var table = hooks.Table{
	Agent:          &agent.ClaudeCode,
	Fixed:          `{"type":"command"}`,
	CommandKey:     "command",
	TimeoutKey:     "timeout",
	TimeoutUnit:    time.Second,
	SkipsMalformed: true,
	TakesArgs:      true,
	EveryTool:      everyTool,
	Narrow:         toolMatcher,
}

// entriesFor adds to the guards' hooks the one that keeps them on, which an installation by 0.1 lacks.
func entriesFor(program string, options hookcmd.Options) []hooks.Entry {
	entries := table.Entries(program, options)
	if options.Guards.Has(hookcmd.Commands) {
		keepOn := table.Entry(program, event.SettingsChange, options)
		keepOn.Matcher = ""
		entries = append(entries, keepOn)
	}
	return entries
}

func reviewEntry(program string, options hookcmd.Options, timeout time.Duration) hooks.Entry {
	entry := table.Entry(program, event.Permission, options)
	entry.Timeout = timeout
	return entry
}

// toolMatcher selects the tools whose calls the guards judge beforehand.
func toolMatcher(guards hookcmd.Guards) string {
	switch {
	case guards.Has(hookcmd.Redact | hookcmd.Undo): // Any tool can write a marker back, or change files.
		return everyTool
	case guards == hookcmd.Secrets:
		return writeTools
	case guards == hookcmd.Fetch:
		return "WebFetch"
	}
	tools := []string{writeTools, "Bash|Monitor|PowerShell"}
	if guards.Has(hookcmd.Files) {
		tools = append(tools, "Read|Grep")
	}
	if guards.Has(hookcmd.Secrets | hookcmd.Fetch) {
		tools = append(tools, "WebFetch")
	}
	// With a pattern in it a matcher is a regular expression, and is not anchored.
	return "^(" + strings.Join(tools, "|") + "|" + mcpTools + ")$"
}
