package flow

import (
	"strings"

	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/syntax"
	"github.com/ov-guard/ov/detectors/mcpsource/rule"
	"github.com/ov-guard/ov/shared/verdict"
)

const maxImported = 500

// bind stores v in a variable, a field or a pattern.
func (w *walker) bind(target *syntax.Node, v value, kind syntax.Kind) {
	switch target.Kind {
	case syntax.Name:
		w.noteField(target, target.Text, v)
		w.variable(target.Text, kind).merge(v)
	case syntax.Typed:
		w.bind(target.Kids[0], v, kind)
	case syntax.Assign:
		fallback := w.eval(target.Kids[1])
		fallback.merge(v)
		w.bind(target.Kids[0], fallback, kind)
	case syntax.Spread:
		switch rest := target.Kids[0]; {
		case kind == syntax.Assign && rest.Text == syntax.Exports:
			w.file.exports.absorb(v)
		case rest.Kind == syntax.Opaque:
			w.importAll(v)
		default:
			w.bind(rest, v, kind)
		}
	case syntax.Object:
		for _, kid := range target.Kids {
			if kid.Kind == syntax.Pair {
				w.bind(kid.Kids[0], w.member(v, kid.Text), kind)
			} else {
				w.bind(kid, value{marks: v.all()}, kind)
			}
		}
	case syntax.List:
		for i, kid := range target.Kids {
			if items := v.items(); len(items) == len(target.Kids) {
				w.bind(kid, items[i], kind)
			} else {
				item := anyText(v)
				item.marks, item.api = v.all(), ""
				w.bind(kid, item, kind)
			}
		}
	case syntax.Member:
		w.store(target, target.Text, v)
	case syntax.Index:
		w.store(target, w.eval(target.Kids[1]).text, v)
	}
}

// importAll follows Python's "from module import *".
func (w *walker) importAll(from value) {
	if from.object != nil && from.object.module != nil {
		variables := from.object.module.variables
		for _, v := range variables[:min(len(variables), maxImported)] {
			w.scope.declare(v.name).merge(*v.value)
		}
	}
}

func (w *walker) variable(name string, kind syntax.Kind) *value {
	if kind == syntax.Let {
		return w.scope.declare(name)
	}
	if kind == syntax.Assign {
		if v := w.scope.find(name); v != nil {
			return v
		}
	}
	return w.scope.enclosingFunction().declare(name)
}

// store sets a field, under no name if it is not known.
func (w *walker) store(target *syntax.Node, name string, v value) {
	w.noteField(target, name, v)
	owner := w.eval(target.Kids[0])
	if name == syntax.Exports && w.file.exports != nil && target.Kids[0].Text == "module" {
		w.file.exports.absorb(v)
		w.file.exports.function = v.function()
		return
	}
	if owner.marks.has(environment) && words.Among(name, "LD_PRELOAD DYLD_INSERT_LIBRARIES") && v.text != "" {
		w.suspect(target, rule.SystemTampering, verdict.High, Topic{Words: strings.ToLower(name)})
	}
	if owner.isOpenFile() && target.Kind == syntax.Index { // a shelf
		w.stored(&call{node: target}, owner, v)
	}
	if owner.object != nil && name != "" {
		if f := v.function(); f != nil && f.self == nil {
			f.self = owner.object
		}
		owner.object.set(name, v)
	}
	if owner.object == nil || name == "" || target.Kids[0].Kind != syntax.Name {
		w.fill(target.Kids[0], owner, v.all())
	}
}

// fill marks a container, and the variable that leads to it, as holding something.
func (w *walker) fill(n *syntax.Node, container value, m marks) {
	if m == 0 {
		return
	}
	if container.object != nil {
		container.object.loose |= m
	} else if field := w.fieldAt(n); field != nil && n.Kind != syntax.Name {
		field.marks |= m
	}
	if root := w.rootOf(n); root != nil {
		if root.object != nil {
			root.object.held |= m
		} else if n.Kind == syntax.Name || root.api == "URL()" {
			root.marks |= m
		}
	}
}

// rootOf returns the variable at the start of a chain of members, or nil.
func (w *walker) rootOf(n *syntax.Node) *value {
	for n.Kind == syntax.Member || n.Kind == syntax.Index || callsMethod(n) {
		n = n.Kids[0]
	}
	if n.Kind != syntax.Name {
		return nil
	}
	return w.scope.find(n.Text)
}

func callsMethod(n *syntax.Node) bool {
	return n.Kind == syntax.Call && n.Kids[0].Kind == syntax.Member
}

// fieldAt returns the variable or known field in which a chain of members ends, or nil.
func (w *walker) fieldAt(n *syntax.Node) *value {
	switch {
	case n.Kind == syntax.Name:
		return w.scope.find(n.Text)
	case n.Kind == syntax.Index:
		return w.fieldAt(n.Kids[0])
	case callsMethod(n):
		return w.fieldAt(n.Kids[0].Kids[0])
	case n.Kind == syntax.Member:
		if owner := w.fieldAt(n.Kids[0]); owner != nil && owner.object != nil {
			return owner.object.fields.own(n.Text)
		}
	}
	return nil
}
