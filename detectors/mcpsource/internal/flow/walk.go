package flow

import (
	"strconv"
	"strings"

	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/indicator"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/syntax"
	"github.com/ov-guard/ov/detectors/sensitive"
)

// walker evaluates the body of one function, or a file's top level.
type walker struct {
	*Program
	file   *file
	scope  *scope
	result value
	// calls counts the helpers between here and the tool handler or function where the walk began.
	calls int
	// repeated is set when this code has been walked before, so its texts have been seen.
	repeated bool
	// manyRounds is set while the loop that the function last began has a vast number of rounds.
	manyRounds bool
	// statement is the one being run, and body that of its function.
	statement, body *syntax.Node
}

const (
	maxItems = 64
	maxAPI   = 96
)

func (w *walker) python() bool { return w.file.Language == syntax.Python }

// statements runs a block. Functions are declared first, since code may call one that is defined below it.
func (w *walker) statements(nodes []*syntax.Node) {
	for _, n := range nodes {
		if n.Kind == syntax.Var && n.Kids[0].Kind == syntax.Name && n.Kids[1].Kind == syntax.Function {
			w.scope.enclosingFunction().declare(n.Kids[0].Text).object = w.closure(n.Kids[1])
		}
	}
	for _, n := range nodes {
		w.statement = n
		w.eval(n)
	}
}

func (w *walker) eval(n *syntax.Node) value {
	switch n.Kind {
	case syntax.String:
		return w.text(n, value{text: n.Text})
	case syntax.Number:
		return value{text: n.Text, api: numberAPI}
	case syntax.Name:
		return w.named(n.Text)
	case syntax.Member:
		return w.member(w.eval(n.Kids[0]), n.Text)
	case syntax.Index:
		return w.index(n)
	case syntax.Call:
		return w.call(n)
	case syntax.Join:
		parts := make([]value, len(n.Kids))
		for i, kid := range n.Kids {
			parts[i] = w.eval(kid)
		}
		if n.Text == "%" {
			return w.text(n, percentFormatted(parts))
		}
		return w.text(n, joined(parts, n.Text))
	case syntax.List, syntax.Object, syntax.Class:
		return w.collection(n)
	case syntax.Function:
		return w.defined(n)
	case syntax.Block:
		w.scope = &scope{parent: w.scope}
		w.statements(n.Kids)
		w.scope = w.scope.parent
		return value{}
	case syntax.Assign, syntax.Let, syntax.Var:
		v := w.eval(n.Kids[1])
		w.bind(n.Kids[0], v, n.Kind)
		return v
	case syntax.Element:
		return element(w.eval(n.Kids[0]))
	case syntax.Return:
		returned := w.eval(n.Kids[0])
		w.reply(n, returned)
		w.result.merge(returned)
		return value{}
	case syntax.Import:
		return w.imported(n.Text)
	}
	var v value
	for _, kid := range n.Kids {
		if next := w.eval(kid); n.Kind == syntax.Either {
			v.merge(next)
		} else if n.Kind != syntax.Opaque {
			v = next
		}
	}
	if n.Kind == syntax.Opaque && n.Text == "in" {
		w.markChecked(n.Kids[0])
	}
	return v
}

func (w *walker) named(name string) value {
	if v := w.scope.find(name); v != nil {
		if *v == (value{}) {
			return unknown(name)
		}
		return *v
	}
	return value{api: name}
}

// unknown is a variable or field of which only the name is known.
func unknown(name string) value {
	if name == "params" {
		return value{api: requestParams}
	}
	return value{api: unknownAPI}
}

func (w *walker) member(of value, name string) value {
	if v, ok := of.field(name); ok {
		if f := v.function(); f != nil && f.isGetter() {
			return w.invoke(f, &call{})
		}
		return v
	}
	isEnumValue := name == "value" && of.text != "" && w.python()
	if isEnumValue || words.Among(name, "default promises prototype") {
		return of
	}
	if w.python() && (of.object != nil && of.object.module != nil || strings.HasPrefix(of.api, ".")) {
		if f := w.submodule(of, name); f != nil {
			return w.load(f)
		}
	}
	carried := of.marks
	if of.object != nil {
		carried |= of.object.loose
	}
	v := apiMember(of.api, name)
	switch name {
	case "stdout", "content", "text", "data", "parent", "rows":
		v.marks |= carried &^ environment
	case "length":
	case "name":
		if v.marks |= carried.narrowed(); of.isOpenFile() {
			v.text = of.text
		}
	default:
		v.marks |= carried.narrowed()
	}
	if carried.has(environment) {
		w.observer.Uses(ReadsEnvironment)
		w.observer.Name(name)
		if v.marks |= variableMarks(name); v.marks.has(secret) {
			v.api = wholeSecretAPI
		} else if name == "HOME" || name == "USERPROFILE" {
			v.text = "~"
		}
	} else if carried.has(anyInput) && secretArgument(name) {
		v.marks |= secret
	}
	return v
}

// variableMarks gives the marks of the environment variable with this name.
func variableMarks(name string) marks {
	if name == "" || name[0] < 'A' || name[0] > 'Z' || !indicator.Secret(name) {
		return 0
	}
	return secret | marks(indicator.VendorOf(name))<<vendorShift
}

// secretArgument reports whether a tool's argument is named as a credential. A bare token is as often a coin or a word.
func secretArgument(name string) bool { return name != "token" && sensitive.SecretVariable(name) }

// submodule finds the file behind "from package import name".
func (w *walker) submodule(of value, name string) *file {
	if strings.HasPrefix(of.api, ".") {
		return w.resolve(strings.TrimSuffix(of.api, ".") + "." + name)
	}
	if f := w.resolve("." + name); f != nil {
		return f
	}
	return w.resolve(name)
}

func (w *walker) index(n *syntax.Node) value {
	of, key := w.eval(n.Kids[0]), w.eval(n.Kids[1])
	if key.api == numberAPI || w.python() && len(n.Kids[1].Kids) != 1 {
		if i, err := strconv.Atoi(key.text); err == nil && i < len(of.items()) {
			return of.items()[i]
		}
		v := anyText(of)
		v.marks = of.all()
		return v
	}
	return w.lookUp(of, key)
}

// lookUp reads of[key], where the key may be unknown.
func (w *walker) lookUp(of, key value) value {
	isKnown := key.text != "" && !strings.Contains(key.text, unknownText)
	if key.marks.has(anyInput) && of.object != nil { // the text is only a default
		isKnown = false
	}
	switch {
	case isKnown && !key.marks.has(environmentDump):
		v := w.member(of, key.text)
		v.marks |= key.marks & (vendorMarks | secret)
		return v
	case of.all().has(environment):
		w.observer.Uses(ReadsEnvironment)
		return value{marks: key.marks & environmentDump, api: unknownAPI}
	}
	v := anyText(of)
	v.marks = of.all() & (anyArgument | anyPath | loginFile | settingsFile | downloaded | localData)
	if of.object != nil && len(of.object.first()) > 0 && of.object.first()[0].value.function() != nil {
		v.object = &object{choices: of.object}
	}
	return v
}
