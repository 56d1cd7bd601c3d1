package guard

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/output"
	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// maxResultEntries is above maxEntries because a result lists lines and files one string each.
const maxResultEntries = 250_000

// redact puts markers over the credentials in a tool's result, and withholds one that it cannot check.
func redact(c *Call) []verdict.Verdict {
	hits, complete := c.scanShown(c.Result)
	if !complete {
		return []verdict.Verdict{verdict.Incomplete.Verdict()}
	}
	if len(hits) == 0 {
		return nil
	}
	v, _ := c.about(verdict.Rewrite, hits)
	for _, h := range hits {
		v.Edits = append(v.Edits, Redactions(h.text, c.Result[h.text].Value, h.Start, h.End, h.Detector)...)
	}
	if c.firstExplanation() {
		v.Context = explanation
	}
	return []verdict.Verdict{v}
}

// scanShown is scanTexts for texts on their way to the model. It adds the values
// that show no sign of being credentials, where their origin does.
func (c *Call) scanShown(texts []event.Text) (hits []hit, complete bool) {
	plain, coloured := withoutColour(texts)
	if hits, complete = c.scanTexts(plain, maxResultEntries); !complete {
		return hits, false
	}
	inherited := c.inheritedSecrets()
	for i, text := range plain {
		if text.Role != event.Content {
			continue
		}
		found := slices.Concat(c.credentialLines(text.Value), c.keySlices(text.Value), c.dumpedVariables(text.Value), inherited.in(text.Value))
		for _, f := range c.counting(text.Value, found) {
			hits = append(hits, hit{f, i, text.Value[f.Start:f.End]})
		}
	}
	for i, h := range hits {
		hits[i].Start, hits[i].End = coloured[h.text].Original(h.Start), coloured[h.text].Original(h.End-1)+1
	}
	return hits, true
}

// withoutColour returns texts as a terminal shows them, and the cuts in each one that differs.
func withoutColour(texts []event.Text) ([]event.Text, map[int]output.Cuts) {
	var all map[int]output.Cuts
	for i, text := range texts {
		if text.Role != event.Content || len(text.Value) > maxText {
			continue
		}
		if plain, cuts := output.WithoutColour(text.Value); cuts != nil {
			if all == nil {
				texts, all = slices.Clone(texts), map[int]output.Cuts{}
			}
			texts[i].Value, all[i] = plain, cuts
		}
	}
	return texts, all
}

// source says how far the call's output is known to be a kind of listing, given whether the call makes one.
func (c *Call) source(makesOne bool) output.Source {
	switch {
	case makesOne:
		return output.Certain
	case c.showsDocuments():
		return output.Document
	}
	return output.Possible
}

// showsDocuments reports whether the call gives only the text of files that people write.
func (c *Call) showsDocuments() bool {
	files := 0
	for _, e := range c.Effects().Effects {
		if e.Kind != effect.Show {
			continue
		}
		switch filepath.Ext(e.From.Name) {
		case ".output", ".out", ".err", ".log", ".txt", ".dump":
			return false // A command's output is saved under such names.
		}
		if files++; e.From.Origin != effect.File {
			return false
		}
	}
	return c.does(event.Write, event.Fetch) || files > 0 && files >= len(c.Effects().Commands)
}

// Redact returns text with a marker over each credential in it.
func (c *Call) Redact(text string) string {
	var edits []verdict.Edit
	for _, f := range c.Findings(text) {
		edits = append(edits, Redactions(0, text, f.Start, f.End, f.Detector)...)
	}
	for _, redacted := range verdict.Apply([]event.Text{{Value: text}}, edits) {
		return redacted
	}
	return text
}

// byOrigin returns findings for values that are known by where they come from. They count at every threshold.
func byOrigin(name string, spans ...output.Span) []secret.Finding {
	findings := make([]secret.Finding, len(spans))
	for i, span := range spans {
		findings[i] = secret.Finding{Detector: name, Severity: verdict.Critical, Start: span.Start, End: span.End}
	}
	return findings
}

// knownValues are credentials to look for by their exact text, with the name for each one's marker.
type knownValues []struct{ value, name string }

// maxKnownValues keeps the search for them linear in the text.
const maxKnownValues = 200

func (k *knownValues) add(value, name string) {
	if len(*k) < maxKnownValues {
		*k = append(*k, struct{ value, name string }{value, name})
	}
}

func (k knownValues) in(text string) []secret.Finding {
	var findings []secret.Finding
	for _, known := range k {
		for at := 0; ; {
			next := strings.Index(text[at:], known.value)
			if next < 0 {
				break
			}
			at += next + len(known.value)
			findings = append(findings, byOrigin(known.name, output.Span{Start: at - len(known.value), End: at})...)
		}
	}
	slices.SortFunc(findings, func(a, b secret.Finding) int { return cmp.Compare(a.Start, b.Start) })
	return findings
}
