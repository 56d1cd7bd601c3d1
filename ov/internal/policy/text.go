package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ov-guard/ov/ov/internal/policy/document"
	"github.com/ov-guard/ov/ov/internal/policy/match"
	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// maskText replaces masked text. It means nothing to a shell, JSON, SQL or a URL.
const maskText = "MASKED"

var (
	errTooMuch = errors.New("there is more text than ov checks at once")
	errNumber  = errors.New("it selects a number, and only text can be replaced")
)

// picked is what a rule's where, fields, pattern and classes find in a call.
type picked struct {
	matched bool
	edits   []verdict.Edit
}

// pick applies the conditions of a rule that look at a call's text.
func (s *subject) pick(r *document.Rule) (picked, error) {
	var selected []*match.Value
	if len(r.Where) > 0 {
		found, err := s.input.of(s.RawInput).find(r.Where, r.Action == document.Allow)
		if selected = slices.DeleteFunc(found, func(v *match.Value) bool { return !v.Holds() }); len(selected) == 0 {
			return picked{}, err
		}
	}
	switch {
	case r.Action != document.Mask && !r.Searches() && len(r.Fields) == 0:
		return picked{matched: true}, nil
	case s.Phase == event.BeforeTool && s.Does(event.StoreSecret):
		return picked{}, nil // The value is on its way to the vault, and must arrive as it is.
	case s.Truncated:
		return picked{}, errTooMuch
	}
	e := editor{rule: r, texts: s.Input, with: maskText}
	whole, raw := &s.input, s.RawInput
	if s.Phase != event.BeforeTool {
		e.texts, e.with, whole, raw = s.Result, redact.Marker(r.ID), &s.result, s.RawResult
	}
	var err error
	switch {
	case len(r.Fields) > 0:
		if selected, err = whole.of(raw).find(r.Fields, false); err == nil {
			err = errors.Join(s.editSelected(&e, selected), s.editEmbedded(&e))
		}
	case r.Action == document.Mask && len(r.Where) > 0:
		err = s.editSelected(&e, selected)
	default:
		for i, text := range e.texts {
			if s.counts(text) {
				e.edit(i, text.Key(), match.Span{End: len(text.Value)})
			}
		}
	}
	return picked{e.matched || len(e.edits) > 0, e.edits}, err
}

// counts reports whether a text is data that goes somewhere.
func (s *subject) counts(text event.Text) bool {
	switch text.Role {
	case event.Name:
		// A built-in tool's keys are its shape. With one renamed, the client would send the original result.
		return s.Does(event.CallServer)
	case event.Inert:
		// A subagent's prompt goes on, though the built-in guards pass over it.
		return s.Phase == event.BeforeTool && len(s.Actions) == 0
	default:
		return true
	}
}

// editor collects one rule's edits of a call's input or result.
type editor struct {
	rule  *document.Rule
	texts []event.Text
	with  string
	picked
}

// edit replaces what the rule looks for within a span of a text, or all of the span if it looks for nothing.
func (e *editor) edit(text int, field string, within match.Span) {
	for _, span := range e.search(field, e.texts[text].Value[within.Start:within.End]) {
		start, end := within.Start+span.Start, within.Start+span.End
		e.matched = true
		switch e.rule.Action {
		case document.Redact:
			e.edits = append(e.edits, redact.Cover(text, e.texts[text].Value, start, end, e.rule.ID)...)
		case document.Mask:
			e.edits = append(e.edits, verdict.Edit{Text: text, Start: start, End: end, With: maskText})
		}
	}
}

func (e *editor) search(field, text string) []match.Span {
	if !e.rule.Searches() && text != "" {
		return []match.Span{{End: len(text)}}
	}
	return e.rule.Search(field, text)
}

// editSelected edits the texts at or under values of the call's own JSON.
func (s *subject) editSelected(e *editor, values []*match.Value) error {
	// The numbers in a built-in tool's result are counts that the model never sees.
	numbersCount := s.Phase == event.BeforeTool || s.Does(event.CallServer)
	paths := map[string]bool{}
	for _, leaf := range match.Leaves(values) {
		path := leaf.Path()
		if number, isNumber := leaf.Number(); !isNumber {
			paths[fmt.Sprintf("%#v", path)] = true
		} else if numbersCount && len(e.search(event.Text{Path: path}.Key(), number)) > 0 {
			e.matched = true
			if e.rule.Action == document.Mask || e.rule.Action == document.Redact {
				return errNumber
			}
		}
	}
	for i, text := range e.texts {
		// An inert part of a result holds its shape, and the client ignores a result of the wrong shape.
		editable := text.Role == event.Content || text.Role == event.Inert && s.Phase == event.BeforeTool
		if len(paths) > 0 && editable && paths[fmt.Sprintf("%#v", text.Path)] {
			e.edit(i, text.Key(), match.Span{End: len(text.Value)})
		}
	}
	return nil
}

// editEmbedded applies the rule's fields to JSON that is written inside a text, as
// MCP servers and command-line tools return it.
func (s *subject) editEmbedded(e *editor) error {
	if s.embedded == nil {
		s.embedded = map[int]*jsonText{}
	}
	for i, text := range e.texts {
		if !s.counts(text) || !strings.ContainsAny(text.Value, "{[") {
			continue
		}
		if s.embedded[i] == nil {
			s.embedded[i] = &jsonText{text: text.Value}
		}
		values, err := s.embedded[i].find(e.rule.Fields, false)
		if err != nil {
			return err
		}
		for _, leaf := range match.Leaves(values) {
			field := event.Text{Path: leaf.Path()}.Key()
			if number, isNumber := leaf.Number(); !isNumber {
				e.edit(i, field, leaf.Span)
			} else if len(e.search(field, number)) > 0 {
				quoted := `"` + e.with + `"`
				e.edits = append(e.edits, verdict.Edit{Text: i, Start: leaf.Start, End: leaf.End, With: quoted})
			}
		}
	}
	return nil
}

// jsonText decodes a text once, and only if some query may find something in it.
type jsonText struct {
	text    string
	docs    []*match.Value
	err     error
	decoded bool
}

// of fills in the text on first use.
func (j *jsonText) of(raw []byte) *jsonText {
	if j.text == "" {
		j.text = string(raw)
	}
	return j
}

// find returns what the queries select. If wholly, a query counts only where its filters turn nothing down.
func (j *jsonText) find(queries []*match.Query, wholly bool) ([]*match.Value, error) {
	var found []*match.Value
	for _, query := range queries {
		if !query.MayFind(j.text) {
			continue
		}
		if !j.decoded {
			j.docs, j.err = match.Decode(j.text)
			j.decoded = true
		}
		if j.err != nil {
			return nil, j.err
		}
		for _, doc := range j.docs {
			values, all := query.Find(doc)
			if !wholly || all {
				found = append(found, values...)
			}
		}
	}
	return found, nil
}
