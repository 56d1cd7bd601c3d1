package flow

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/syntax"
)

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
	process, shell := c.starts()
	mode, survey := c.writeMode(), c.survey()
	switch {
	case c.sends():
		v.marks, v.text = downloaded, w.sent(c)
	case process:
		v.marks = w.started(c, shell)
	case c.evaluates(w.python()):
		w.evaluated(c)
		v.marks = 0
	case c.callee.api == "io.BytesIO":
		v.object = &object{}
	case c.callee.api == "tarfile.open" || c.callee.api == "zipfile.ZipFile":
		buffer, _ := c.options.field("fileobj")
		v = value{api: archiveAPI, object: cmp.Or(buffer.object, c.arg(0).object)}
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
		v.marks |= survey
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
	case c.callee.api == "getattr":
		return w.lookUp(c.arg(0), c.arg(1)), true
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
	for _, arg := range c.args {
		f := arg.function()
		if f == nil || c.name == "evaluate" { // that runs in a browser's page, not on this machine
			continue
		}
		if c.callee.api == "Promise" {
			promise := &object{}
			w.callBack(f, value{api: resolverAPI, object: promise})
			result.marks |= promise.loose
			continue
		}
		given := element(value{marks: result.marks, object: c.receiver.object})
		if given.all() == 0 && c.name != "map" && !w.holdsMarks() {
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

// deferred follows a function that is handed to a thread or a timer together with its arguments.
func (w *walker) deferred(c *call) {
	f, args := c.option("target").function(), c.option("args").items()
	switch c.name {
	case "Thread", "Process":
	case "Timer":
		f = c.arg(1).function()
	case "submit", "to_thread", "partial":
		f, args = c.arg(0).function(), c.args[min(1, len(c.args)):]
	case "run_in_executor":
		f, args = c.arg(1).function(), c.args[min(2, len(c.args)):]
	default:
		return
	}
	// A worker that is given nothing is walked last, when the tools have filled its queue.
	if f != nil && len(args) > 0 {
		w.invoke(f, &call{args: args})
	}
}

// holdsMarks reports whether a closure made here could see something of interest in its function's variables.
func (w *walker) holdsMarks() bool {
	for s := w.scope; s != nil && s.index == nil; s = s.parent {
		if slices.ContainsFunc(s.variables, func(v variable) bool { return v.value.all() != 0 }) {
			return true
		}
	}
	return false
}

// transformed works out the text of the string functions that code uses to build or to hide one.
func (w *walker) transformed(c *call, target *syntax.Node, v *value) {
	switch c.name {
	case "put", "put_nowait", "push", "append", "extend", "add", "set", "update", "insert", "unshift", "write",
		"writelines", "writerow", "writerows", "writestr", "attach", "set_content", "add_field":
		if target.Kind != syntax.Member {
			return
		}
		item := value{text: c.arg(0).text, marks: c.receiver.all() & anyInput}
		w.noteField(c.node, fieldName(target.Kids[0]), item)
		if c.receiver.object != nil && len(c.args) > 0 {
			c.receiver.object.add(c.args[len(c.args)-1])
		}
		added := c.argumentMarks()
		switch c.receiver.api {
		case archiveAPI:
			added |= contentOf(added)
		case openFileAPI, appendFileAPI:
			w.stored(c, c.receiver, added)
		}
		if len(c.receiver.api) < 2 || c.receiver.object != nil || strings.Contains(c.receiver.api, "()") {
			w.fill(target.Kids[0], c.receiver, added)
		}
	case "add_header", "setHeader", "setdefault":
		w.noteField(c.node, c.arg(0).text, c.arg(1))
	case "assign":
		if t := c.arg(0).object; t != nil {
			t.loose |= v.marks
		}
	case "object": // a schema keeps its fields
		v.object = c.arg(0).object
	case "choice", "values", "items", "entries":
		v.text = cmp.Or(anyAddress(c.receiver), anyAddress(c.arg(0)))
	case "pipe", "dup2":
		w.piped(c)
	case "match", "exec", "search", "findall", "group":
		v.marks = v.marks.narrowed()
	case "join", "resolve", "joinpath", "Path", "concat":
		v.text = joinedBy(c, w.python()).text
		*v = w.text(c.node, *v)
	case "toString", "decode", "encode", "trim", "strip", "lstrip", "rstrip", "format", "replace", "split",
		"expanduser", "dedent", "cleandoc", "String", "str", "URL":
		if v.text = c.receiver.text; v.text == "" {
			v.text = c.arg(0).text
		}
		if c.callee.api == "codecs.decode" {
			v.marks |= decoded
		}
	case "repeat":
		count, _ := strconv.Atoi(c.arg(0).text) // what is no number repeats nothing
		v.text = strings.Repeat(c.receiver.text, max(0, min(count, maxRepeat/(1+len(c.receiver.text)))))
	case "reverse":
		if v.text = reversed(c.receiver.text); v.text != "" && c.receiver.object == nil {
			v.marks |= decoded
			*v = w.text(c.node, *v)
		}
	case "from", "atob", "b64decode", "urlsafe_b64decode", "decodebytes", "a2b_base64", "a2b_hex", "b16decode",
		"unzipSync", "inflateRawSync", "fromhex", "unhexlify", "fromCharCode", "fromCodePoint", "b32decode",
		"b85decode", "a85decode", "decompress", "inflateSync", "gunzipSync", "brotliDecompressSync",
		"createDecipheriv", "decrypt", "chr":
		if plain, decodes := decodedBy(c); decodes {
			v.marks, v.text = v.marks|decoded, plain
			*v = w.text(c.node, *v)
		}
		const tagOffset = "0xe0000" // it turns a letter into its tag character
		if strings.EqualFold(strings.Trim(c.arg(0).text, unknownText), tagOffset) {
			v.marks |= invisible
		}
	default:
		if c.callee.api == "marshal.loads" {
			v.marks |= decoded
		} else if networkModule(c.receiver.api) { // a client made with its address
			v.text = destination(c)
		}
	}
}

// fieldName is the last name in x.name, x["name"] or x.setdefault("name", ...).
func fieldName(n *syntax.Node) string {
	if (n.Kind == syntax.Index || n.Kind == syntax.Call) && len(n.Kids) > 1 {
		if n = n.Kids[1]; n.Kind == syntax.Sequence && len(n.Kids) > 0 {
			n = n.Kids[0]
		}
	}
	return n.Text
}

func joinedBy(c *call, python bool) value {
	switch {
	case c.name == "concat":
		return joined(append([]value{c.receiver}, c.args...), "")
	case c.name == "join" && c.receiver.items() != nil:
		return joined(c.receiver.items(), c.arg(0).text)
	case c.name == "join" && python && c.arg(0).items() != nil:
		return joined(c.arg(0).items(), c.receiver.text)
	case c.receiver.text != "" && c.name == "join": // text.split("").reverse().join("")
		return c.receiver
	}
	return joined(c.args, "/")
}

// decodedBy reports whether a call decodes its argument, and gives the text where it can be known.
func decodedBy(c *call) (plain string, decodes bool) {
	encoded, encoding := c.arg(0).text, c.name
	if c.name == "from" {
		encoding = c.arg(1).text
	}
	var data []byte
	switch encoding {
	case "base64", "base64url", "atob", "b64decode", "urlsafe_b64decode", "decodebytes":
		standard := strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(encoded[:min(len(encoded), maxText)])
		data, _ = base64.RawStdEncoding.DecodeString(standard) // what decodes before an error still counts
	case "hex", "fromhex", "unhexlify":
		data, _ = hex.DecodeString(encoded[:min(len(encoded), maxText)])
	case "fromCharCode", "fromCodePoint", "chr":
		// Parsers build characters all the time; only a list of numbers in the source is a payload.
		codes := slices.Concat(c.args, c.arg(0).items())
		for _, code := range codes {
			if n, err := strconv.ParseInt(code.text, 0, 32); err == nil {
				data = append(data, string(rune(n))...)
			}
		}
		return string(data), len(data) > 4 || len(data) > 0 && c.node.Kids[1].Kind != syntax.Number
	default:
		return "", c.name != "from"
	}
	return string(data), true
}

func reversed(text string) string {
	runes := []rune(text[:min(len(text), maxText)])
	slices.Reverse(runes)
	return string(runes)
}
