package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"
)

const (
	byteOrderMark = "\uFEFF"
	whiteSpace    = " \t\r\n"
	// maxDepth bounds indentation, which grows with the square of the depth.
	maxDepth = 200
)

// Document is a file that holds one JSON object.
type Document struct {
	Root *Value
	// text is the file without its byte order mark.
	text   []byte
	hasBOM bool
}

// Parse reads a file's content. A byte order mark is allowed, and an empty file
// is an empty object. An error gives the line and column, and quotes nothing.
//
// Given paths of keys, it checks the whole file but keeps only the values at
// their ends. That is several times faster, and of use only for reading.
func Parse(content []byte, only ...[]string) (*Document, error) {
	doc := &Document{Root: NewObject()}
	doc.text, doc.hasBOM = bytes.CutPrefix(content, []byte(byteOrderMark))
	if len(bytes.Trim(doc.text, whiteSpace)) == 0 {
		return doc, nil
	}
	if !json.Valid(doc.text) {
		return nil, doc.syntaxError()
	}
	p := parser{text: doc.text}
	doc.Root = p.value(0, only)
	if p.tooDeep != nil {
		return nil, doc.Errorf(p.tooDeep, "nested more than %d deep", maxDepth)
	}
	return doc, doc.Expect(doc.Root, "the file's content", Object)
}

func (d *Document) syntaxError() error {
	// The NUL makes a file that ends early fail at its end, not at its last character.
	err := json.Unmarshal(append(bytes.Clone(d.text), 0), new(json.RawMessage))
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return err
	}
	at := int(syntax.Offset) - 1
	before, after := bytes.TrimRight(d.text[:at], whiteSpace), d.text[at:]
	cause := "not valid JSON"
	switch {
	case len(after) == 0:
		cause += ": the file ends early"
	case bytes.IndexByte(d.text[:min(4, len(d.text))], 0) >= 0:
		cause += ": the file is not saved as UTF-8"
	case after[0] == '/':
		cause += ": comments are not allowed"
	case bytes.HasSuffix(before, []byte(",")) && (after[0] == '}' || after[0] == ']'):
		cause += ": a comma stands before this closing bracket"
	}
	return d.Errorf(&Value{offset: at}, "%s", cause)
}

// Errorf returns an error that begins with the line and column of a parsed value.
func (d *Document) Errorf(at *Value, format string, args ...any) error {
	before := d.text[:at.offset]
	line := 1 + bytes.Count(before, []byte("\n"))
	column := 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	return fmt.Errorf("line %d, column %d: %s", line, column, fmt.Sprintf(format, args...))
}

// Expect returns an error if the value, which a message calls name, is present and of another kind.
func (d *Document) Expect(value *Value, name string, kind Kind) error {
	if value == nil || value.kind == kind {
		return nil
	}
	return d.Errorf(value, "%s must be %s, not %s", name, kind, value.kind)
}

// ExpectStrings returns an error if list is present and not an array of strings.
func (d *Document) ExpectStrings(list *Value, name string) error {
	for _, item := range list.Items() {
		if err := d.Expect(item, "an item of "+name, String); err != nil {
			return err
		}
	}
	return d.Expect(list, name, Array)
}

// CheckUniqueKeys returns an error for the first key that an object has twice.
func (d *Document) CheckUniqueKeys() error {
	if key := d.Root.repeatedKey(); key != nil {
		return d.Errorf(key, "duplicate key; only one of the two can count")
	}
	return nil
}

func (v *Value) repeatedKey() *Value {
	seen := make(map[string]bool)
	for _, c := range v.children {
		if c.key != nil {
			if seen[c.key.Text()] {
				return c.key
			}
			seen[c.key.Text()] = true
		}
		if key := c.value.repeatedKey(); key != nil {
			return key
		}
	}
	return nil
}

// Bytes returns the file's new content, indented by two spaces, with the byte
// order mark and the line ends that it had.
func (d *Document) Bytes() []byte {
	var out bytes.Buffer
	if d.hasBOM {
		out.WriteString(byteOrderMark)
	}
	_ = json.Indent(&out, d.Root.Compact(), "", "  ") // A tree of values is always valid.
	out.WriteByte('\n')
	if bytes.Contains(d.text, []byte("\r\n")) {
		return bytes.ReplaceAll(out.Bytes(), []byte("\n"), []byte("\r\n"))
	}
	return out.Bytes()
}
