// Package jsonwalk visits every value of a JSON document in one pass.
//
// Decoding into structs would fold key case and drop duplicate keys, either of
// which hides a string from the scanner. Only strings are decoded here:
// encoding/json checks the grammar, on a copy whose strings are empty.
package jsonwalk

import (
	"encoding/json"
	"errors"
	"unsafe"
)

// ErrInvalid means that the document is not JSON.
var ErrInvalid = errors.New("invalid JSON")

// maxDepth is encoding/json's own limit.
const maxDepth = 10000

// Kind is the type of a visited value.
type Kind uint8

// The kinds of value. A Literal is a number, true, false or null.
const (
	Key Kind = iota
	String
	Literal
	Object
	Array
)

// Step is one level of a path: an array's Index, or -1 and an object's Key.
type Step struct {
	Key   string
	Index int
}

// Value is a value or key at bytes [Start, End) of the document.
// Text is a decoded string or a literal's spelling, and may share the document's memory.
type Value struct {
	Kind       Kind
	Text       string
	Start, End int
}

// Walk calls visit for each key and value in order, and for a container when it
// closes. The path is reused between calls. What precedes a fault is visited too.
func Walk(doc []byte, visit func(path []Step, v Value)) error {
	var (
		strings  = decoder{doc: doc}
		skeleton = make([]byte, 0, 256)
		path     = make([]Step, 0, 8)
		opened   = make([]int, 0, 8)
		wantKey  bool
	)
	for at := 0; at < len(doc); {
		start, last := at, len(path)-1
		at++
		switch c := doc[start]; c {
		case ' ', '\t', '\r', '\n':
		case '"':
			text, end, ok := strings.decode(at)
			if !ok {
				return ErrInvalid
			}
			at, skeleton = end, append(skeleton, `""`...)
			kind := String
			if wantKey {
				kind, path[last].Key, wantKey = Key, text, false
			}
			visit(path, Value{kind, text, start, at})
			continue
		case '{', '[':
			if len(path) == maxDepth {
				return ErrInvalid
			}
			step := Step{}
			if wantKey = c == '{'; wantKey {
				step.Index = -1
			}
			path, opened = append(path, step), append(opened, start)
		case '}', ']':
			if last < 0 {
				return ErrInvalid
			}
			kind := Array
			if c == '}' {
				kind = Object
			}
			visit(path[:last], Value{Kind: kind, Start: opened[last], End: at})
			path, opened, wantKey = path[:last], opened[:last], false
		case ',':
			if last < 0 {
				return ErrInvalid
			}
			if wantKey = path[last].Index < 0; !wantKey {
				path[last].Index++
			}
		case ':':
		default:
			for at < len(doc) && !endsLiteral(doc[at]) {
				at++
			}
			visit(path, Value{Literal, asString(doc[start:at]), start, at})
		}
		skeleton = append(skeleton, doc[start:at]...)
	}
	if !json.Valid(skeleton) {
		return ErrInvalid
	}
	return nil
}

func endsLiteral(c byte) bool {
	switch c {
	case ',', '}', ']', '"':
		return true
	}
	return c <= ' '
}

// asString views bytes that are never written again as a string, sparing a copy of up to 128 MiB.
func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
