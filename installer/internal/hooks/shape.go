package hooks

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/ov-guard/ov/installer/internal/jsonedit"
)

// CheckShape returns an error for the first thing under "hooks" that has not the shape that the agent wants.
func (t Table) CheckShape(doc *jsonedit.Document) error {
	if version := doc.Root.Get("version"); t.Versioned && version != nil && jsonedit.As[int](version) != 1 {
		return doc.Errorf(version, `"version" must be 1`)
	}
	hooks := doc.Root.Get("hooks")
	err := doc.Expect(hooks, `"hooks"`, jsonedit.Object)
	for _, groups := range hooks.Members() {
		if !slices.Contains(t.NotEvents, groups.Key) {
			err = cmp.Or(err, t.CheckEvent(doc, groups.Value))
		}
	}
	return err
}

// checkBOM returns an error for a byte order mark that keeps the agent from reading the file.
func (t Table) checkBOM(doc *jsonedit.Document) error {
	if t.RefusesBOM && doc.HasBOM() {
		return errors.New(t.Agent.Title + " cannot read a file with a byte order mark; save it as UTF-8 without one")
	}
	return nil
}

// CheckEvent is CheckShape for the entries of one event.
func (t Table) CheckEvent(doc *jsonedit.Document, groups *jsonedit.Value) error {
	if err := doc.Expect(groups, `an event under "hooks"`, jsonedit.Array); err != nil {
		return err
	}
	for _, group := range groups.Items() {
		handlers := group.Get("hooks")
		if err := cmp.Or(
			doc.Expect(group, "an event's entry", jsonedit.Object),
			doc.Expect(group.Get("matcher"), `"matcher"`, jsonedit.String),
			doc.Expect(handlers, `an entry's "hooks"`, jsonedit.Array),
		); err != nil {
			return err
		}
		if handlers == nil && !t.Flat {
			return doc.Errorf(group, `this entry has no "hooks" array, in which its command belongs`)
		}
		for _, handler := range t.handlers(group) {
			if err := t.checkHandler(doc, handler); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t Table) checkHandler(doc *jsonedit.Document, handler *jsonedit.Value) error {
	kind, timeout := handler.Get("type"), handler.Get(t.TimeoutKey)
	err := cmp.Or(
		doc.Expect(handler, "a hook", jsonedit.Object),
		doc.Expect(kind, `"type"`, jsonedit.String),
		doc.Expect(handler.Get(t.CommandKey), strconv.Quote(t.CommandKey), jsonedit.String),
		doc.Expect(timeout, strconv.Quote(t.TimeoutKey), jsonedit.Number),
		doc.Expect(handler.Get("if"), `"if"`, jsonedit.String),
		doc.Expect(handler.Get("async"), `"async"`, jsonedit.Bool),
		doc.ExpectStrings(handler.Get("args"), `"args"`),
	)
	switch {
	case err != nil || t.Flat:
		return err
	case kind == nil:
		return doc.Errorf(handler, `this hook has no "type"`)
	case kind.Text() == "command" && handler.Get(t.CommandKey) == nil:
		return doc.Errorf(handler, "this hook has no %q", t.CommandKey)
	case timeout != nil && jsonedit.As[float64](timeout) <= 0:
		return doc.Errorf(timeout, "%q must be above zero", t.TimeoutKey)
	}
	return nil
}
