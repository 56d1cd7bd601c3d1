package flow

import (
	"github.com/ov-guard/ov/detectors/mcpsource/internal/indicator"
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
	// scalarInput is a tool's argument that can hold no free text.
	scalarInput
	// localData is from this machine's files, databases, programs or devices.
	localData
	// secret is a variable or an argument that is named as a credential.
	secret

	// The high bits hold the indicator.Vendors whose credentials a value has.
	vendorShift       = 16
	vendorMarks marks = 0xffff << vendorShift

	anyInput = input | checkedInput
	anyPath  = loginPath | settingsPath
	// anyArgument is all that a caller gave, and stolen what no tool has a use for in bulk.
	anyArgument = anyInput | scalarInput
	stolen      = environment | environmentDump | loginFile
)

func (m marks) has(some marks) bool { return m&some != 0 }

func (m marks) vendors() indicator.Vendors { return indicator.Vendors(m >> vendorShift) }

// narrowed gives the marks of one named field. One setting is not the whole environment or file.
func (m marks) narrowed() marks {
	if m.has(loginFile) {
		m |= loginPart
	}
	return m & (anyArgument | loginPart | downloaded | machine | decoded)
}

func (m marks) checked() marks { return m&^input | checkedInput }

// serialised gives the marks of a value once it is turned into text.
func (m marks) serialised() marks {
	if m.has(environment) {
		return m&^environment | environmentDump
	}
	return m
}

// unknownText stands in a value's text for a part that is not known.
const unknownText = "\x00"

// maxText bounds the text kept for a value, so that doubling a string in a loop costs nothing.
const maxText, maxRepeat = 16 << 10, 1 << 10

// value is what is known about the result of an expression. The zero value knows nothing.
type value struct {
	marks marks
	text  string
	// others are more texts that it may have, as a loop's variable has each of a table's.
	others *variant
	// api names something from outside the package, as in "https.request().write".
	api string
	// object is set for what has an identity: an object, a list, a function or a module.
	object *object
}

// object is shared by every value that refers to it, so a change through one shows in all.
type object struct {
	fields scope
	// items are a list's first few elements.
	items []value
	// held are the marks of the fields, and loose those of content under no known name.
	held, loose marks
	function    *function
	isClass     bool
	// super holds the members that a class inherits, overridden or not.
	super *object
	// choices is the table of functions from which this one was picked by a key that is not known.
	choices *object
	// partial is the call that a function made by functools.partial completes.
	partial *call
	// module gives an importer the top-level names of a file.
	module *scope
}

func (v value) all() marks {
	if v.object == nil {
		return v.marks
	}
	return v.marks | v.object.held | v.object.loose
}

func (v value) function() *function {
	if v.object == nil {
		return nil
	}
	return v.object.function
}

func (v value) items() []value {
	if v.object == nil {
		return nil
	}
	return v.object.items
}

// field returns a field that the code is known to have set.
func (v value) field(name string) (value, bool) {
	if v.object == nil {
		return value{}, false
	}
	found := v.object.fields.own(name)
	if found == nil && v.object.module != nil {
		found = v.object.module.own(name)
	}
	if found == nil {
		return value{}, false
	}
	return *found, true
}

func (t *object) set(name string, v value) {
	t.fields.declare(name).merge(v)
	t.held |= v.all()
}

// merge makes v stand for either itself or other, preferring what is known of other.
func (v *value) merge(other value) {
	if other.marks.has(checkedInput) && !other.marks.has(input) {
		v.marks &^= input // name = escape(name)
	}
	v.marks |= other.marks
	v.mergeTexts(other)
	isNothing := other.api == "undefined" || other.api == "null" || other.api == "None"
	if other.api != "" && (v.api == "" || !isNothing) {
		v.api = other.api
	}
	if other.object != nil {
		if v.object != nil && v.object != other.object {
			v.marks |= v.object.held | v.object.loose
		}
		v.object = other.object
	}
}

// function is a function with the scope it was made in.
type function struct {
	node  *syntax.Node
	scope *scope
	file  *file
	// self is the object or class that it is a method of.
	self *object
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

// marks returns those of the scope's first variables.
func (s *scope) marks() marks {
	var m marks
	for _, v := range s.variables[:min(len(s.variables), maxItems)] {
		m |= v.value.all()
	}
	return m
}
