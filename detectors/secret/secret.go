// Package secret finds credentials in text. It does no I/O and makes no
// decisions, and a finding says where a value is without holding it.
//
// One automaton finds the anchors of every detector in a single pass, and hands
// each to its matcher: providers' formats, JWTs, private keys, or the rules that
// know a credential by where it stands.
package secret

//go:generate go run ./internal/generate

import (
	"github.com/ov-guard/ov/detectors/secret/internal/automaton"
	"github.com/ov-guard/ov/detectors/secret/internal/contextual"
	"github.com/ov-guard/ov/detectors/secret/internal/format"
	"github.com/ov-guard/ov/detectors/secret/internal/jwt"
	"github.com/ov-guard/ov/detectors/secret/internal/privatekey"
	"github.com/ov-guard/ov/detectors/secret/internal/sighting"
	"github.com/ov-guard/ov/shared/verdict"
)

// Finding is a credential at bytes [Start, End) of the scanned text.
type Finding struct {
	Detector   string
	Severity   verdict.Severity
	Start, End int
	// Lifelike marks a value, known only by its place, that could be somebody's real one. It is worth
	// hiding even where it is too doubtful to block. The stand-ins of tests and manuals are not lifelike.
	Lifelike bool
}

// Scan returns the credentials in text, in order and without overlap, in time
// linear in its length. A span covers the whole value and none of its surroundings;
// for a credential inside base64 it covers the encoded value. Scan is safe for
// concurrent use, and spreads a large text over the cores.
func Scan(text string) []Finding {
	var findings []Finding
	for _, s := range scan(text, deepestEncoding) {
		findings = append(findings, Finding{s.Detector, s.Severity, s.Start, s.End, s.Lifelike})
	}
	return findings
}

// segmentLength is how much text one task walks. It does not depend on the number
// of cores, so neither does the result.
const segmentLength = 128 << 10

// scan returns the resolved sightings in text, decoding base64 to the given depth.
func scan(text string, depth int) []sighting.Sighting {
	if len(text) <= segmentLength {
		return sighting.Resolve(append(scanSegment(text, 0), scanEncoded(text, depth)...))
	}
	segments := (len(text) + segmentLength - 1) / segmentLength
	return sighting.Resolve(gather(1+segments, func(task int) []sighting.Sighting {
		if task == 0 {
			return scanEncoded(text, depth)
		}
		return scanSegment(text, (task-1)*segmentLength)
	}))
}

// scanSegment tests the anchors in the segment that starts at offset from.
// Matchers read the whole text, so a value may reach across segments.
func scanSegment(text string, from int) (found []sighting.Sighting) {
	formats, tokens, keys := format.Matcher{Text: text}, jwt.Matcher{Text: text}, privatekey.Matcher{Text: text}
	places := contextual.Finder{Text: text}
	automaton.Walk(text, from, min(from+segmentLength, len(text)), func(anchor automaton.Anchor, at int) {
		switch anchor.Matcher {
		case automaton.Format:
			if s, ok := formats.Match(int(anchor.Index), at); ok {
				found = append(found, s)
			}
		case automaton.JWT:
			if s, ok := tokens.Match(at); ok {
				found = append(found, s)
			}
		case automaton.PrivateKey:
			found = keys.Match(found, int(anchor.Index), at)
		case automaton.Contextual:
			places.Visit(int(anchor.Index), at)
		}
	})
	return append(found, places.Matches...)
}
