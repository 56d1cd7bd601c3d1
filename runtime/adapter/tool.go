package adapter

import (
	"github.com/ov-guard/ov/runtime/internal/jsonwalk"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/urltext"
	"github.com/ov-guard/ov/shared/verdict"
)

// Tool turns a call's arguments into its event's actions, and gives each text its role.
type Tool struct {
	*event.Event
	Args *Member
}

// NewTool returns the start of the event that precedes a call with the given JSON arguments.
func NewTool(name string, input []byte, at event.Place) (Tool, error) {
	args, err := ReadMember(input)
	e := &event.Event{Phase: event.BeforeTool, Place: at.In(""), Tool: name}
	e.Input, e.RawInput, e.Truncated = args.Texts, args.Raw(), args.Truncated
	if err != nil {
		return Tool{e, args}, verdict.ParseError
	}
	return Tool{e, args}, nil
}

// Describe implements Adapter.Describe with an agent's own reading of a tool, which reports whether it can be judged.
func Describe(name string, input []byte, at event.Place, describe func(Tool) bool) (*event.Event, error) {
	t, err := NewTool(name, input, at)
	if err != nil || !describe(t) {
		return t.Event, verdict.ParseError
	}
	return t.Event, nil
}

// Whole reports whether the tool has a name, and an object for its arguments.
func (t Tool) Whole() bool { return t.Tool != "" && t.Args.Whole.Kind == jsonwalk.Object }

// Path returns the absolute path in the first of the named arguments that is present, or else the working directory.
func (t Tool) Path(keys ...string) string { return t.resolve(t.Args.Text(keys...)) }

// resolve makes a path or a file: URI absolute.
func (t Tool) resolve(path string) string {
	if file, isURI := urltext.FilePath(path); isURI {
		path = file
	}
	return t.Absolute(path)
}

// Only describes a tool whose arguments are neither stored nor sent anywhere new.
func (t Tool) Only(actions ...event.Action) {
	t.Actions = actions
	t.Args.MarkInert(func(event.Text) bool { return true })
}

// Command describes a shell tool, and reports whether it has the argument "command".
func (t Tool) Command(kind event.Kind) bool {
	command, ok := lookup(t.Args.Texts, "command")
	if ok {
		t.Actions = []event.Action{{Kind: kind, Command: command}}
	}
	return ok
}

// CommandIn is Command for a POSIX shell that starts in the directory in the named argument.
func (t Tool) CommandIn(dir string) bool {
	ok := t.Command(event.Run)
	if ok && t.Args.Text(dir) != "" {
		t.Actions[0].Path = t.Path(dir)
	}
	return ok
}

// ReadLines describes a tool that shows lines first to last of a file. Zero is the start, and the end.
func (t Tool) ReadLines(path string, first, last int) {
	t.Only(event.Action{Kind: event.Read, Path: path, FirstLine: first, Lines: max(0, last-max(first, 1)+1)})
}

// Write describes a tool that writes or edits the file in the named argument.
func (t Tool) Write(destination string) {
	t.Args.MarkInert(func(text event.Text) bool {
		isDestination := len(text.Path) == 1 && text.Path[0] == destination
		return text.Role == event.Content && (isDestination || partOfEdit(text) == oldText)
	})
	if t.Args.Text(destination) != "" {
		t.Actions = []event.Action{{Kind: event.Write, Path: t.Path(destination), Changes: t.changes()}}
	}
}

// editPart is what a field of an edit holds.
type editPart uint8

const (
	wholeText editPart = iota + 1
	oldText
	newText
	everyMatch
)

// partOfEdit knows the fields of an edit, which stand at the top or in the array "edits".
func partOfEdit(text event.Text) editPart {
	if len(text.Path) != 1 && editIndex(text) < 0 {
		return 0
	}
	switch text.Key() {
	case "content", "contents", "file_text":
		return wholeText
	case "old_string", "old_str", "oldString", "oldText":
		return oldText
	case "new_string", "new_str", "newString", "newText":
		return newText
	case "replace_all", "replaceAll", "allow_multiple":
		return everyMatch
	}
	return 0
}

// editIndex returns the place in "edits" of the edit that a text is a field of, or -1.
func editIndex(text event.Text) int {
	if len(text.Path) == 3 && text.Path[0] == "edits" {
		if index, inArray := text.Path[1].(int); inArray {
			return index
		}
	}
	return -1
}

// changes collects the edits of a built-in write tool or of an MCP file tool.
func (t Tool) changes() []event.Change {
	var changes []event.Change
	positions := map[int]int{}
	changeOf := func(text event.Text) *event.Change {
		edit := editIndex(text)
		if _, ok := positions[edit]; !ok {
			positions[edit] = len(changes)
			changes = append(changes, event.Change{})
		}
		return &changes[positions[edit]]
	}
	for _, text := range t.Args.Texts {
		switch partOfEdit(text) {
		case wholeText:
			*changeOf(text) = event.Change{New: text.Value, Whole: true}
		case oldText:
			changeOf(text).Old = text.Value
		case newText:
			changeOf(text).New = text.Value
		default:
		}
	}
	for _, literal := range t.Args.literals {
		if partOfEdit(literal) == everyMatch && literal.Value == "true" {
			changeOf(literal).All = true
		}
	}
	return changes
}
