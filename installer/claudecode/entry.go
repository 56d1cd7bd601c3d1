package claudecode

import (
	"strings"
	"time"

	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/shellword"
)

const (
	// hookTimeout is twice the hook's own deadline: Claude Code lets a call through when it runs out.
	hookTimeout = 10 * time.Second

	everyTool  = "*"
	writeTools = "Write|Edit|MultiEdit|NotebookEdit"
	mcpTools   = "ReadMcpResourceTool|mcp__.*"
)

// Entry is one hook of ov's in Claude Code's settings.
type Entry struct {
	// Event is Claude Code's name for the moment of the call.
	Event string
	// Matcher selects tools. It is empty for an event that has none.
	Matcher string
	// Command is a line for sh.
	Command string
	Timeout time.Duration
}

// Entries returns the hooks that the options call for. They run the binary at path.
func Entries(path string, options hookcmd.Options) []Entry {
	var entries []Entry
	add := func(phase event.Phase, matcher string) {
		entries = append(entries, newEntry(path, hookcmd.Command{Agent: agent.ClaudeCode.ID, Phase: phase, Options: options}, matcher, hookTimeout))
	}
	add(event.BeforeTool, toolMatcher(options.Guards))
	if options.Guards.Has(hookcmd.Redact) {
		add(event.AfterTool, everyTool)
		add(event.Prompt, "")
	}
	if options.Guards.Has(hookcmd.Redact | hookcmd.MCP) {
		add(event.SessionStart, "")
	}
	return entries
}

func reviewEntry(path string, options hookcmd.Options, timeout time.Duration) Entry {
	return newEntry(path, hookcmd.Command{Agent: agent.ClaudeCode.ID, Phase: event.Permission, Options: options}, everyTool, timeout)
}

func newEntry(path string, command hookcmd.Command, matcher string, timeout time.Duration) Entry {
	return Entry{
		Event:   agent.ClaudeCode.Events[command.Phase],
		Matcher: matcher,
		Command: shellword.Join(append([]string{path}, command.Args()...)...),
		Timeout: timeout,
	}
}

// toolMatcher selects the tools whose calls the guards judge beforehand.
func toolMatcher(guards hookcmd.Guards) string {
	switch {
	case guards.Has(hookcmd.Redact): // Any tool can write a marker back.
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

// handler returns the entry as an item of a group's hooks.
func (e Entry) handler() *jsonedit.Value {
	return jsonedit.From(struct {
		Type    string  `json:"type"`
		Command string  `json:"command"`
		Timeout float64 `json:"timeout,omitempty"`
	}{"command", e.Command, e.Timeout.Seconds()})
}

// appendTo adds the entry to settings, in a group of its own.
func (e Entry) appendTo(settings *jsonedit.Value) {
	group := jsonedit.NewObject()
	if e.Matcher != "" {
		group.Set("matcher", jsonedit.From(e.Matcher))
	}
	group.Ensure("hooks", jsonedit.Array).Append(e.handler())
	settings.Ensure("hooks", jsonedit.Object).Ensure(e.Event, jsonedit.Array).Append(group)
}

// settingsOf returns settings that hold nothing but the entries.
func settingsOf(entries []Entry) *jsonedit.Value {
	settings := jsonedit.NewObject()
	for _, entry := range entries {
		entry.appendTo(settings)
	}
	return settings
}
