// Package event describes one moment of a session in the same words for every
// agent: the phase, where it happens, and what the call reads, writes, runs or fetches.
package event

import "slices"

// Phase is the moment at which a hook is called.
type Phase uint8

// The phases of a session that ov can take part in.
const (
	BeforeTool Phase = iota
	AfterTool
	Prompt
	SessionStart
	// Permission is a prompt that is about to be put to the user.
	Permission
	// Outgoing is texts on their way to the model past the tool hooks. They stand in Result.
	// Tool and Actions are set if they say where the texts come from.
	Outgoing
	// SettingsChange is a change to the agent's settings that a running session is about to take up.
	SettingsChange
)

// Agent is an agent's id, such as "codex". Package agent lists them.
type Agent string

// Event is one hook call.
type Event struct {
	// Agent is empty for a call that ov itself describes.
	Agent Agent
	Phase Phase
	Place
	// Session and CallID are the agent's own ids, kept for the log.
	Session, CallID string
	// Subagent is the id of the subagent that makes the call, if one does.
	Subagent string
	// Tool is the agent's name for the tool. Built-in guards judge Actions instead.
	Tool  string
	Class Class
	// Transcript is the path of the agent's record of the session.
	Transcript string

	// Actions is what the call does. It is empty for a tool that ov does not know.
	Actions []Action
	// Input holds every string of the call's arguments, or the text of a prompt.
	Input []Text
	// Result holds every string of a finished call's result, or the texts that are Outgoing.
	Result []Text
	// RawInput and RawResult are the same arguments and result as JSON.
	RawInput, RawResult []byte
	// Planning is set while the user has told the agent to plan and change nothing.
	Planning bool
	// LeavesSandbox is set when the call asks to run outside the agent's sandbox.
	LeavesSandbox bool
	// Notification marks a prompt that the agent itself made from a background task's output.
	Notification bool
	// RestoreOnly marks a call that the agent has yet to validate. It only has its
	// markers restored, and is judged later.
	RestoreOnly bool
	// Attached lists the files that the agent sends of its own accord, where no hook can redact them.
	Attached []Attachment
	// SwitchOff says what in a SettingsChange would switch ov off, if anything would.
	SwitchOff string
	// Truncated is set when there were more strings than Input or Result holds.
	Truncated bool
}

// Does reports whether the call has an action of one of the kinds.
func (e *Event) Does(kinds ...Kind) bool {
	return slices.ContainsFunc(e.Actions, func(a Action) bool { return slices.Contains(kinds, a.Kind) })
}

// Text is one string of a call's arguments or result.
type Text struct {
	Value string
	Role  Role
	// Path leads from the root of the arguments or result to the string:
	// a string for each object key and an int for each array index.
	Path []any
}

// Key returns the name of the field that holds the text, or "" if it has none.
func (t Text) Key() string {
	for _, step := range slices.Backward(t.Path) {
		if key, ok := step.(string); ok {
			return key
		}
	}
	return ""
}

// Role says what becomes of a text.
type Role uint8

// The roles of a text.
const (
	// Content is written, run, sent or shown.
	Content Role = iota
	// Name is an object's key.
	Name
	// Inert text goes nowhere: what an edit removes, a destination path, a search pattern,
	// and in a result what gives it its shape or is not text to the model.
	Inert
)
