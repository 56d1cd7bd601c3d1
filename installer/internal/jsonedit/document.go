package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/tidwall/jsonc"
)

const (
	byteOrderMark = "\uFEFF"
	whiteSpace    = " \t\r\n"
	// maxDepth bounds indentation, which grows with the square of the depth.
	maxDepth = 200
)

// ErrNested reports valid JSON that is too deep to read.
var ErrNested = errors.New("nested")

// Document is a file that holds one JSON object.
type Document struct {
	Root   *Value
	hasBOM bool
	// text is the file without its byte order mark.
	text []byte
}

// Parse reads a file's content. A byte order mark is allowed, and an empty file
// is an empty object. An error gives the line and column, and quotes nothing.
//
// Given paths of keys, it checks the whole file but keeps only the values at
// their ends. That is several times faster, and of use only for reading.
func Parse(content []byte, only ...[]string) (*Document, error) {
	return Strict.Parse(content, only...)
}

// Syntax says what a file may hold besides JSON.
type Syntax uint8

// The syntaxes.
const (
	Strict Syntax = iota
	Comments
	CommentsAndTrailingCommas
)

// Parse is the function Parse for a file of this syntax.
func (s Syntax) Parse(content []byte, only ...[]string) (*Document, error) {
	doc := &Document{Root: NewObject()}
	doc.text, doc.hasBOM = bytes.CutPrefix(content, []byte(byteOrderMark))
	plain := doc.text
	if s != Strict {
		plain = jsonc.ToJSON(plain) // It blanks what JSON has no place for, so every value stays where it was.
	}
	if len(bytes.Trim(plain, whiteSpace)) == 0 {
		return doc, nil
	}
	if !json.Valid(plain) {
		return nil, doc.syntaxError(plain)
	}
	p := parser{text: plain}
	doc.Root = p.value(0, only)
	if p.tooDeep != nil {
		return nil, doc.Errorf(p.tooDeep, "%w more than %d deep", ErrNested, maxDepth)
	}
	if s != Strict && only == nil {
		doc.markComments(doc.Root)
	}
	if s == Comments && only == nil {
		if at := doc.trailingComma(doc.Root); at >= 0 {
			return nil, doc.Errorf(&Value{offset: at}, "not valid JSON: a comma stands before a closing bracket")
		}
	}
	return doc, doc.Expect(doc.Root, "the file's content", Object)
}

// markComments notes which containers hold a comment, such as a server that the user has switched off.
func (d *Document) markComments(v *Value) {
	if v.end == 0 {
		return
	}
	holdsComment := func(from, to int) bool { return bytes.ContainsRune(d.text[from:to], '/') }
	v.commented = holdsComment(v.tail, v.end)
	for _, c := range v.children {
		v.commented = v.commented || holdsComment(c.from, c.start())
		d.markComments(c.value)
	}
}

// trailingComma returns the place of the first comma that follows a container's last child, or -1.
func (d *Document) trailingComma(v *Value) int {
	if v.end == 0 {
		return -1
	}
	for _, c := range v.children {
		if at := d.trailingComma(c.value); at >= 0 {
			return at
		}
	}
	if at := commaIn(d.text[v.tail : v.end-1]); at >= 0 {
		return v.tail + at
	}
	return -1
}

func (d *Document) syntaxError(plain []byte) error {
	// The NUL makes a file that ends early fail at its end, not at its last character.
	err := json.Unmarshal(append(bytes.Clone(plain), 0), new(json.RawMessage))
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return err
	}
	at := int(syntax.Offset) - 1
	before, after := bytes.TrimRight(plain[:at], whiteSpace), plain[at:]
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
	return fmt.Errorf("line %d, column %d: %w", line, column, fmt.Errorf(format, args...))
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

// HasBOM reports whether the file begins with a byte order mark.
func (d *Document) HasBOM() bool { return d.hasBOM }
