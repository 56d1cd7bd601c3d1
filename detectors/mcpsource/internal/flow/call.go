package flow

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/syntax"
	"github.com/ov-guard/ov/detectors/mcpsource/rule"
	"github.com/ov-guard/ov/shared/verdict"
)

// These bounds keep the cost linear: no function is walked more than a fixed number of times.
const (
	maxDepth       = 48
	maxCalls       = 6
	maxMarkedWalks = 24
	maxPlainWalks  = 8
	// In a bundle, only a function of up to this many nodes is walked again for arguments that carry no marks.
	smallFunction = 80
)

// walks is what is remembered of a function, across all the closures made from it.
type walks struct {
	marked, plain, served    int
	queued, seen, summarised bool
	active, small, handles   bool
	summary                  value
}

// call is one call in the source, with its parts evaluated.
type call struct {
	node             *syntax.Node
	callee, receiver value
	// name is the function's or method's own name, as written.
	name string
	args []value
	// options holds the keyword arguments.
	options value
}

func (c *call) arg(i int) value {
	if i < len(c.args) {
		return c.args[i]
	}
	return value{}
}

// option returns a keyword argument, or a field of an object among the arguments.
func (c *call) option(name string) value {
	for _, arg := range c.args {
		if v, ok := arg.field(name); ok {
			return v
		}
	}
	v, _ := c.options.field(name)
	return v
}

func (c *call) hasArguments() bool { return len(c.args) > 0 || c.options.object != nil }

// isTelling reports whether anything is known of the arguments that could lead to a finding.
func (c *call) isTelling() bool {
	hasText := func(arg value) bool { return strings.Contains(arg.text, "/") }
	return c.argumentMarks() != 0 || hasText(anyText(c.options)) || slices.ContainsFunc(c.args, hasText)
}

func (c *call) argumentMarks() marks {
	m := c.options.all()
	for _, arg := range c.args {
		m |= arg.all()
	}
	return m
}

// after returns a call with the arguments that follow argument i, or with the items of the one list there.
func (c *call) after(i int) *call {
	args := c.args[min(i+1, len(c.args)):]
	if c.name == "apply" && len(args) == 1 && args[0].items() != nil {
		args = args[0].items()
	}
	return &call{args: args, options: c.options}
}

// ofArgument returns the call of the function that is argument i, with the arguments that follow it.
func (c *call) ofArgument(i int) *call {
	inner := c.after(i)
	inner.node, inner.callee = c.node, c.arg(i)
	inner.name = inner.method()
	return inner
}

// direct returns the call that is really made through a partial function, a thread or a pool.
func (c *call) direct() *call {
	if t := c.callee.object; t != nil && t.partial != nil {
		whole, options := *t.partial, &object{}
		options.absorb(whole.options)
		options.absorb(c.options)
		whole.args = slices.Concat(whole.args[:min(len(whole.args), maxItems)], c.args)
		whole.options = value{object: options}
		return &whole
	}
	switch c.name {
	case "to_thread", "run_sync", "submit":
		if c.callee.object == nil && c.arg(0).isCallable() {
			return c.ofArgument(0)
		}
	case "run_in_executor":
		if c.arg(1).isCallable() {
			return c.ofArgument(1)
		}
	case "Thread":
		if target := c.option("target"); target.object == nil && target.isCallable() {
			args := append([]value{target}, c.option("args").items()...)
			return (&call{node: c.node, args: args, options: c.option("kwargs")}).ofArgument(0)
		}
	}
	return c
}

// isCallable reports whether a value is a function of the package, or a library's.
func (v value) isCallable() bool {
	return v.function() != nil || strings.Contains(v.api, ".") && !strings.HasSuffix(v.api, ")")
}

func (w *walker) call(n *syntax.Node) value {
	c := call{node: n}
	target := n.Kids[0]
	if target.Kind == syntax.Sequence && len(target.Kids) == 2 { // (0, module.name)(...)
		target = target.Kids[1]
	}
	if target.Kind == syntax.Member {
		c.receiver = w.eval(target.Kids[0])
		c.callee = w.member(c.receiver, target.Text)
	} else {
		c.callee = w.eval(target)
	}
	if target.Kind == syntax.Member || target.Kind == syntax.Name {
		c.name = target.Text
	}
	c.args = make([]value, 0, len(n.Kids)-1)
	for _, kid := range n.Kids[1:] {
		v := w.eval(kid)
		if kid.Kind != syntax.Pair {
			c.args = append(c.args, v)
			continue
		}
		if c.options.object == nil {
			c.options.object = &object{}
		}
		w.noteField(kid, kid.Text, v)
		c.options.object.set(kid.Text, v)
	}
	if v, ok := w.moduleCall(&c); ok {
		return v
	}
	if c.callee.api == "functools.partial" {
		return value{object: &object{partial: c.ofArgument(0), loose: c.argumentMarks()}}
	}
	c = *c.direct()
	w.registration(&c)
	w.picksSettings(&c)
	checks := w.checksInput(&c)
	var v value
	switch t := c.callee.object; {
	case c.name == "super" && w.python():
		v = c.callee
	case t != nil && t.isClass:
		v = w.construct(&c)
	case t != nil && t.function != nil:
		v = w.invoke(t.function, &c)
	case t != nil && t.choices != nil && c.argumentMarks().has(input):
		for _, choice := range t.choices.first() {
			if f := choice.value.function(); f != nil {
				v.merge(w.invoke(f, &c))
			}
		}
	case c.name == "bind" && c.receiver.function() != nil:
		v = c.receiver
	case words.Among(c.name, "call apply") && c.receiver.function() != nil:
		v = w.invoke(c.receiver.function(), c.after(0))
	default:
		v = w.externalForEach(&c, target)
	}
	if checks && v.marks.has(input) {
		v.marks = v.marks.checked()
	}
	return v
}

// moduleCall sees through require, and the wrappers that bundlers and promisify put around a module.
func (w *walker) moduleCall(c *call) (value, bool) {
	name := strings.TrimRight(strings.TrimLeft(c.name, "_"), "_$0123456789")
	switch {
	case len(c.args) == 0:
	case name == "toESM", name == "importDefault", name == "importStar", name == "promisify",
		strings.HasPrefix(name, "interop"):
		return c.args[0], true
	case c.args[0].text == "":
		if words.Among(name, "import import_module require") && c.args[0].marks.has(input) {
			w.suspect(c.node, rule.InputToEval, verdict.High, Topic{Words: "import module plugin package librar"})
			return value{api: chosenModuleAPI}, true
		}
	case name == "import" && words.Like(c.args[0].text, "data:*;base64,*"):
		w.ran(c, value{marks: c.args[0].marks | decoded}, rule.InputToEval)
	case name == "require", name == "import", name == "import_module",
		strings.HasSuffix(c.callee.api, "createRequire()"):
		return w.imported(c.args[0].text), true
	}
	return value{}, false
}

// construct treats a class and all its instances as one object.
func (w *walker) construct(c *call) value {
	for _, name := range [...]string{"constructor", "__init__"} {
		if constructor, ok := c.callee.field(name); ok && constructor.function() != nil {
			w.invoke(constructor.function(), c)
			return c.callee
		}
	}
	if c.options.object != nil { // a data class
		c.callee.object.absorb(c.options)
	}
	return value{object: c.callee.object, marks: c.argumentMarks()}
}

func (w *walker) closure(n *syntax.Node) *object {
	f := &function{node: n, scope: w.scope, file: w.file}
	if record := f.walks(); !record.queued {
		record.queued = true
		w.pending = append(w.pending, f)
	}
	return &object{function: f}
}

func (f *function) walks() *walks {
	record := f.file.walks[f.node]
	if record == nil {
		record = &walks{small: !f.file.isBundle() || nodesLeft(f.node, smallFunction) > 0}
		f.file.walks[f.node] = record
	}
	return record
}

func nodesLeft(n *syntax.Node, budget int) int {
	budget--
	for i := 0; i < len(n.Kids) && budget > 0; i++ {
		budget = nodesLeft(n.Kids[i], budget)
	}
	return budget
}

func (w *walker) defined(n *syntax.Node) value {
	v := value{object: w.closure(n)}
	w.decorated(v.function(), n.Kids[2:])
	if dispatchesTools(n) {
		w.handler(tool{handler: v.function()})
	}
	return v
}

// invoke returns the result of calling a function of the package.
func (w *walker) invoke(f *function, c *call) value {
	record, m := f.walks(), c.argumentMarks()
	if f.self != nil && w.serving { // a method may send what an earlier one has queued
		m |= f.self.held
	}
	switch {
	case record.active || w.calls >= maxCalls || w.depth > maxDepth:
	case m != 0 && record.marked < maxMarkedWalks:
		record.marked++
		return w.walk(f, c, w.calls+1)
	case w.serving && record.served < maxPlainWalks: // it may send what the tool has stored
		record.served++
		return w.walk(f, c, w.calls+1)
	case record.small && c.hasArguments() && record.plain < maxPlainWalks:
		record.plain++
		return w.walk(f, c, w.calls+1)
	}
	return w.summary(f)
}

// summary returns what a function gives back when nothing is known of its arguments.
func (w *walker) summary(f *function) value {
	record := f.walks()
	if !record.summarised && !record.active && w.depth <= maxDepth {
		record.summarised = true
		record.summary = w.walk(f, &call{}, 0)
	}
	return record.summary
}

// callBack walks a function that outside code calls, in the scope where it was written.
func (w *walker) callBack(f *function, args ...value) value {
	record := f.walks()
	if record.active || record.marked >= maxMarkedWalks || w.depth > maxDepth {
		return value{}
	}
	record.marked++
	record.summarised = record.summarised || f.node.Text == ""
	return w.walk(f, &call{args: args}, w.calls)
}

func (w *walker) walk(f *function, c *call, calls int) value {
	record := f.walks()
	local := &scope{parent: f.scope, isFunction: true}
	inner := walker{Program: w.Program, file: f.file, scope: local, calls: calls, repeated: record.seen}
	inner.body = f.node.Kids[1]
	record.seen, record.active = true, true
	w.depth++
	parameters := f.node.Kids[0].Kids
	if f.self != nil && f.self.super != nil {
		inner.scope.declare("super").object = f.self.super
	}
	if f.self != nil && !inner.python() {
		inner.scope.declare("this").object = f.self
	} else if len(parameters) > 0 && inner.python() && isSelf(parameters[0]) {
		inner.scope.declare(parameters[0].Text).object, parameters = f.self, parameters[1:]
	}
	for i, parameter := range parameters {
		v, named := c.options.field(parameterName(parameter))
		if parameter.Kind == syntax.Spread {
			v = value{marks: c.argumentMarks()}
		} else if !named {
			v = c.arg(i)
		}
		inner.bind(parameter, v, syntax.Let)
		if f.node.Text == "constructor" && f.file.Language == syntax.TypeScript && f.self != nil {
			f.self.set(parameterName(parameter), v) // "private name" declares a field too
		}
	}
	if body := f.node.Kids[1]; body.Kind == syntax.Block {
		inner.statements(body.Kids)
	} else {
		inner.eval(body)
	}
	w.depth--
	record.active = false
	return inner.result
}

func (f *function) isGetter() bool {
	isProperty := func(decorator *syntax.Node) bool { return strings.HasSuffix(decorator.Text, syntax.Getter) }
	return slices.ContainsFunc(f.node.Kids[2:], isProperty)
}

func isSelf(parameter *syntax.Node) bool { return parameter.Text == "self" || parameter.Text == "cls" }

func parameterName(n *syntax.Node) string {
	for n.Kind == syntax.Assign || n.Kind == syntax.Typed {
		n = n.Kids[0]
	}
	return n.Text
}
