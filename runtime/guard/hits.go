package guard

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/verdict"
)

const (
	// maxNamed bounds the detectors that one reason lists, and maxFingerprints the values that one record can allow.
	maxNamed        = 8
	maxFingerprints = 1_000
)

// scanInput returns the hits in the call's arguments or prompt, and whether all of that was scanned.
func (c *call) scanInput() (hits []redact.Hit, complete bool) {
	hits, complete = c.scanner.Texts(c.Input, redact.MaxArguments)
	return hits, complete && !c.Truncated
}

// about returns a verdict on some hits, with no reason yet, and a phrase that names their detectors.
func (c *call) about(decision verdict.Decision, hits []redact.Hit) (v verdict.Verdict, named string) {
	gravestFirst := func(a, b redact.Hit) int { return cmp.Compare(b.Severity, a.Severity) }
	hits = slices.SortedStableFunc(slices.Values(hits), gravestFirst)
	hits = hits[:min(len(hits), maxFingerprints)]
	var names []string
	for _, h := range hits {
		name := h.Detector + " (" + h.Severity.String() + ")"
		if h.Variable != "" {
			name = "the value of " + h.Variable + ", " + name
		}
		if len(names) < maxNamed && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	v = verdict.Verdict{Decision: decision, Rule: hits[0].Detector, Layer: hits[0].Layer, Lift: verdict.ByValue}
	// The first fingerprint makes the key.
	v.Task = func(v *verdict.Verdict) { v.Fingerprints = c.fingerprints(hits) }
	return v, strings.Join(names, ", ")
}

func (c *call) fingerprints(hits []redact.Hit) []string {
	var fingerprints []string
	for _, h := range hits {
		if h.Binding {
			continue
		}
		// With no key, as in a read-only home, the verdict stands and only "ov allow" is lost.
		if fingerprint, err := c.scanner.Allowed.Fingerprint(h.Value); err == nil {
			fingerprints = append(fingerprints, fingerprint)
		}
	}
	return fingerprints
}
