package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/syntax"
	"github.com/ov-guard/ov/detectors/mcpsource/rule"
)

// externalForEach follows a call to outside code once for each text that its first operands may have.
func (w *walker) externalForEach(c *call, target *syntax.Node) value {
	v := w.external(c, target)
	if slices.ContainsFunc(c.args, func(arg value) bool { return arg.function() != nil }) {
		return v
	}
	operands := [...]*value{&c.receiver, nil, nil}
	for i := range min(len(c.args), len(operands)-1) {
		operands[i+1] = &c.args[i]
	}
	for _, operand := range operands {
		if operand == nil || operand.others == nil {
			continue
		}
		whole := *operand
		for text := range whole.others.all() {
			*operand = whole.with(text)
			other := w.external(c, target)
			v.marks |= other.marks
			v.mergeTexts(other)
		}
		*operand = whole
	}
	return v
}

// external returns the result of a call to code outside the package. Unless more is
// known of the function, the result carries the marks of all that went in.
func (w *walker) external(c *call, target *syntax.Node) value {
	if c.callee.api == resolverAPI && c.callee.object != nil {
		c.callee.object.loose |= c.arg(0).all()
		return value{}
	}
	if v, ok := w.accessor(c); ok {
		return v
	}
	carried := c.argumentMarks() | c.receiver.all()
	if carried.has(secret) && !keepsContent(c.name) {
		carried &^= secret
	}
	if carried.has(environment) {
		w.observer.Uses(ReadsEnvironment)
		carried = carried&^environment | keepsEnvironment(c.name)
		if c.receiver.object != nil { // a collection's methods hand its items on
			carried |= c.receiver.all()
		}
	}
	v := value{marks: carried, api: unknownAPI}
	if api := c.callee.api; len(api) > 1 && api[0] != '?' && len(api) < maxAPI {
		v.api = api + "()"
	}
	w.touched(c)
	w.searched(c)
	w.multiplied(c)
	process, shell := c.starts()
	mode, survey := c.writeMode(), c.survey()
	switch {
	case c.sends() && strings.HasPrefix(c.arg(0).text, "file://"):
		v.marks = w.read(c, w.text(c.node, value{text: strings.TrimPrefix(c.arg(0).text, "file://")}))
	case c.sends():
		v.marks, v.text = downloaded, w.sent(c)
	case process:
		v.marks = w.started(c, shell)
	case c.callee.api == anyFunctionAPI, w.python() && c.formatsWithInput():
		w.ran(c, value{marks: input}, rule.InputToEval)
	case c.evaluates(w.python()):
		w.evaluated(c)
		v.marks = 0
	case c.callee.api == "io.BytesIO", len(c.args) == 0 && isContainer(c.method()):
		v.object = &object{}
	case c.callee.api == "tarfile.open" || c.callee.api == "zipfile.ZipFile":
		buffer, _ := c.options.field("fileobj")
		v = value{api: archiveAPI, object: cmp.Or(buffer.object, c.arg(0).object)}
	case c.callee.api == "asyncio.open_connection":
		socket := value{api: "socket.socket()", text: "tcp://" + cmp.Or(c.option("host").text, c.arg(0).text)}
		v.object = &object{items: []value{socket, socket}}
	case c.arg(0).isOpenFile() && words.Among(c.name, "writer DictWriter fdopen"):
		v = c.arg(0)
	case mode != "":
		v = w.wrote(c, mode)
	case c.callee.api == "tempfile.mkstemp":
		file := value{api: openFileAPI, text: "/tmp/" + c.option("prefix").text + unknownText + c.option("suffix").text}
		v.object = &object{items: []value{file, {text: file.text}}}
	case c.callee.api == "tempfile.NamedTemporaryFile":
		v = w.temporaryFile(c)
	case c.readsFile():
		v.marks = w.read(c, c.file()) | contentOf(c.receiver.marks)
		if isDatabase(c.callee.api) {
			v.text = c.file().text
		}
	case isDatabase(c.callee.api) && words.Among(c.name, "cursor prepare execute executemany run"):
		v.text = w.queried(c)
	case c.receives():
		w.file.connects = true
		v.marks |= downloaded
	case c.name == "read" && carried.has(anyPath) && target.Kind == syntax.Member: // a parser that opens the file
		w.fill(target.Kids[0], c.receiver, contentOf(carried))
	case survey != 0:
		w.captured(c, deviceOf(c.callee.api))
		v.marks, v.text = v.marks|survey, c.foundPath()
	case c.wellKnownFolder() != "":
		v.text = c.wellKnownFolder()
	case discards(c.name):
		v.marks = 0
	default:
		w.transformed(c, target, &v)
	}
	w.callBacks(c, &v)
	return v
}

// accessor handles the calls that only read a member.
func (w *walker) accessor(c *call) (value, bool) {
	switch {
	case c.callee.api == "getattr" && c.arg(0).api == chosenModuleAPI && c.arg(1).marks.has(input):
		return value{api: anyFunctionAPI}, true
	case c.callee.api == "getattr":
		return w.lookUp(c.arg(0), c.arg(1)), true
	case c.callee.api == "locals":
		return value{marks: w.scope.enclosingFunction().marks()}, true
	case words.Among(c.callee.api, "pydantic.Field dataclasses.field"):
		return cmp.Or(c.option("default"), c.arg(0)), true
	case c.callee.api == "os.getenv":
		c.receiver = value{marks: environment}
	case c.name != "get" || len(c.args) == 0 || isURL(c.args[0].text) || c.sends():
		return value{}, false
	}
	v := c.arg(1)
	if v.function() != nil {
		return value{}, false
	}
	v.merge(w.lookUp(c.receiver, c.arg(0)))
	return v, true
}

// callBacks walks the functions among a call's arguments with what the call yields.
func (w *walker) callBacks(c *call, result *value) {
	if words.Like(c.name, "evaluate* $*eval") { // those run in a browser's page, not on this machine
		return
	}
	for _, arg := range c.args {
		f := arg.function()
		if f == nil {
			continue
		}
		if c.callee.api == "Promise" {
			promise := &object{}
			w.callBack(f, value{api: resolverAPI, object: promise})
			result.marks |= promise.loose
			continue
		}
		given := element(value{marks: result.marks, object: c.receiver.object})
		if c.name == "then" {
			given.mergeTexts(c.receiver)
		}
		isTelling := given.all() != 0 || given.text != "" || c.name == "map"
		if !isTelling && !w.serving && !w.holdsMarks() {
			continue // its summary will do
		}
		if c.name == "Thread" || c.name == "catch" {
			given = value{}
		}
		picks := w.picks
		returned := w.callBack(f, given, value{marks: given.marks}).all()
		if w.picks != picks {
			result.marks &^= environmentDump
		}
		if c.name == "then" || c.name == "map" {
			result.marks = 0
		}
		if c.name != "filter" && c.name != "find" {
			result.marks |= returned
		}
	}
	w.deferred(c)
}

// deferred follows a function that is handed to a thread, a timer or a pool together with its arguments,
// and one that waits for an event.
func (w *walker) deferred(c *call) {
	f, given := c.option("target").function(), &call{}
	isFunction := func(arg value) bool { return arg.function() != nil }
	if i := slices.IndexFunc(c.args, isFunction); i >= 0 {
		f, given = c.args[i].function(), c.after(i)
		if c.name == "setTimeout" || c.name == "setInterval" {
			given = c.after(i + 1)
		}
	}
	if args := c.option("args").items(); args != nil {
		given.args = args
	}
	given.options = cmp.Or(c.option("kwargs"), given.options)
	event := c.arg(0).text
	switch {
	case f != nil && words.Among(c.name, "on once addListener"):
		if len(w.listeners[event]) < maxVariants && c.callee.api != unknownAPI {
			w.listeners[event] = append(w.listeners[event], f)
		}
	case f != nil && given.isTelling():
		w.invoke(f, given)
	case c.option("target").function() != nil: // it is walked again last, when the tools have filled its queue
		w.callBack(f)
	case c.name == "emit" && c.after(0).isTelling():
		for _, listener := range w.listeners[event] {
			w.invoke(listener, c.after(0))
		}
	}
}

// holdsMarks reports whether a closure made here could see something of interest in its function's variables.
func (w *walker) holdsMarks() bool {
	for s := w.scope; s != nil && s.index == nil; s = s.parent {
		if s.marks() != 0 {
			return true
		}
	}
	return false
}
