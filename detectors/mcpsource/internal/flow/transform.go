package flow

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/ov-guard/ov/detectors/mcpsource/internal/syntax"
)

// transformed works out the text of the string functions that code uses to build or to hide one.
func (w *walker) transformed(c *call, target *syntax.Node, v *value) {
	switch c.name {
	case "put", "put_nowait", "push", "append", "extend", "add", "set", "update", "insert", "unshift", "write",
		"writelines", "writerow", "writerows", "writestr", "attach", "set_content", "add_field",
		"appendFile", "writeFile":
		if target.Kind != syntax.Member {
			return
		}
		item := value{text: c.arg(0).text, marks: c.receiver.all() & anyInput}
		w.noteField(c.node, fieldName(target.Kids[0]), item)
		if t := c.receiver.object; t != nil && c.name == "set" && c.arg(0).text != "" {
			t.set(c.arg(0).text, c.arg(1))
		}
		if c.receiver.object != nil && len(c.args) > 0 {
			c.receiver.object.add(c.args[len(c.args)-1])
		}
		added := c.argumentMarks()
		switch c.receiver.api {
		case archiveAPI:
			added |= contentOf(added)
		case openFileAPI, appendFileAPI:
			w.stored(c, c.receiver, value{marks: added, text: c.arg(0).text})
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
	case "Map":
		v.object = keyed(c.arg(0))
	case "values", "items", "entries":
		if record := c.collection(); record != nil {
			v.object = listed(record, c.name != "values")
		}
	case "copy", "deepcopy", "freeze", "list", "tuple", "sorted", "reversed", "slice", "splice", "filter", "flat":
		v.object = c.collection()
	case "choice", "pop", "popleft", "get", "get_nowait", "shift", "at", "next", "find":
		v.mergeTexts(anyText(value{object: c.collection()}))
	case "pipe", "dup2":
		w.piped(c)
	case "match", "exec", "search", "findall", "group":
		v.marks = v.marks.narrowed()
	case "join", "resolve", "joinpath", "Path", "concat", "urljoin":
		v.mergeTexts(joinedBy(c, w.python()))
		*v = w.text(c.node, *v)
	case "toString", "decode", "encode", "trim", "strip", "lstrip", "rstrip", "format", "replace", "split",
		"expanduser", "expandvars", "abspath", "realpath", "absolute", "normalize", "normpath", "dedent", "cleandoc",
		"String", "str", "URL":
		v.text = cmp.Or(c.receiver.text, c.arg(0).text)
		if c.name == "format" && c.receiver.text != "" {
			v.text = filled(v.text, "{", "}", c)
		}
		if c.name == "URL" && isURL(c.arg(1).text) && !isURL(v.text) {
			v.text = joined([]value{c.arg(1), c.arg(0)}, "/").text
		}
		if c.name == "replace" && strings.Contains(c.arg(1).text, "'") && v.marks.has(input) { // it escapes quotes
			v.marks = v.marks.checked()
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

// collection returns the list or record that a function or a method works on, or nil.
func (c *call) collection() *object {
	if t := cmp.Or(c.receiver.object, c.arg(0).object); t.isData() {
		return t
	}
	return nil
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
	case c.name == "concat", python && c.name != "join" && c.receiver.text != "":
		separator := ""
		if python { // a path's own method
			separator = "/"
		}
		return joined(append([]value{c.receiver}, c.args...), separator)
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
