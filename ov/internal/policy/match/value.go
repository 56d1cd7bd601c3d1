package match

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
)

// maxDepth is the deepest nesting that is decoded. A query's cost grows with depth, and an event's
// paths stop at 64 steps.
const maxDepth = 60

// ErrTooDeep means that a text nests more deeply than queries follow.
var ErrTooDeep = errors.New("the JSON is nested more than 60 levels deep")

// Value is a JSON value that knows where it was written.
type Value struct {
	// Span is where the value is spelled, less a string's quotes.
	Span
	tree    any
	number  json.Number
	members map[string][]*Value
	items   []*Value
	parent  *Value
	// step leads from parent to here: a key or an index.
	step any
}

// Decode returns the objects and arrays in text that each start a line: one
// document, JSON Lines, or either among other output. A document that is cut
// short, as long results are, is decoded as far as it goes.
func Decode(text string) ([]*Value, error) {
	var docs []*Value
	for at := 0; at < len(text); {
		at = len(text) - len(strings.TrimLeft(text[at:], " \t\r\n\ufeff"))
		if strings.HasPrefix(text[at:], "{") || strings.HasPrefix(text[at:], "[") {
			d := decoder{json.NewDecoder(strings.NewReader(text[at:])), text, at}
			d.UseNumber()
			doc, err := d.value(0)
			if errors.Is(err, ErrTooDeep) {
				return nil, err
			}
			docs, at = append(docs, doc), doc.End
			if err == nil {
				continue
			}
		}
		_, rest, _ := strings.Cut(text[at:], "\n")
		at = len(text) - len(rest)
	}
	return docs, nil
}

// decoder reads the part of text from start.
type decoder struct {
	*json.Decoder
	text  string
	start int
}

func (d decoder) offset() int { return d.start + int(d.InputOffset()) }

// value returns as much as it could read along with any error, or nil if that is nothing.
func (d decoder) value(depth int) (*Value, error) {
	if depth > maxDepth {
		return nil, ErrTooDeep
	}
	start := len(d.text) - len(strings.TrimLeft(d.text[d.offset():], " \t\r\n,:"))
	token, err := d.Token()
	if err != nil {
		// What is left of a string that was cut short is still its value.
		if line, _, _ := strings.Cut(d.text[start:], "\n"); strings.HasPrefix(line, `"`) {
			return &Value{Span: Span{start + 1, start + len(line)}, tree: line[1:]}, err
		}
		return nil, err
	}
	v := &Value{Span: Span{start, d.offset()}, tree: token}
	switch token := token.(type) {
	case json.Delim:
		if token != '{' && token != '[' {
			return nil, io.ErrUnexpectedEOF
		}
		err = d.fill(v, token == '{', depth)
	case string:
		v.Start, v.End = v.Start+1, v.End-1
	case json.Number:
		v.number = token
		if v.tree, err = token.Int64(); err != nil {
			v.tree, _ = token.Float64()
		}
		return v, nil
	}
	return v, err
}

func (d decoder) fill(v *Value, isObject bool, depth int) (err error) {
	object, array := map[string]any(nil), []any{}
	if isObject {
		object, v.members = map[string]any{}, map[string][]*Value{}
	}
	for err == nil && d.More() {
		var step any = len(array)
		if isObject {
			if step, err = d.Token(); err != nil {
				break
			}
		}
		var child *Value
		if child, err = d.value(depth + 1); child == nil {
			break
		}
		child.parent, child.step, v.End = v, step, child.End
		if key, ok := step.(string); ok {
			object[key], v.members[key] = child.tree, append(v.members[key], child)
		} else {
			array, v.items = append(array, child.tree), append(v.items, child)
		}
	}
	if v.tree = array; isObject {
		v.tree = object
	}
	if err == nil {
		_, err = d.Token()
	}
	v.End = max(v.End, d.offset())
	return err
}

// Path leads from the document's root to the value, as event.Text's does.
func (v *Value) Path() []any {
	if v.parent == nil {
		return nil
	}
	return append(v.parent.Path(), v.step)
}

// Number returns a number as it was spelled.
func (v *Value) Number() (string, bool) { return v.number.String(), v.number != "" }

// Holds reports whether the value counts as a condition met: it is neither false nor null.
func (v *Value) Holds() bool { return v.tree != nil && v.tree != false }

// Leaves returns the strings and numbers at or under the values, each once.
func Leaves(values []*Value) []*Value {
	var leaves []*Value
	seen := map[*Value]bool{}
	values = slices.Clone(values)
	for len(values) > 0 {
		v := values[0]
		if values = values[1:]; seen[v] {
			continue
		}
		seen[v] = true
		switch v.tree.(type) {
		case string, int64, float64:
			leaves = append(leaves, v)
		}
		values = append(values, v.items...)
		for _, members := range v.members {
			values = append(values, members...)
		}
	}
	return leaves
}
