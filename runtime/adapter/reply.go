package adapter

import (
	"encoding/json"
	"maps"
	"strings"

	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// Fields is a reply, or an object within one. Empty fields are left out, since some clients drop a reply for one.
type Fields map[string]any

// Reply returns the fields as one line of JSON, or nothing if all are empty.
func (f Fields) Reply() Reply {
	if isEmpty(f) {
		return Reply{}
	}
	return Line(f)
}

// For adds the name of the event to the fields that are specific to it, unless there are none.
func (f Fields) For(eventName string) Fields {
	if !isEmpty(f) {
		f["hookEventName"] = eventName
	}
	return f
}

// isEmpty also removes the empty members of an object.
func isEmpty(value any) bool {
	switch value := value.(type) {
	case Fields:
		maps.DeleteFunc(value, func(_ string, member any) bool { return isEmpty(member) })
		return len(value) == 0
	case json.RawMessage:
		return len(value) == 0
	default:
		return value == nil || value == ""
	}
}

// Permission returns the word for an outcome before a call, and its reason. With no word the client decides.
func Permission(o verdict.Outcome) (word, reason string) {
	switch {
	case o.Decision >= verdict.Ask:
		return o.Decision.String(), o.Reason
	case o.Allowed:
		return verdict.Allow.String(), ""
	}
	return "", ""
}

// Edited is Rewritten, or nil if there are no edits.
func (m *Member) Edited(edits []verdict.Edit) json.RawMessage {
	if len(edits) == 0 {
		return nil
	}
	return m.Rewritten(edits)
}

// Replacement returns the text that takes a result's place, and whether anything does.
func (m *Member) Replacement(o verdict.Outcome) (text string, replaced bool) {
	switch {
	case o.Decision == verdict.Deny:
		return WithheldNote + o.Reason, true
	case len(o.Edits) > 0:
		return m.Shown(o.Edits), true
	}
	return "", false
}

// NotAnError starts a replacement that the client hands to the model as an error.
const NotAnError = "[ov: the call succeeded, and is not to be repeated. It is shown as an error only " +
	"because ov had to replace its result.]\n"

// GivesBlockShape reports whether a text of an MCP result is a block's type or binary data, and not text to the model.
func GivesBlockShape(t event.Text) bool {
	if len(t.Path) < 3 || t.Path[0] != "content" {
		return false
	}
	key := t.Key()
	return key == "type" || key == "mimeType" || key == "data" || key == "blob"
}

// Paragraphs joins the texts that are not empty.
func Paragraphs(texts ...string) string {
	var out strings.Builder
	for _, text := range texts {
		if text != "" && out.Len() > 0 {
			out.WriteString("\n\n")
		}
		out.WriteString(text)
	}
	return out.String()
}
