// Package jsonedit edits a JSON file that belongs to someone else. Whatever is
// not changed stays byte for byte: order, spelling, white space and comments.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"slices"
)

// Kind is the type of a JSON value, worded for a message.
type Kind string

// The kinds of value. Absent is the kind of a nil *Value.
const (
	Absent Kind = "missing"
	Null   Kind = "null"
	Bool   Kind = "true or false"
	Number Kind = "a number"
	String Kind = "a string"
	Array  Kind = "an array"
	Object Kind = "an object"
)

// Value is a JSON value. The methods that only read accept a nil or mistyped
// receiver, so a path into a document needs no check at each step.
type Value struct {
	kind Kind
	// offset is where the value began in the parsed text.
	offset int
	// tail and end are where a container's last child and the container ended there. A new value has neither.
	tail, end int
	// commented is set if a comment stands between a container's own brackets and children.
	commented bool
	// spelling is the text of a scalar.
	spelling []byte
	// children are an object's members, or an array's items with no keys.
	children []child
}

type child struct {
	key, value *Value
	// from, at and end are where the gap before the child began in the parsed text,
	// and where its value began and ended. A new child has none.
	from, at, end int
}

// start returns where a parsed child began, with its key.
func (c child) start() int {
	if c.key != nil {
		return c.key.offset
	}
	return c.at
}

// NewObject returns an empty object.
func NewObject() *Value { return &Value{kind: Object} }

// From returns the JSON form of a Go value, which must have one.
func From(value any) *Value {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return (&parser{text: text.Bytes(), fresh: true}).value(0, nil)
}

// Kind returns the value's type.
func (v *Value) Kind() Kind {
	if v == nil {
		return Absent
	}
	return v.kind
}

// Len returns the number of members or items.
func (v *Value) Len() int {
	if v == nil {
		return 0
	}
	return len(v.children)
}

// Text returns what a string says, and "" for any other value.
func (v *Value) Text() string {
	if v.Kind() != String {
		return ""
	}
	if !bytes.ContainsRune(v.spelling, '\\') {
		return string(v.spelling[1 : len(v.spelling)-1])
	}
	return As[string](v)
}

// As returns the value decoded into a T. What does not fit is left zero.
func As[T any](v *Value) T {
	var decoded T
	_ = json.Unmarshal(v.Compact(), &decoded)
	return decoded
}

// Get follows keys down through objects. Of two members with one key the last counts, as in JavaScript.
func (v *Value) Get(keys ...string) *Value {
	for _, key := range keys {
		i := v.index(key)
		if i < 0 {
			return nil
		}
		v = v.children[i].value
	}
	return v
}

func (v *Value) index(key string) int {
	if v.Kind() == Object {
		for i, member := range slices.Backward(v.children) {
			if member.key.Text() == key {
				return i
			}
		}
	}
	return -1
}

// Member is one key of an object and its value.
type Member struct {
	Key   string
	Value *Value
}

// Members returns an object's members in order. A repeated key comes once, with its last value.
func (v *Value) Members() []Member {
	if v.Kind() != Object {
		return nil
	}
	var members []Member
	seen := make(map[string]int)
	for _, c := range v.children {
		key := c.key.Text()
		if i, repeated := seen[key]; repeated {
			members[i].Value = c.value
			continue
		}
		seen[key] = len(members)
		members = append(members, Member{key, c.value})
	}
	return members
}

// Items returns an array's items.
func (v *Value) Items() []*Value {
	if v.Kind() != Array {
		return nil
	}
	items := make([]*Value, len(v.children))
	for i, c := range v.children {
		items[i] = c.value
	}
	return items
}

// Set gives an object's key a value, in its old place or else at the end.
func (v *Value) Set(key string, value *Value) {
	if i := v.index(key); i >= 0 {
		v.children[i].value.Replace(value)
		return
	}
	v.children = append(v.children, child{key: From(key), value: value})
}

// Ensure returns the value of an object's key, first adding an empty Array or Object if it has none.
func (v *Value) Ensure(key string, kind Kind) *Value {
	if v.Get(key) == nil {
		v.Set(key, &Value{kind: kind})
	}
	return v.Get(key)
}

// Append adds an item to an array.
func (v *Value) Append(item *Value) { v.children = append(v.children, child{value: item}) }

// Replace makes v the same as other, wherever v stands.
func (v *Value) Replace(other *Value) {
	if !bytes.Equal(v.Compact(), other.Compact()) {
		*v = *other
	}
}

// Prune removes the given values from anywhere below v, and with them every
// container that is left empty. Containers that were empty before stay, as do those that hold a comment.
func (v *Value) Prune(values ...*Value) {
	doomed := make(map[*Value]bool, len(values))
	for _, value := range values {
		doomed[value] = true
	}
	v.prune(doomed)
}

func (v *Value) prune(doomed map[*Value]bool) (emptied bool) {
	before := len(v.children)
	v.children = slices.DeleteFunc(v.children, func(c child) bool { return doomed[c.value] || c.value.prune(doomed) })
	return before > 0 && len(v.children) == 0 && !v.commented
}

// Compact returns the value as JSON with no white space, and nothing for nil.
func (v *Value) Compact() []byte { return v.appendTo(slices.Grow([]byte(nil), v.size())) }

// size is at least the length of the compact text. Growing a buffer to fit would take five times that.
func (v *Value) size() int {
	if v == nil {
		return 0
	}
	size := len(v.spelling) + len("{}")
	for _, c := range v.children {
		size += c.key.size() + c.value.size()
	}
	return size
}

func (v *Value) appendTo(text []byte) []byte {
	var brackets string
	switch v.Kind() {
	case Absent:
		return text
	case Array:
		brackets = "[]"
	case Object:
		brackets = "{}"
	default:
		return append(text, v.spelling...)
	}
	text = append(text, brackets[0])
	for i, c := range v.children {
		if i > 0 {
			text = append(text, ',')
		}
		if c.key != nil {
			text = append(c.key.appendTo(text), ':')
		}
		text = c.value.appendTo(text)
	}
	return append(text, brackets[1])
}
