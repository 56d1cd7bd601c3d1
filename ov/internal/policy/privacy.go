package policy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ov-guard/ov/ov/internal/policy/document"
	"github.com/ov-guard/ov/ov/internal/policy/match"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// Privacy is the mask and redact rules of a place, monitored ones too, for code that sends a session's text elsewhere.
type Privacy struct {
	rules   []layerRule
	project tuning
}

// Privacy returns the stack's rules on private data.
func (s Stack) Privacy() Privacy {
	var p Privacy
	for _, l := range s.Layers {
		if l.Owner == Project {
			p.project = append(p.project, l)
		}
		for i := range l.Policy.Rules {
			if r := &l.Policy.Rules[i]; r.Action == document.Mask || r.Action == document.Redact {
				p.rules = append(p.rules, layerRule{l, r})
			}
		}
	}
	return p
}

// finds returns what a rule marks as private in any text. With fields or
// a mask's where, a pattern says so only there, and may be as wide as \d+.
func finds(r *document.Rule, field, text string) []match.Span {
	if len(r.Fields) > 0 || r.Action == document.Mask && len(r.Where) > 0 {
		return nil
	}
	return r.Search(field, text)
}

// ProjectHides reports whether a project's own rules or detectors would hide part of a text.
func (p Privacy) ProjectHides(field, text string) bool {
	return len(p.project.detect(text)) > 0 || slices.ContainsFunc(p.rules, func(private layerRule) bool {
		return private.layer.Owner == Project && len(finds(private.rule, field, text)) > 0
	})
}

// Hide masks what any rule's patterns and classes find in a text, whichever tool
// the rule is for. field is the name that the text stands under, if it has one.
func (p Privacy) Hide(field, text string) string {
	var spans []match.Span
	for _, private := range p.rules {
		spans = append(spans, finds(private.rule, field, text)...)
	}
	slices.SortFunc(spans, func(a, b match.Span) int { return cmp.Compare(a.Start, b.Start) })
	var hidden strings.Builder
	at := 0
	for _, span := range spans {
		if span.Start >= at {
			hidden.WriteString(text[at:span.Start] + maskText)
		}
		at = max(at, span.End)
	}
	return hidden.String() + text[at:]
}

// Masks reports whether a mask rule matches a call's arguments, even once it has run.
func (p Privacy) Masks(e *event.Event) bool {
	before := *e
	before.Phase = event.BeforeTool
	s := newSubject(facts.Of(&before))
	return slices.ContainsFunc(p.rules, func(private layerRule) bool {
		return private.rule.Action == document.Mask && s.breach(private.layer, private.rule).Decision != verdict.None
	})
}

// MayHaveMasked reports whether a call's arguments look as a mask rule would have left them.
func (p Privacy) MayHaveMasked(e *event.Event) bool {
	return slices.ContainsFunc(p.rules, func(private layerRule) bool {
		return private.rule.Action == document.Mask && newSubject(facts.Of(e)).isNamedBy(private.rule)
	}) && strings.Contains(string(e.RawInput), maskText)
}
