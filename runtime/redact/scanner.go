// Package redact finds the credentials that count under a user's settings, and
// puts markers over them. A Scanner needs only text; an Output also knows the call that made the text.
package redact

import (
	"cmp"
	"slices"

	"github.com/ov-guard/ov/detectors/known"
	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/runtime/allowance"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// The limits of one scan. Past any of them the check is incomplete.
const (
	// MaxText is the size of the longest text that is scanned.
	MaxText  = 10 << 20
	maxTotal = 100 << 20
	// MaxArguments and maxResults bound the number of texts. A result lists lines and files one string each.
	MaxArguments = 10_000
	maxResults   = 250_000
)

// Scanner finds credentials. It is safe for concurrent use.
type Scanner struct {
	// BlockAt is the least severity that counts.
	BlockAt verdict.Severity
	// HidesLifelike also counts the lifelike passwords that are medium, unless BlockAt is laxer than the default.
	HidesLifelike bool
	// Detect finds the credentials that a policy adds, and Rate is its view of any finding. Both may be nil.
	Detect func(text string) []secret.Finding
	Rate   func(secret.Finding) Rating
	// Allowed are the values that the user has accepted. It may be nil.
	Allowed *allowance.Set
	// Known returns the user's own secrets. It may be nil.
	Known func() *known.Set
	// hidesEveryKnown makes each of those count, even at a severity below the threshold.
	hidesEveryKnown bool
}

// Rating is what a policy makes of a finding.
type Rating struct {
	// Severity replaces the detector's own. Zero switches it off.
	Severity verdict.Severity
	// Layer is the one but for which the finding would not count, or "".
	Layer string
	// Binding marks what a team's own detector found, which the user cannot allow.
	Binding bool
}

// Hit is a finding that counts: it reaches the threshold and is not allowed.
type Hit struct {
	secret.Finding
	// Text is the index of the text that it is in, and Value what it covers there.
	Text  int
	Value string
	// Layer and Binding are as in Rating.
	Layer   string
	Binding bool
	// Variable is the name under which the user keeps the value, if it is one of their own.
	Variable string
}

// Eager returns a scanner for text that is only shown or sent on. A false alarm costs
// little there, so it works at the lowest threshold and ignores what has been allowed or switched off.
func (s Scanner) Eager() Scanner {
	return Scanner{BlockAt: verdict.Medium, Detect: s.Detect, Known: s.Known}
}

// Texts returns the hits in at most limit texts, and whether all of them were scanned.
func (s Scanner) Texts(texts []event.Text, limit int) (hits []Hit, complete bool) {
	complete = true
	entries, total := 0, 0
	for i, text := range texts {
		if text.Role == event.Inert {
			continue
		}
		entries++
		if entries > limit || total == maxTotal && text.Value != "" {
			return hits, false
		}
		value := text.Value[:min(len(text.Value), MaxText, maxTotal-total)]
		total += len(value)
		name := ""
		if text.Role == event.Content {
			name = text.Key()
		}
		complete = complete && len(value) == len(text.Value)
		hits = append(hits, s.scan(i, name, value)...)
	}
	return hits, complete
}

// Hits returns those in one text, in order.
func (s Scanner) Hits(text string) []Hit { return s.scan(0, "", text) }

// Findings is Hits without the values.
func (s Scanner) Findings(text string) []secret.Finding {
	var findings []secret.Finding
	for _, h := range s.Hits(text) {
		findings = append(findings, h.Finding)
	}
	return findings
}

// Redact returns text with a marker over each credential in it.
func (s Scanner) Redact(text string) string {
	texts := []event.Text{{Value: text}}
	for _, redacted := range verdict.Apply(texts, edits(texts, s.Hits(text), nil)) {
		return redacted
	}
	return text
}

// Allowable reports whether the user can accept what a detector finds.
func (s Scanner) Allowable(detector string) bool {
	return !s.rate(secret.Finding{Detector: detector}).Binding
}

func (s Scanner) find(name, text string) []secret.Finding {
	findings := secret.ScanField(name, text)
	if s.Detect != nil {
		findings = append(findings, s.Detect(text)...)
		slices.SortStableFunc(findings, func(a, b secret.Finding) int { return cmp.Compare(a.Start, b.Start) })
	}
	return findings
}

func (s Scanner) rate(f secret.Finding) Rating {
	if s.Rate == nil {
		return Rating{Severity: f.Severity}
	}
	return s.Rate(f)
}

// hides reports whether a finding counts as a lifelike password, whatever the threshold makes of it.
func (s Scanner) hides(f secret.Finding, rating Rating) bool {
	return s.HidesLifelike && f.Lifelike && rating.Severity == verdict.Medium && s.BlockAt <= verdict.DefaultThreshold
}

// counting returns the hits among the findings in the text with the given index.
func (s Scanner) counting(index int, text string, findings []secret.Finding) []Hit {
	var hits []Hit
	for _, f := range findings {
		rating, value := s.rate(f), text[f.Start:f.End]
		if s.hides(f, rating) {
			rating.Layer = ""
		} else if rating.Severity < s.BlockAt {
			continue
		}
		if s.Allowed != nil && !rating.Binding && s.Allowed.Has(value) {
			continue
		}
		f.Severity = rating.Severity
		hits = append(hits, Hit{f, index, value, rating.Layer, rating.Binding, ""})
	}
	return hits
}
