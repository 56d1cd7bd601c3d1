// Package tomledit changes single keys of a TOML file that belongs to someone else. All else stays byte for byte.
package tomledit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const byteOrderMark = "\uFEFF"

// Decode reads a file's content into value. An error gives the line and column, and quotes nothing.
func Decode(content []byte, value any) error {
	err := toml.Unmarshal(bytes.TrimPrefix(content, []byte(byteOrderMark)), value)
	if at, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := at.Position()
		return fmt.Errorf("line %d, column %d: not valid TOML, or a value of the wrong type", line, column)
	}
	if err != nil {
		return errors.New("not valid TOML")
	}
	return nil
}

// Document is a file's content while it is edited. Its methods take bare keys, which need no quotes.
type Document struct {
	// text has no byte order mark, and is empty or ends a line.
	text, newline string
	bom, openEnd  bool
}

// Parse reads a file's content.
func Parse(content []byte) (*Document, error) {
	d := &Document{newline: "\n"}
	d.text, d.bom = strings.CutPrefix(string(content), byteOrderMark)
	if strings.Contains(d.text, "\r\n") {
		d.newline = "\r\n"
	}
	d.openEnd = d.text != "" && !strings.HasSuffix(d.text, "\n")
	if d.openEnd {
		d.text += d.newline
	}
	return d, Decode(content, new(map[string]any))
}

// Bytes returns the new content. It is an error if an edit has met a value where it needed a table.
func (d *Document) Bytes() ([]byte, error) {
	text := d.text
	if d.openEnd {
		text = strings.TrimSuffix(text, d.newline)
	}
	if d.bom {
		text = byteOrderMark + text
	}
	if Decode([]byte(text), new(map[string]any)) != nil {
		return nil, errors.New("a key that ov needs as a table holds something else")
	}
	return []byte(text), nil
}

// statement is a table's header, or a key with its value.
type statement struct {
	// keys lead to it from the root. The first depth of them name the table that it stands in.
	keys  []string
	depth int
	// start and end enclose a key and its value, or a header's keys. value is where the value begins, or 0.
	start, value, end int
	// inline is set if it stands in an inline table, and opens if its value is one.
	inline, opens bool
}

func (s statement) isHeader() bool { return s.value == 0 }

func (s statement) below(keys []string) bool {
	return len(s.keys) >= len(keys) && slices.Equal(s.keys[:len(keys)], keys)
}

func (d *Document) statements() (all []statement) {
	var (
		parser unstable.Parser
		table  []string
	)
	for parser.Reset([]byte(d.text)); parser.NextExpression(); {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			all = d.appendPair(all, node, table, false)
			continue
		}
		header := keysOf(node, nil)
		table, header.depth = header.keys, len(header.keys)
		all = append(all, header)
	}
	return all
}

// keysOf returns a statement that reaches as far as the node's keys do.
func keysOf(node *unstable.Node, table []string) statement {
	s := statement{keys: slices.Clone(table), depth: len(table)}
	for keys := node.Key(); keys.Next(); {
		key := keys.Node()
		if len(s.keys) == len(table) {
			s.start = int(key.Raw.Offset)
		}
		s.keys, s.end = append(s.keys, string(key.Data)), int(key.Raw.Offset+key.Raw.Length)
	}
	return s
}

func (d *Document) appendPair(all []statement, node *unstable.Node, table []string, inline bool) []statement {
	const maxDepth = 8 // No key that is edited lies deeper.
	s := keysOf(node, table)
	s.value = len(d.text) - len(strings.TrimLeft(d.text[s.end:], " \t="))
	s.end, s.inline, s.opens = int(node.Raw.Offset+node.Raw.Length), inline, node.Value().Kind == unstable.InlineTable
	all = append(all, s)
	for pairs := node.Value().Children(); s.opens && len(s.keys) < maxDepth && pairs.Next(); {
		all = d.appendPair(all, pairs.Node(), s.keys, true)
	}
	return all
}

func (d *Document) splice(from, to int, text string) { d.text = d.text[:from] + text + d.text[to:] }

func (d *Document) lineStart(at int) int { return strings.LastIndexByte(d.text[:at], '\n') + 1 }

func (d *Document) lineEnd(at int) int { return at + strings.IndexByte(d.text[at:], '\n') + 1 }

// commentPlace returns the end of the line on which a key ends, or the outermost inline table around it, or else 0.
func (d *Document) commentPlace(keys []string) int {
	var outer statement
	for _, s := range d.statements() {
		if !s.inline {
			outer = s
		}
		if slices.Equal(s.keys, keys) && !s.isHeader() {
			return len(strings.TrimRight(d.text[:d.lineEnd(outer.end)], "\r\n"))
		}
	}
	return 0
}

// TakeComment removes the comment that Set gave a key, and reports whether it was there.
func (d *Document) TakeComment(keys []string, comment string) bool {
	end := d.commentPlace(keys)
	before, found := strings.CutSuffix(strings.TrimRight(d.text[:end], " \t"), " "+comment)
	if found {
		d.splice(len(before), end, "")
	}
	return found
}

// Set gives a key in a table a string, a truth value or a list of those. The line of a new key
// ends with the comment, which is empty or begins with "#".
func (d *Document) Set(keys []string, value any, comment string) {
	literal := literalOf(value)
	table := keys[:len(keys)-1]
	pair := func(depth int) string { return strings.Join(keys[depth:], ".") + " = " + literal }
	line := func(depth int) string { return pair(depth) + d.newline }

	// The key joins the last statement of its table, or else the innermost inline table around it.
	var sibling, around *statement
	for _, s := range d.statements() {
		switch {
		case slices.Equal(s.keys, keys) && !s.isHeader():
			d.splice(s.value, s.end, literal)
			return
		case s.opens && (statement{keys: table}).below(s.keys):
			sibling, around = nil, &s
		case s.below(table) && s.depth <= len(table):
			sibling = &s
		}
	}
	switch {
	case sibling != nil && sibling.inline:
		d.splice(sibling.end, sibling.end, ", "+pair(sibling.depth))
	case sibling != nil:
		at := d.lineEnd(sibling.end)
		d.splice(at, at, line(sibling.depth))
	case around != nil && strings.Contains(d.text[around.value:around.end], "="):
		d.splice(around.value+1, around.value+1, pair(len(around.keys))+",")
	case around != nil:
		d.splice(around.value+1, around.value+1, pair(len(around.keys)))
	default:
		if d.text != "" {
			d.text += d.newline
		}
		d.text += "[" + strings.Join(table, ".") + "]" + d.newline + line(len(table))
	}
	if comment == "" {
		return
	}
	if at := d.commentPlace(keys); at > 0 {
		d.splice(at, at, " "+comment)
	}
}

// literalOf spells a value. For these types JSON's spelling is TOML's too, but for one character.
func literalOf(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "\t")
	_ = encoder.Encode(value)
	return strings.NewReplacer(",\n\t", ", ", "\n\t", "", "\n", "", "\x7f", `\u007f`).Replace(text.String())
}

// Delete removes a key or a table, and the header of the table above it if nothing is left in that,
// not even a comment. Comments on lines of their own stay.
func (d *Document) Delete(keys ...string) {
	found := false
	// Going backwards keeps the places of the statements that are still to come.
	for _, s := range slices.Backward(d.statements()) {
		goesWithItsTable := s.inline && s.depth >= len(keys)
		if s.below(keys) && !goesWithItsTable {
			d.remove(s)
			found = true
		}
	}
	above := keys[:len(keys)-1]
	left := slices.DeleteFunc(d.statements(), func(s statement) bool { return !s.below(above) })
	if !found || len(left) != 1 {
		return
	}
	if header := left[0]; header.isHeader() && len(header.keys) == len(above) && !d.isCommented(header) {
		d.remove(header)
	}
}

// isCommented reports whether a comment stands beside a header or right below it. Keys that are commented out
// would otherwise end up in the table above.
func (d *Document) isCommented(header statement) bool {
	end := d.lineEnd(header.end)
	beside, below := d.text[header.end:end], strings.TrimLeft(d.text[end:], " \t")
	return strings.Contains(beside, "#") || strings.HasPrefix(below, "#")
}

func (d *Document) remove(s statement) {
	if !s.inline {
		from := d.lineStart(s.start)
		to := d.lineEnd(s.end)
		if s.isHeader() && strings.HasSuffix(d.text[:from], "\n"+d.newline) {
			from -= len(d.newline)
		} else if s.isHeader() && from == 0 && strings.HasPrefix(d.text[to:], d.newline) {
			to += len(d.newline)
		}
		d.splice(from, to, "")
		return
	}
	before, after := strings.TrimRight(d.text[:s.start], " \t"), strings.TrimLeft(d.text[s.end:], " \t")
	switch {
	case strings.HasSuffix(before, ","):
		d.splice(len(before)-1, s.end, "")
	case strings.HasPrefix(after, ","):
		d.splice(s.start, len(d.text)-len(after)+1, "")
	default:
		d.splice(s.start, s.end, "")
	}
}
