package claudecode

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/runtime/internal/jsonwalk"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// carried is a call of ov's module, which borrows the keys of a hook's envelope. "tool_response" is a list of
// texts, with "tool_name" and "tool_input" if they are a call's result, or "attachment" if the client made them.
// With no texts, it asks for the markers in "tool_input" to be restored.
type carried struct {
	envelope
	views []view
}

func decodeCarried(command hookcmd.Command, raw []byte, at event.Place) (adapter.Call, error) {
	c := &carried{}
	if err := c.read(command, raw, at); err != nil {
		return c, err
	}
	e := c.Event()
	if c.Result.Raw() == nil {
		e.Phase, e.RestoreOnly = event.BeforeTool, true
		return c, c.Interpret(describe)
	}
	if c.Result.Whole.Kind != jsonwalk.Array {
		return c, verdict.ParseError
	}

	file := attachedFile(c.Rest.Text("attachment"), c.Result.Texts)
	for i, text := range c.Result.Texts {
		c.views = append(c.views, viewOf(text.Value, file != ""))
		c.Result.Texts[i].Value = c.views[i].plain
	}
	switch {
	case file != "":
		// Some of a file's lines with no name beside them are what a search of it shows.
		e.Tool, e.Class = "Read", event.ReadTool
		path := e.Absolute(file)
		e.Actions = []event.Action{{Kind: event.Search, Path: path}, {Kind: event.Read, Path: path}}
	case len(c.views) > 0 && strings.HasPrefix(c.views[0].original, "PreToolUse:"):
		e.Tool = "" // A hook refused the call, so this is no result of the tool's.
	case e.Tool != "":
		e.Phase = event.AfterTool
	}
	return c, c.Interpret(describe)
}

// attachedFile returns the path of the file whose lines an attachment shows, or "".
func attachedFile(attachment string, texts []event.Text) string {
	if len(texts) == 0 {
		return ""
	}
	switch attachment {
	case "edited_text_file":
		_, heading, _ := strings.Cut(texts[0].Value, changedHeading)
		if path, _, ok := strings.Cut(heading, " changed on disk"); ok {
			return path
		}
	case "file":
		_, heading, _ := strings.Cut(texts[0].Value, mentionHeading)
		arguments, _, _ := strings.Cut(heading, "\n")
		input, _ := adapter.ReadMember([]byte(arguments))
		return input.Text("file_path")
	}
	return ""
}

// Abilities implements adapter.Call.
func (c *carried) Abilities() verdict.Abilities { return c.Envelope.Abilities() }

// Upkeep implements adapter.Upkeeper.
func (c *carried) Upkeep([]verdict.Verdict) []verdict.Verdict {
	return []verdict.Verdict{verdict.Later(func() { announce(c.Event(), c.Rest.Text("reach")) })}
}

// answer is what the module reads. It is never empty, so that no other program's silence passes for one.
type answer struct {
	// Receipts is the path of that list of the session.
	Receipts string          `json:"receipts"`
	Refusal  string          `json:"refusal,omitempty"`
	Input    json.RawMessage `json:"input,omitempty"`
	// Spans holds, by a text's index, its replacements in order. They do not overlap.
	Spans map[int][]span `json:"spans,omitempty"`
}

// span counts in UTF-16 units, as JavaScript does.
type span struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	With  string `json:"with"`
}

// Reply implements adapter.Call.
func (c *carried) Reply(o verdict.Outcome) adapter.Reply {
	e := c.Event()
	a := answer{Receipts: notesOf(e).path(receipts)}
	denied := o.Decision == verdict.Deny
	switch {
	case e.RestoreOnly && len(o.Edits) > 0:
		a.Input = c.Input.Rewritten(o.Edits)
	case denied && e.Tool != "" && len(c.views) > 0:
		a.Spans = c.spans(c.wholly(adapter.WithheldNote + o.Reason))
	case denied:
		a.Refusal = o.Reason
	default:
		a.Spans = c.spans(c.explained(o))
	}
	return adapter.Line(a)
}

// wholly returns the edits that put a note in place of each text.
func (c *carried) wholly(note string) []verdict.Edit {
	edits := make([]verdict.Edit, len(c.views))
	for i, v := range c.views {
		edits[i] = verdict.Edit{Text: i, End: len(v.original), With: note}
	}
	return edits
}

// explained returns the outcome's edits of the original texts, with its context added, and drops cut fragments.
func (c *carried) explained(o verdict.Outcome) []verdict.Edit {
	var edits, notes []verdict.Edit
	noted := map[int]bool{}
	for _, edit := range o.Edits {
		v := c.views[edit.Text]
		edits = append(edits, v.inOriginal(edit))
		// One line may be a name, or a value in a tool's schema.
		isProse := c.Event().Tool != "" || strings.Contains(v.original, "\n")
		if o.Context != "" && !noted[edit.Text] && isProse {
			end := len(strings.TrimSuffix(v.original, "\n</system-reminder>"))
			notes = append(notes, verdict.Edit{Text: edit.Text, Start: end, End: end, With: "\n\n" + o.Context})
		}
		noted[edit.Text] = true
	}
	if e := c.Event(); e.Class == event.ShellTool && !c.Command.Monitor {
		for i, v := range c.views {
			edits = append(edits, cutFragments(i, v.original, e.Place)...)
		}
	}
	return append(edits, notes...)
}

// spans converts edits of the original texts. Where they overlap, the first one's replacement stands for them all.
func (c *carried) spans(edits []verdict.Edit) map[int][]span {
	slices.SortStableFunc(edits, func(a, b verdict.Edit) int {
		return cmp.Or(cmp.Compare(a.Text, b.Text), cmp.Compare(a.Start, b.Start))
	})
	spans := map[int][]span{}
	var at, units int
	for _, edit := range edits {
		own, text := spans[edit.Text], c.views[edit.Text].original
		if own == nil {
			at, units = 0, 0
		}
		if edit.Start >= at {
			units += utf16Length(text[at:edit.Start])
			own, at = append(own, span{Start: units, With: edit.With}), edit.Start
		}
		if edit.End > at {
			units += utf16Length(text[at:edit.End])
			at = edit.End
		}
		own[len(own)-1].End = units
		spans[edit.Text] = own
	}
	return spans
}

func utf16Length(text string) (units int) {
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}
