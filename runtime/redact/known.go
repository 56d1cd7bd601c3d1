package redact

import (
	"sync"

	"github.com/ov-guard/ov/detectors/credential"
	"github.com/ov-guard/ov/detectors/known"
	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/shared/verdict"
)

// largeText is the size from which known values are looked for beside the detectors, on another core.
const largeText = 64 << 10

// scan returns the hits in the text with the given index, which stands under a name, in order.
func (s Scanner) scan(index int, name, text string) []Hit {
	if s.Known == nil || len(text) < credential.MinLength {
		return s.counting(index, text, s.find(name, text))
	}
	var own []known.Finding
	var search sync.WaitGroup
	if set := s.Known(); set != nil && len(text) >= largeText {
		search.Go(func() { own = set.Find(text) })
	} else {
		own = set.Find(text)
	}
	hits := s.counting(index, text, s.find(name, text))
	search.Wait()
	return joined(hits, s.knownHits(index, text, own))
}

func (s Scanner) knownHits(index int, text string, own []known.Finding) []Hit {
	if s.hidesEveryKnown {
		s.BlockAt = verdict.Medium
	}
	var hits []Hit
	for _, found := range own {
		f := secret.Finding{Detector: secret.KnownValue, Severity: verdict.Medium, Start: found.Start, End: found.End}
		if found.Sure {
			f.Severity = verdict.High
		}
		for _, h := range s.counting(index, text, []secret.Finding{f}) {
			h.Variable = found.Name
			hits = append(hits, h)
		}
	}
	return hits
}

// joined merges two lists that are in order. Where both have a value, the graver hit stays, with the variable's name.
func joined(detected, own []Hit) []Hit {
	if len(own) == 0 {
		return detected
	}
	var all []Hit
	for _, h := range own {
		for len(detected) > 0 && detected[0].End <= h.Start {
			all, detected = append(all, detected[0]), detected[1:]
		}
		for len(detected) > 0 && detected[0].Start < h.End {
			d := detected[0]
			if d.Severity >= h.Severity {
				h.Detector, h.Severity, h.Layer, h.Binding = d.Detector, d.Severity, d.Layer, d.Binding
			}
			if d.Start <= h.Start && h.End <= d.End {
				h.Value = d.Value
			}
			h.Start, h.End, detected = min(h.Start, d.Start), max(h.End, d.End), detected[1:]
		}
		all = append(all, h)
	}
	return append(all, detected...)
}
