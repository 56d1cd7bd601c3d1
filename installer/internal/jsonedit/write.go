package jsonedit

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/tidwall/jsonc"
)

// Bytes returns the file's new content. What is new is indented, and ends its lines, as the file does.
// Removing what an edit added gives the old content back. Only comments inside a removed value are lost.
func (d *Document) Bytes() []byte {
	w := writer{text: d.text, newline: "\n", indent: indentOf(d.text)}
	w.Grow(len(d.text) + bytes.MinRead)
	if bytes.Contains(d.text, []byte("\r\n")) {
		w.newline = "\r\n"
	}
	if d.hasBOM {
		w.WriteString(byteOrderMark)
	}
	if root := d.Root; root.end > 0 {
		w.Write(d.text[:root.offset])
		w.container(root)
		w.Write(d.text[root.end:])
		return w.Bytes()
	}
	if comments := bytes.TrimRight(d.text, whiteSpace); len(comments) > 0 {
		w.WriteString(string(comments) + w.newline)
	}
	w.fresh(d.Root, "")
	w.WriteString(w.newline)
	return w.Bytes()
}

// AsFile returns the content of a new file that holds the value.
func (v *Value) AsFile() []byte { return (&Document{Root: v}).Bytes() }

// indentOf returns one level of a text's indentation.
func indentOf(text []byte) string {
	for line := range bytes.Lines(text) {
		if rest := bytes.TrimLeft(line, " \t"); len(rest) < len(line) && bytes.HasPrefix(rest, []byte(`"`)) {
			return string(line[:len(line)-len(rest)])
		}
	}
	return "  "
}

type writer struct {
	bytes.Buffer
	text            []byte
	newline, indent string
}

// margin returns the indentation of the line that holds a place in the text.
func (w *writer) margin(at int) string {
	line := w.text[bytes.LastIndexByte(w.text[:at], '\n')+1 : at]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

func (w *writer) fresh(v *Value, margin string) {
	var text bytes.Buffer
	_ = json.Indent(&text, v.Compact(), margin, w.indent) // A tree of values is always valid.
	w.Write(bytes.ReplaceAll(text.Bytes(), []byte("\n"), []byte(w.newline)))
}

// container writes an object or an array that was parsed, with the gaps between its children as they were.
func (w *writer) container(v *Value) {
	w.WriteByte(w.text[v.offset])
	old := v.children
	if i := slices.IndexFunc(old, func(c child) bool { return c.end == 0 }); i >= 0 {
		old = old[:i]
	}
	written := v.offset + 1
	for i, c := range old {
		start := c.start()
		if gap := w.text[c.from:start]; written == c.from {
			w.Write(gap)
		} else {
			w.gap(i > 0, w.commentsOfRemoved(written, c.from), gap)
		}
		w.Write(w.text[start:c.at])
		w.value(c)
		written = c.end
	}

	tail, added := w.text[v.tail:v.end-1], v.children[len(old):]
	switch comments := w.commentsOfRemoved(written, v.tail); {
	case len(added) > 0:
		w.add(v, len(old) > 0, comments, added)
	case written == v.tail:
		w.Write(tail)
	case len(old) > 0:
		w.gap(commaIn(tail) >= 0, comments, tail)
	case len(comments) > 0 || bytes.ContainsRune(tail, '/'):
		w.gap(false, comments, tail)
	}
	w.WriteByte(w.text[v.end-1])
}

func (w *writer) value(c child) {
	switch v := c.value; {
	case v.end > 0:
		w.container(v)
	case v.spelling != nil:
		w.Write(v.spelling)
	default:
		w.fresh(v, w.margin(c.at))
	}
}

// add writes new children at the end of a container, below the comments that end it.
func (w *writer) add(v *Value, follows bool, comments []byte, added []child) {
	tail := w.text[v.tail : v.end-1]
	last := bytes.TrimRight(tail, whiteSpace)
	closing := string(tail[len(last):])
	w.gap(follows, comments, last)
	margin := w.margin(v.offset) + w.indent
	for i, c := range added {
		if i > 0 {
			w.WriteByte(',')
		}
		w.WriteString(w.newline + margin)
		if c.key != nil {
			w.WriteString(string(c.key.spelling) + ": ")
		}
		w.fresh(c.value, margin)
	}
	if commaIn(tail) >= 0 {
		w.WriteByte(',')
	}
	if !follows && !bytes.ContainsRune(tail, '\n') {
		closing = w.newline + w.margin(v.offset)
	}
	w.WriteString(closing)
}

// gap writes a comma if one is due, the comments of removed children, and then a gap without its own comma.
func (w *writer) gap(comma bool, comments, gap []byte) {
	if comma {
		w.WriteByte(',')
	}
	w.Write(comments)
	gap = withoutMark(gap)
	// What follows a comment on its line may become part of it.
	if rest := bytes.TrimLeft(gap, " \t\r"); len(comments) > 0 && !bytes.HasPrefix(rest, []byte("\n")) {
		w.WriteString(w.newline)
	}
	w.Write(gap)
}

// commentsOfRemoved returns the comments that stand between the removed children in a part of the text.
func (w *writer) commentsOfRemoved(from, to int) (comments []byte) {
	if from == to {
		return nil
	}
	text := w.text[from:to]
	p := parser{text: append(jsonc.ToJSON(text), ']')}
	for start := 0; p.next() != ']'; start = p.at {
		gap := text[start:p.at]
		if bytes.ContainsRune(gap, '/') {
			if len(comments) > 0 && !bytes.HasPrefix(bytes.TrimLeft(gap, ", \t\r"), []byte("\n")) {
				comments = append(comments, w.newline...)
			}
			comments = append(comments, bytes.TrimRight(withoutMark(gap), whiteSpace)...)
		}
		p.value(0, nil)
	}
	return comments
}

// commaIn returns the place of a gap's comma, or -1. One in a comment is none.
func commaIn(gap []byte) int { return bytes.IndexByte(jsonc.ToJSON(gap), ',') }

// withoutMark returns a gap without the comma or colon that separates its neighbours.
func withoutMark(gap []byte) []byte {
	if at := bytes.IndexAny(jsonc.ToJSON(gap), ",:"); at >= 0 {
		return slices.Concat(gap[:at], gap[at+1:])
	}
	return gap
}
