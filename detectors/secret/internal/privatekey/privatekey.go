// Package privatekey recognises private keys: armoured (PEM, OpenSSH, PGP), bare
// base64, PuTTY, JWK and XML. A key's lines may be escaped, concatenated, indented,
// commented or numbered, and either end of it may have been cut off.
package privatekey

import (
	"github.com/ov-guard/ov/detectors/secret/internal/sighting"
	"github.com/ov-guard/ov/shared/verdict"
)

// The detector's entry in the catalogue.
const (
	Name     = "private-key"
	About    = "Private key in PEM, OpenSSH, PGP, PuTTY, DER, JWK or XML form"
	Severity = verdict.Critical
)

// longestKey bounds every search for the rest of a key. A PGP key with subkeys is about 14 KB.
const longestKey = 64 << 10

const (
	armourAnchor = iota
	staticKeyAnchor
	puttyAnchor
	jwkAnchor
	xmlAnchor
)

// Anchors returns the anchors, in the order of their constants. The rest are how
// the DER of a key, or OpenSSH's own format, starts in base64.
func Anchors() []string {
	return []string{"private key", "static key v1", "private-lines:", "kty", "<rsakeyvalue>",
		"mii", "mig", "mih", "mc4caq", "md4caq", "meecaq", "meccaq", "mfecaq", "mfmcaq", "mhccaq", "mhqcaq",
		"mhgcaq", "mggcaq", "b3blbnnz"}
}

// Matcher tests the anchors of one text, in ascending order.
type Matcher struct {
	Text string
	// reach is the end of the last key. The others are where the last search of their kind ended.
	reach, objectReach, puttyReach int
}

// Match appends the keys around the given anchor at offset at.
func (m *Matcher) Match(found []sighting.Sighting, anchor, at int) []sighting.Sighting {
	if at < m.reach {
		return found
	}
	var key sighting.Sighting
	switch anchor {
	case jwkAnchor:
		return m.matchJWK(found, at)
	case xmlAnchor:
		key = m.matchXML(at)
	case armourAnchor, staticKeyAnchor:
		key = m.matchArmour(at)
	case puttyAnchor:
		key = m.matchPuTTY(at)
	default:
		key = m.matchBare(at)
	}
	if key.End == 0 {
		return found
	}
	m.reach = max(m.reach, key.End)
	return append(found, key)
}

func keyAt(start, end int) sighting.Sighting {
	return sighting.Sighting{Detector: Name, Severity: Severity, Start: start, End: end, Evidence: sighting.Whole}
}
