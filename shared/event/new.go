package event

import (
	"encoding/json"
	"strconv"
	"strings"
)

// The constructors describe a call that no agent has made, as "ov check" needs one.

// NewRun returns the moment before a command line is run.
func NewRun(at Place, command string) *Event {
	return newCall(at, ShellTool, Action{Kind: Run, Command: command}, argument("command", command, Content))
}

// NewRead returns the moment before a file is read.
func NewRead(at Place, path string) *Event {
	return newCall(at, ReadTool, Action{Kind: Read, Path: at.Absolute(path)}, argument("file_path", path, Inert))
}

// NewWrite returns the moment before a file is written whole.
func NewWrite(at Place, path, content string) *Event {
	write := Action{Kind: Write, Path: at.Absolute(path), Changes: []Change{{New: content, Whole: true}}}
	return newCall(at, WriteTool, write, argument("file_path", path, Inert), argument("content", content, Content))
}

// NewFetch returns the moment before a page is fetched.
func NewFetch(at Place, url string) *Event {
	return newCall(at, FetchTool, Action{Kind: Fetch, URL: url}, argument("url", url, Content))
}

func argument(name, value string, role Role) Text {
	return Text{Value: value, Role: role, Path: []any{name}}
}

func newCall(at Place, class Class, action Action, input ...Text) *Event {
	// The arguments keep their order, since an edit names a text by its place.
	members := make([]string, len(input))
	for i, text := range input {
		value, _ := json.Marshal(text.Value) // Strings always encode.
		members[i] = strconv.Quote(text.Key()) + ":" + string(value)
	}
	raw := []byte("{" + strings.Join(members, ",") + "}")
	return &Event{
		Phase: BeforeTool, Place: at.In(""), Tool: string(class), Class: class,
		Actions: []Action{action}, Input: input, RawInput: raw,
	}
}
