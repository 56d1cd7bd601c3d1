package flow

import (
	"github.com/ov-guard/ov/detectors/mcpsource/internal/prized"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/syntax"
)

// marks says where a value came from.
type marks uint32

const (
	// input is a tool's argument, and checkedInput one that the code has tested or escaped.
	input marks = 1 << iota
	checkedInput
	// environment is the object that holds all variables, and environmentDump their values as data.
	environment
	environmentDump
	// loginPath and settingsPath name a credential file; loginFile and settingsFile are its content.
	loginPath
	settingsPath
	loginFile
	settingsFile
	// loginPart is something picked out of a loginFile.
	loginPart
	decoded
	downloaded
	// machine identifies the host or its user.
	machine
	// invisible is text that the code has made unreadable to people.
	invisible

	// The high bits hold the prized.Vendors whose credentials a value has.
	vendorShift       = 16
	vendorMarks marks = 0xffff << vendorShift

	anyInput = input | checkedInput
	anyPath  = loginPath | settingsPath
)

func (m marks) has(some marks) bool { return m&some != 0 }

func (m marks) vendors() prized.Vendors { return prized.Vendors(m >> vendorShift) }

// narrowed gives the marks of one named field. One setting is not the whole environment or file.
func (m marks) narrowed() marks {
	if m.has(loginFile) {
		m |= loginPart
	}
	return m & (anyInput | loginPart | downloaded | machine | decoded)
}

// serialised gives the marks of a value once it is turned into text.
func (m marks) serialised() marks {
	if m.has(environment) {
		return m&^environment | environmentDump
	}
	return m
}

// hole stands in a value's text for a part that is not known.
const hole = "\x00"

// maxText bounds the text kept for a value, so that doubling a string in a loop costs nothing.
const maxText, maxRepeat = 16 << 10, 1 << 10

// value is what is known about the result of an expression. The zero value knows nothing.
type value struct {
	marks marks
	text  string
	// api names something from outside the package, as in "https.request().write".
	api string
	// thing is set for what has an identity: an object, a list, a function or a module.
	thing *thing
}

// thing is shared by every value that refers to it, so a change through one shows in all.
type thing struct {
	fields scope
	// items are a list's first few elements.
	items []value
	// held are the marks of the fields, and loose those of content under no known name.
	held, loose marks
	function    *function
	isClass     bool
	// choices is the table of functions from which this one was picked by a key that is not known.
	choices *thing
	// module gives an importer the top-level names of a file.
	module *scope
}

func (v value) all() marks {
	if v.thing == nil {
		return v.marks
	}
	return v.marks | v.thing.held | v.thing.loose
}

func (v value) function() *function {
	if v.thing == nil {
		return nil
	}
	return v.thing.function
}

func (v value) items() []value {
	if v.thing == nil {
		return nil
	}
	return v.thing.items
}

// field returns a field that the code is known to have set.
func (v value) field(name string) (value, bool) {
	if v.thing == nil {
		return value{}, false
	}
	found := v.thing.fields.own(name)
	if found == nil && v.thing.module != nil {
		found = v.thing.module.own(name)
	}
	if found == nil {
		return value{}, false
	}
	return *found, true
}

// first returns as many of the fields as are worth going through one by one.
func (t *thing) first() []variable {
	return t.fields.variables[:min(len(t.fields.variables), maxItems)]
}

func (t *thing) set(name string, v value) {
	t.fields.declare(name).merge(v)
	t.held |= v.all()
}

// merge makes v stand for either itself or other, preferring what is known of other.
func (v *value) merge(other value) {
	if other.marks.has(checkedInput) && !other.marks.has(input) {
		v.marks &^= input // name = escape(name)
	}
	v.marks |= other.marks
	if len(other.text) > len(v.text) { // of two descriptions, the longer has more to hide
		v.text = other.text
	}
	if other.api != "" && (v.api == "" || other.api != "undefined" && other.api != "null" && other.api != "None") {
		v.api = other.api
	}
	if other.thing != nil {
		if v.thing != nil && v.thing != other.thing {
			v.marks |= v.thing.held | v.thing.loose
		}
		v.thing = other.thing
	}
}

// function is a function with the scope it was made in.
type function struct {
	node  *syntax.Node
	scope *scope
	file  *file
	// self is the object or class that it is a method of.
	self *thing
}

type variable struct {
	name  string
	value *value
}

// scope maps names to values. Most are tiny, so the index is built only for large ones.
type scope struct {
	parent     *scope
	isFunction bool
	variables  []variable
	index      map[string]*value
}

func (s *scope) own(name string) *value {
	if s.index != nil {
		return s.index[name]
	}
	for _, v := range s.variables {
		if v.name == name {
			return v.value
		}
	}
	return nil
}

func (s *scope) find(name string) *value {
	for ; s != nil; s = s.parent {
		if v := s.own(name); v != nil {
			return v
		}
	}
	return nil
}

func (s *scope) declare(name string) *value {
	const indexFrom = 12
	if v := s.own(name); v != nil {
		return v
	}
	v := new(value)
	s.variables = append(s.variables, variable{name, v})
	if s.index != nil {
		s.index[name] = v
	} else if len(s.variables) >= indexFrom {
		s.index = make(map[string]*value, 2*indexFrom)
		for _, each := range s.variables {
			s.index[each.name] = each.value
		}
	}
	return v
}

func (s *scope) enclosingFunction() *scope {
	for !s.isFunction {
		s = s.parent
	}
	return s
}
