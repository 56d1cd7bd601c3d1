package flow

import (
	"cmp"
	"strings"

	"github.com/ov-guard/ov/detectors/mcpsource/internal/syntax"
)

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

// first returns as many of the fields as are worth going through one by one.
func (t *object) first() []variable {
	return t.fields.variables[:min(len(t.fields.variables), maxItems)]
}

// isData reports whether an object is a list or a record, and not code.
func (t *object) isData() bool {
	return t != nil && t.function == nil && t.module == nil && !t.isClass
}

// anyText is all that is known of the text of what code picks from a table, or from a search of a folder.
func anyText(of value) value {
	v := value{api: unknownAPI}
	if isURL(of.text) || isPath(of.text) {
		v.mergeTexts(of)
	}
	if !of.object.isData() {
		return v
	}
	for _, item := range of.object.items {
		v.mergeTexts(item)
	}
	for _, field := range of.object.first() {
		v.mergeTexts(*field.value)
	}
	if v.text != "" && !strings.ContainsAny(v.text, "/ ") {
		return value{api: unknownAPI} // one word of many would be taken for the only one
	}
	return v
}

func isPath(text string) bool { return strings.HasPrefix(text, "/") || strings.HasPrefix(text, "~") }

// element is any one item of a collection.
func element(of value) value {
	v := value{marks: of.all().serialised()}
	var rows []*object
	for _, item := range of.items() {
		v.merge(item)
		if item.text == strings.ToUpper(item.text) { // a list of variables to look up
			v.marks |= variableMarks(item.text)
		}
		if item.object.isData() && len(rows) < maxVariants {
			rows = append(rows, item.object)
		}
	}
	if len(rows) > 1 && v.object.isData() {
		v.object = anyRow(rows)
	}
	if v.text == "" && of.object == nil {
		v.mergeTexts(anyText(of))
	}
	return v
}

// anyRow stands for each of a table's records or tuples at once.
func anyRow(rows []*object) *object {
	merged := &object{}
	for _, row := range rows {
		merged.loose |= row.loose
		for _, field := range row.first() {
			merged.set(field.name, *field.value)
		}
		for i, item := range row.items {
			if i == len(merged.items) {
				merged.items = append(merged.items, value{})
			}
			merged.items[i].merge(item)
		}
	}
	return merged
}

// listed returns a record's values as a list, each alone or after its key.
func listed(record *object, withKeys bool) *object {
	list := &object{}
	for _, field := range record.first() {
		item := *field.value
		item.marks |= record.loose
		if withKeys {
			pair := &object{}
			pair.add(value{text: field.name, marks: record.loose})
			pair.add(item)
			item = value{object: pair}
		}
		list.add(item)
	}
	return list
}

// keyed returns the record that a list of keys and values makes.
func keyed(pairs value) *object {
	record := &object{loose: pairs.all()}
	for _, pair := range pairs.items() {
		if items := pair.items(); len(items) == 2 {
			record.set(items[0].text, items[1])
		}
	}
	return record
}
