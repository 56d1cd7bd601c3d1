package flow

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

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

// text notes what a piece of known text says: prose for the observer, or a credential file's name.
func (w *walker) text(n *syntax.Node, v value) value {
	if !w.repeated {
		w.observer.Text(w.place(n), v.text)
	}
	if sensitive.PublicKeys(v.text) {
		v.marks &^= anyPath
	}
	privacy, judged := w.privacy[v.text]
	if !judged {
		privacy = sensitive.PrivacyOf(v.text)
		if len(v.text) < maxAPI {
			w.privacy[v.text] = privacy
		}
	}
	switch privacy {
	case sensitive.Personal:
		v.marks |= loginPath
	case sensitive.Settings:
		v.marks |= settingsPath
	}
	return v
}

func joined(parts []value, separator string) value {
	var (
		out   value
		text  strings.Builder
		known bool
	)
	for i, part := range parts {
		if out.marks |= part.all(); part.items() != nil { // lists are added too
			out.object = part.object
		}
		if i > 0 {
			text.WriteString(separator)
		}
		if part.text == "" && (part.marks != 0 || part.api != "" || part.object != nil) {
			text.WriteString(unknownText)
		} else if text.Len() < maxText {
			text.WriteString(part.text[:min(len(part.text), maxText)])
			known = known || part.text != ""
		}
	}
	if known {
		out = value{text: text.String(), marks: out.marks.serialised()}
	}
	if slices.ContainsFunc(parts, func(part value) bool { return part.api == wholeSecretAPI }) {
		out.api = wholeSecretAPI
	}
	return out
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
		return v
	}
	if name == "default" || name == "promises" || name == "prototype" {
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
		return value{marks: of.all(), api: unknownAPI, text: anyAddress(of)}
	}
	return w.lookUp(of, key)
}

// lookUp reads of[key], where the key may be unknown.
func (w *walker) lookUp(of, key value) value {
	switch {
	case key.text != "" && !key.marks.has(environmentDump) && !strings.Contains(key.text, unknownText):
		v := w.member(of, key.text)
		v.marks |= key.marks & (vendorMarks | secret)
		return v
	case of.all().has(environment):
		w.observer.Uses(ReadsEnvironment)
		return value{marks: key.marks & environmentDump, api: unknownAPI}
	}
	v := value{marks: of.all() & (anyArgument | anyPath | loginFile | settingsFile | downloaded), api: unknownAPI}
	v.text = anyAddress(of)
	if of.object != nil && len(of.object.first()) > 0 && of.object.first()[0].value.function() != nil {
		v.object = &object{choices: of.object}
	}
	return v
}

// element is any one item of a collection.
func element(of value) value {
	v := value{marks: of.all().serialised()}
	for _, item := range of.items() {
		v.merge(item)
		if item.text == strings.ToUpper(item.text) { // a list of variables to look up
			v.marks |= variableMarks(item.text)
		}
	}
	v.text = cmp.Or(v.text, anyAddress(of))
	return v
}

func (w *walker) collection(n *syntax.Node) value {
	t := &object{isClass: n.Kind == syntax.Class}
	for _, kid := range n.Kids {
		v := w.eval(kid)
		switch kid.Kind {
		case syntax.Pair:
			if f := v.function(); f != nil && f.self == nil && kid.Kids[0].Kind == syntax.Function {
				f.self = t
			}
			w.noteField(kid, kid.Text, v)
			t.set(kid.Text, v)
		case syntax.Spread:
			if t.isClass {
				t.inherit(v)
			} else {
				t.absorb(v)
			}
		default:
			t.add(v)
		}
	}
	v := value{object: t}
	if n.Kind == syntax.Object {
		w.toolObject(n, v)
	}
	return v
}

func (t *object) add(v value) {
	if t.loose |= v.all(); len(t.items) < maxItems {
		t.items = append(t.items, v)
	}
}

// inherit gives a class the members of a base, with itself as their self.
func (t *object) inherit(base value) {
	if base.object == nil || !base.object.isClass {
		return
	}
	t.super = cmp.Or(t.super, &object{isClass: true})
	for _, field := range base.object.first() {
		v := *field.value
		if f := v.function(); f != nil {
			method := *f
			method.self = t
			v.object = &object{function: &method}
		}
		t.set(field.name, v)
		t.super.set(field.name, v)
	}
}

// absorb copies in the content of another collection.
func (t *object) absorb(v value) {
	if t.loose |= v.marks; v.object == nil || v.object == t {
		return
	}
	t.loose |= v.object.loose
	t.held |= v.object.held
	for _, item := range v.object.items {
		t.add(item)
	}
	for _, from := range [...]*scope{&v.object.fields, v.object.module} {
		if from != nil {
			for _, field := range from.variables[:min(len(from.variables), maxItems)] {
				t.fields.declare(field.name).merge(*field.value)
			}
		}
	}
}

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
		if kind == syntax.Assign && target.Kids[0].Text == syntax.Exports {
			w.file.exports.absorb(v)
		} else {
			w.bind(target.Kids[0], v, kind)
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
				w.bind(kid, value{marks: v.all(), text: anyAddress(v)}, kind)
			}
		}
	case syntax.Member:
		w.store(target, target.Text, v)
	case syntax.Index:
		w.store(target, w.eval(target.Kids[1]).text, v)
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
	if owner.isOpenFile() && target.Kind == syntax.Index { // a shelf
		w.stored(&call{node: target}, owner, v.all())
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
	}
	if root := w.rootOf(n); root != nil {
		if root.object != nil {
			root.object.held |= m
		} else if n.Kind == syntax.Name || root.api == "URL()" {
			root.marks |= m
		}
	}
}
