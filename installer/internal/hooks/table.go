// Package hooks finds, writes and checks ov's entries in the table of command
// hooks that most agents keep under "hooks" in a JSON file.
package hooks

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/shellword"
)

// Timeout is twice the hook's own deadline: an agent lets a call through when it runs out.
const Timeout = 10 * time.Second

// Table is the way in which one agent spells its hooks.
type Table struct {
	Agent *agent.Profile
	// Flat is set if handlers stand right under their event, and not in groups that share a matcher.
	Flat bool
	// Fixed is a JSON object with the members that each of ov's handlers begins with.
	Fixed                  string
	CommandKey, TimeoutKey string
	TimeoutUnit            time.Duration
	// Suffix follows each command.
	Suffix string
	// Versioned is set if the file must say "version": 1.
	Versioned bool
	// NotEvents are the keys under "hooks" that hold something else.
	NotEvents []string
	// SkipsMalformed is set if the agent passes over a malformed entry, and loads the rest of the file.
	SkipsMalformed bool
	// RefusesBOM is set if the agent cannot read a file that begins with a byte order mark.
	RefusesBOM bool
	// Outgoing is set if a command hook sees the texts on their way to the model.
	Outgoing bool
	// TakesArgs is set if a handler's "args" are passed to its command.
	TakesArgs bool
	// EveryTool is the matcher that selects all tools, if one is to be written.
	EveryTool string
	// Narrow, if set, returns the matcher of the tools whose calls some guards judge beforehand.
	Narrow func(hookcmd.Guards) string
}

// Entry is one hook of ov's in an agent's settings.
type Entry struct {
	// Event is the agent's name for the moment of the call.
	Event string
	// Matcher selects tools. It is empty for an event that has none.
	Matcher string
	// Command is a line for sh.
	Command string
	Timeout time.Duration
}

// phases returns the moments at which the guards need to be called.
func (t Table) phases(guards hookcmd.Guards) []event.Phase {
	phases := []event.Phase{event.BeforeTool}
	if guards.Has(hookcmd.Redact | hookcmd.Undo) {
		phases = append(phases, event.AfterTool, event.Prompt)
	}
	if guards.Has(hookcmd.Redact | hookcmd.MCP) {
		phases = append(phases, event.SessionStart)
	}
	if guards.Has(hookcmd.Redact) && t.Outgoing {
		phases = append(phases, event.Outgoing)
	}
	return phases
}

// Entries returns the hooks that the options call for. They run the given program.
func (t Table) Entries(program string, options hookcmd.Options) []Entry {
	var entries []Entry
	for _, phase := range t.phases(options.Guards) {
		entries = append(entries, t.Entry(program, phase, options))
	}
	return entries
}

// Entry returns the hook for one phase.
func (t Table) Entry(program string, phase event.Phase, options hookcmd.Options) Entry {
	command := hookcmd.Command{Agent: t.Agent.ID, Phase: phase, Options: options}
	entry := Entry{
		Event:   t.Agent.Events[phase],
		Command: shellword.Join(append([]string{program}, command.Args()...)...),
		Timeout: Timeout,
	}
	switch {
	case phase == event.BeforeTool && t.Narrow != nil:
		entry.Matcher = t.Narrow(options.Guards)
	case phase == event.BeforeTool, phase == event.AfterTool, phase == event.Permission:
		entry.Matcher = t.EveryTool
	}
	return entry
}

func (t Table) handler(e Entry) *jsonedit.Value {
	handler := jsonedit.From(json.RawMessage(t.Fixed))
	handler.Set(t.CommandKey, jsonedit.From(e.Command+t.Suffix))
	if e.Timeout > 0 {
		handler.Set(t.TimeoutKey, jsonedit.From(float64(e.Timeout)/float64(t.TimeoutUnit)))
	}
	return handler
}

// add puts the entry after the event's others, whose places an agent may have recorded.
func (t Table) add(settings *jsonedit.Value, e Entry) {
	item := t.handler(e)
	if !t.Flat {
		group := jsonedit.NewObject()
		if e.Matcher != "" {
			group.Set("matcher", jsonedit.From(e.Matcher))
		}
		group.Ensure("hooks", jsonedit.Array).Append(item)
		item = group
	}
	settings.Ensure("hooks", jsonedit.Object).Ensure(e.Event, jsonedit.Array).Append(item)
}

// Settings returns settings that hold nothing but the entries.
func (t Table) Settings(entries []Entry) *jsonedit.Value {
	settings := jsonedit.NewObject()
	for _, entry := range entries {
		t.add(settings, entry)
	}
	return settings
}

// Replace puts each entry in the place of an old hook where it can, and removes the other old hooks.
func (t Table) Replace(settings *jsonedit.Value, old []Hook, entries []Entry) {
	old = slices.Clone(old)
	for _, entry := range entries {
		// The matcher of a group that is shared with the user's hooks is not ours to change.
		i := slices.IndexFunc(old, func(hook Hook) bool {
			return hook.Event == entry.Event && (hook.Matcher == entry.Matcher || len(t.handlers(hook.group)) == 1)
		})
		if i < 0 {
			t.add(settings, entry)
			continue
		}
		if old[i].Matcher != entry.Matcher && !t.Flat {
			old[i].group.Set("matcher", jsonedit.From(entry.Matcher))
		}
		old[i].Handler.Replace(t.handler(entry))
		old = slices.Delete(old, i, i+1)
	}
	var doomed []*jsonedit.Value
	left := make(map[*jsonedit.Value]int)
	for _, hook := range old {
		doomed = append(doomed, hook.Handler)
		left[hook.group]++
		if left[hook.group] == len(t.handlers(hook.group)) {
			doomed = append(doomed, hook.group)
		}
	}
	settings.Prune(doomed...)
}
