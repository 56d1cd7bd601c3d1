package claudecode

import (
	"encoding/json"
	"strings"

	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// markUnseen marks the parts of a result that the model does not get as text.
func (e *envelope) markUnseen() {
	e.Result.MarkInert(func(t event.Text) bool {
		if len(t.Path) == 0 {
			return false
		}
		switch t.Key() {
		case "base64", "image_data", "blob":
			return true
		case "data":
			_, isBlock := t.Path[0].(int)
			return isBlock
		}
		// A Write's result is only drawn for the user.
		return e.Event().Tool == "Write" || givesShape(t)
	})
}

// givesShape reports whether a text is one of the words by which the client tells a result's form.
func givesShape(t event.Text) bool {
	const longestWord = 40
	isWord := t.Role == event.Content && len(t.Value) <= longestWord
	switch t.Key() {
	case "type", "status", "mode", "cellType", "cell_type", "output_type", "edit_mode", "service_tier", "speed":
		return isWord && !strings.ContainsAny(t.Value, "0123456789")
	case "mimeType", "media_type", "agentId", "agentType", "backgroundTaskId":
		return isWord
	}
	return false
}

type object = map[string]any

// withheld returns a result that holds only the reason. It has the tool's own
// shape, since the client sends the original in place of any other.
func (e *envelope) withheld(reason string) json.RawMessage {
	if result := e.emptyResult(reason); result != nil {
		return adapter.Encode(result)
	}
	if e.Result.Raw() == nil || e.Result.Truncated || strings.HasPrefix(e.Event().Tool, serverPrefix) {
		return adapter.Encode([]object{{"type": "text", "text": reason}})
	}
	return blanked(&e.Result, reason)
}

// emptyResult returns nil for a tool whose result's shape is not known.
func (e *envelope) emptyResult(reason string) object {
	path := e.Input.Text("file_path")
	switch e.Event().Tool {
	case "Bash", "PowerShell":
		return object{"stdout": reason, "stderr": "", "interrupted": false, "isImage": false}
	case "Read":
		file := object{"filePath": path, "content": reason, "numLines": 1, "startLine": 1, "totalLines": 1}
		return object{"type": "text", "file": file}
	case "Grep":
		return object{"mode": "content", "numFiles": 0, "filenames": []string{}, "content": reason, "numLines": 1}
	case "Glob":
		return object{"filenames": []string{reason}, "numFiles": 1, "durationMs": 0, "truncated": false}
	case "WebFetch":
		url := e.Input.Text("url")
		return object{"result": reason, "url": url, "bytes": 0, "code": 200, "codeText": "OK", "durationMs": 0}
	case "Edit":
		return object{
			"filePath": path, "oldString": "", "newString": "", "originalFile": "",
			"structuredPatch": []object{}, "userModified": false, "replaceAll": false,
		}
	case "ReadMcpResourceTool":
		return object{"contents": []object{{"uri": e.Input.Text("uri"), "text": reason}}}
	}
	return nil
}

// blanked keeps an unknown result's shape. Its longest text gives way to the reason, and the others are emptied.
func blanked(m *adapter.Member, reason string) json.RawMessage {
	var edits []verdict.Edit
	longest := 0
	for i, text := range m.Texts {
		if text.Role != event.Content {
			continue
		}
		edit := verdict.Edit{Text: i, End: len(text.Value)}
		if text.Key() == "text" {
			edit.With = reason
		}
		edits = append(edits, edit)
		if edit.End > edits[longest].End {
			longest = len(edits) - 1
		}
	}
	if len(edits) > 0 {
		edits[longest].With = reason
	}
	return m.Rewritten(edits)
}
