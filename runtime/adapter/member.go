package adapter

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ov-guard/ov/runtime/internal/jsonwalk"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

const (
	// maxTexts, maxPathSteps and maxAllSteps bound the memory that an envelope of tiny or deeply nested strings takes.
	maxTexts     = 250_000
	maxPathSteps = 64
	maxAllSteps  = 8 * maxTexts
	// minSecretKey is the length below which an object's key is too short to be a credential.
	minSecretKey = 16
)

// Member is the arguments or the result within an envelope.
type Member struct {
	// Doc is the whole envelope, and Whole the member's value in it.
	Doc   []byte
	Whole jsonwalk.Value
	// Texts[i] is spelled at spans[i] in Doc.
	Texts []event.Text
	// Truncated is set when there were more strings than Texts holds.
	Truncated bool

	spans    []span
	literals []event.Text
	steps    int
}

// span is where a string is spelled. The pieces of a patch share one, and each has the sign of its lines.
type span struct {
	start, end int
	sign       string
}

// ReadMember reads a member that is a document of its own.
func ReadMember(doc []byte) (*Member, error) {
	m := &Member{Doc: doc}
	return m, jsonwalk.Walk(doc, m.Add)
}

// ArgumentsOf reads an event's arguments again, so that they can be rewritten.
func ArgumentsOf(e *event.Event) (*Member, error) {
	m, err := ReadMember(e.RawInput)
	if len(m.Texts) < len(e.Input) {
		m.splitPatch()
	}
	if err != nil || len(m.Texts) != len(e.Input) {
		return nil, verdict.ParseError
	}
	return m, nil
}

// Add takes the next value of a walk, with its path from the member's root.
func (m *Member) Add(path []jsonwalk.Step, v jsonwalk.Value) {
	if len(path) == 0 {
		m.Whole = v
	}
	isText := v.Kind == jsonwalk.String || v.Kind == jsonwalk.Key && len(v.Text) >= minSecretKey
	switch {
	case isText && (len(m.Texts) == maxTexts || m.steps > maxAllSteps):
		m.Truncated = true
	case isText:
		text := event.Text{Value: v.Text, Path: eventPath(path)}
		if v.Kind == jsonwalk.Key {
			text.Role = event.Name
		}
		m.steps += len(text.Path)
		m.Texts, m.spans = append(m.Texts, text), append(m.spans, span{start: v.Start, end: v.End})
	case v.Kind == jsonwalk.Literal && len(path) <= 3 && len(m.literals) < maxTexts:
		m.literals = append(m.literals, event.Text{Value: v.Text, Path: eventPath(path)})
	}
}

func eventPath(steps []jsonwalk.Step) []any {
	path := make([]any, min(len(steps), maxPathSteps))
	for i := range path {
		if steps[i].Index < 0 {
			path[i] = steps[i].Key
		} else {
			path[i] = steps[i].Index
		}
	}
	return path
}

// Raw returns the member's JSON, or nil if the envelope has none.
func (m *Member) Raw() []byte {
	if m.Whole.End == 0 {
		return nil
	}
	return m.Doc[m.Whole.Start:m.Whole.End]
}

// lookup returns the value at a path. Of duplicates it takes the last, as the client does.
func lookup(texts []event.Text, path ...any) (string, bool) {
	for _, text := range slices.Backward(texts) {
		if text.Role != event.Name && slices.Equal(text.Path, path) {
			return text.Value, true
		}
	}
	return "", false
}

// Text returns the first of the named top-level strings that is present, or "".
func (m *Member) Text(keys ...string) string {
	for _, key := range keys {
		if value, ok := lookup(m.Texts, key); ok {
			return value
		}
	}
	return ""
}

// TextAt returns the string at a path, or "".
func (m *Member) TextAt(path ...any) string {
	value, _ := lookup(m.Texts, path...)
	return value
}

// List returns a top-level string, or the strings of a top-level array.
func (m *Member) List(key string) []string {
	var values []string
	for _, text := range m.Texts {
		underKey := len(text.Path) > 0 && len(text.Path) <= 2 && text.Path[0] == key
		if underKey && text.Role != event.Name && text.Key() == key {
			values = append(values, text.Value)
		}
	}
	return values
}

// Number returns the count at a path, or 0. The client accepts one in quotes too.
func (m *Member) Number(path ...any) int {
	spelled, _ := lookup(m.literals, path...)
	n, _ := strconv.ParseFloat(cmp.Or(spelled, m.TextAt(path...)), 64)
	return int(max(0, min(n, 1<<30)))
}

// Flag reports whether a top-level value is present and not plainly false.
func (m *Member) Flag(key string) bool {
	spelled, isLiteral := lookup(m.literals, key)
	_, isText := lookup(m.Texts, key)
	return isText || isLiteral && spelled != "false" && spelled != "null"
}

// Literal returns the spelling of the number, true, false or null at a path, or "".
func (m *Member) Literal(path ...any) string {
	spelled, _ := lookup(m.literals, path...)
	return spelled
}

// MarkInert gives the Inert role to the texts that are chosen.
func (m *Member) MarkInert(chosen func(event.Text) bool) {
	for i, text := range m.Texts {
		if chosen(text) {
			m.Texts[i].Role = event.Inert
		}
	}
}

// Rewritten returns the member's JSON with the edits applied and every other byte as it was.
func (m *Member) Rewritten(edits []verdict.Edit) json.RawMessage {
	var out bytes.Buffer
	at := m.Whole.Start
	edited := maps.Collect(verdict.Apply(m.Texts, edits))
	for _, index := range slices.Sorted(maps.Keys(edited)) {
		// An earlier duplicate of the member is scanned, but the client never uses it.
		if spelled := m.spans[index]; spelled.start >= at {
			out.Write(m.Doc[at:spelled.start])
			out.Write(Encode(m.joined(index, edited)))
			at = spelled.end
		}
	}
	out.Write(m.Doc[at:m.Whole.End])
	return out.Bytes()
}

// Shown returns the member's Content with the edits applied, for a client that takes a result's replacement as text.
func (m *Member) Shown(edits []verdict.Edit) string {
	edited := maps.Collect(verdict.Apply(m.Texts, edits))
	var shown []string
	for i, text := range m.Texts {
		if text.Role == event.Content {
			shown = append(shown, m.joined(i, edited))
		}
	}
	return strings.Join(shown, "\n")
}

// joined returns the whole string that the text with the given index is, or is a piece of.
func (m *Member) joined(index int, edited map[int]string) string {
	start := m.spans[index].start
	for index > 0 && m.spans[index-1].start == start {
		index--
	}
	var whole strings.Builder
	for ; index < len(m.spans) && m.spans[index].start == start; index++ {
		piece, isEdited := edited[index]
		if !isEdited {
			piece = m.Texts[index].Value
		}
		for line := range strings.Lines(piece) {
			whole.WriteString(m.spans[index].sign)
			whole.WriteString(line)
		}
	}
	return whole.String()
}

// Encode returns the JSON of a value that cannot fail to encode, with no trailing newline.
func Encode(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}
