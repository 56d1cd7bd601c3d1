// Package sighting is what the matchers report, and how their overlapping
// reports become one answer.
package sighting

import (
	"cmp"
	"slices"

	"github.com/ov-guard/ov/shared/verdict"
)

// Sighting is a value that a matcher recognised at bytes [Start, End).
type Sighting struct {
	Detector string
	// Severity is zero for a harmless value: one that is public by design, or a placeholder.
	Severity   verdict.Severity
	Start, End int
	// Evidence says how well the detector's name fits. It is zero for a value known only by its place.
	Evidence int
	// Lifelike is as in secret.Finding.
	Lifelike bool
}

// The evidence of a provider's prefix lies between these.
const (
	// Slight is the evidence of a marker that many services share.
	Slight = 1
	// Whole is the evidence of a structure that was parsed, such as a key.
	Whole = 1 << 10
)

// Harmless marks bytes [start, end) as no credential, whatever name they are stored under.
func Harmless(start, end int) Sighting { return Sighting{Start: start, End: end} }

// Resolve drops what is a harmless value or a vague match within one, and joins what overlaps. A joined
// sighting covers all its parts and has the name with the most evidence.
// The result is in order, and reuses the argument's memory.
func Resolve(all []Sighting) []Sighting {
	slices.SortFunc(all, func(a, b Sighting) int {
		if a.Start != b.Start {
			return a.Start - b.Start
		}
		return cmp.Or(b.End-a.End, int(a.Severity)-int(b.Severity), cmp.Compare(a.Detector, b.Detector))
	})
	resolved, harmlessEnd := all[:0], 0
	for _, s := range all {
		switch last := len(resolved) - 1; {
		case s.Severity == 0:
			harmlessEnd = max(harmlessEnd, s.End)
		case s.End == harmlessEnd, s.End < harmlessEnd && s.Evidence <= Slight:
			// A well-shaped token stays one when "_example" is written behind it.
		case last >= 0 && s.Start < resolved[last].End:
			resolved[last].absorb(s)
		default:
			resolved = append(resolved, s)
		}
	}
	return resolved
}

func (s *Sighting) absorb(other Sighting) {
	severity := max(s.Severity, other.Severity)
	if other.Evidence > s.Evidence || other.Evidence == s.Evidence && other.Severity > s.Severity {
		s.Detector, s.Evidence = other.Detector, other.Evidence
	}
	s.Severity, s.End = severity, max(s.End, other.End)
	s.Lifelike = s.Lifelike || other.Lifelike
}
