package redact

import (
	"path/filepath"
	"slices"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/output"
	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// Output scans the texts that one call puts before the model. To what a Scanner finds
// it adds the values that show no sign of being credentials, where their origin does.
type Output struct {
	Scanner
	*facts.Call
	Credentials *facts.Credentials

	// printedPaths says which of the paths in a result are credential files, and keySources holds the files behind it.
	printedPaths map[string]bool
	keySources   []sliceSource
	// editedSecrets are the lines that hold one in the dotenv files that the call writes.
	editedSecrets map[string]bool
}

// Scan returns the hits in texts, and whether all of them were scanned.
func (o *Output) Scan(texts []event.Text) (hits []Hit, complete bool) {
	plain, coloured := readable(texts)
	o.hidesEveryKnown = true
	hits, complete = o.Texts(plain, maxResults)
	if !complete || o.Truncated {
		return hits, false
	}
	for i, text := range plain {
		if text.Role != event.Content {
			continue
		}
		value := text.Value
		o.Credentials.TakeCredit()
		for _, h := range o.counting(i, value, o.credentialLines(value)) {
			h.Layer = o.Credentials.TakeCredit()
			hits = append(hits, h)
		}
		found := slices.Concat(o.keySlices(value), o.dumpedVariables(value))
		hits = append(hits, o.counting(i, value, found)...)
	}
	for i, h := range hits {
		hits[i].Start, hits[i].End = coloured[h.Text].Original(h.Start), coloured[h.Text].Original(h.End-1)+1
	}
	return hits, true
}

// readable returns texts as a person reads them, and the cuts in each one that differs.
func readable(texts []event.Text) ([]event.Text, map[int]output.Cuts) {
	var all map[int]output.Cuts
	for i, text := range texts {
		if text.Role != event.Content || len(text.Value) > MaxText {
			continue
		}
		if plain, cuts := output.Readable(text.Value); cuts != nil {
			if all == nil {
				texts, all = slices.Clone(texts), map[int]output.Cuts{}
			}
			texts[i].Value, all[i] = plain, cuts
		}
	}
	return texts, all
}

// source says how far the call's output is known to be a kind of listing, given whether the call makes one.
func (o *Output) source(makesOne bool) output.Source {
	switch {
	case makesOne:
		return output.Certain
	case o.showsDocuments():
		return output.Document
	}
	return output.Possible
}

// showsDocuments reports whether the call gives only the text of files that people write.
func (o *Output) showsDocuments() bool {
	files := 0
	for _, e := range o.Effects().Effects {
		if e.Kind != effect.Show {
			continue
		}
		switch filepath.Ext(e.From.Name) {
		case ".output", ".out", ".err", ".log", ".txt", ".dump":
			return false // A command's output is saved under such names.
		}
		files++
		if e.From.Origin != effect.File {
			return false
		}
	}
	return o.Does(event.Write, event.Fetch) || files > 0 && files >= len(o.Effects().Commands)
}

// dumpedVariables returns the values of the secret-named variables in text, if it lists an environment.
func (o *Output) dumpedVariables(text string) []secret.Finding {
	return byOrigin("secret-variable", output.SecretVariables(text, o.source(o.Effects().DumpsEnvironment()))...)
}

// byOrigin returns findings for values that are known by where they come from. They count at every threshold.
func byOrigin(name string, spans ...output.Span) []secret.Finding {
	findings := make([]secret.Finding, len(spans))
	for i, span := range spans {
		findings[i] = secret.Finding{Detector: name, Severity: verdict.Critical, Start: span.Start, End: span.End}
	}
	return findings
}
