package format

import (
	"strings"

	"github.com/ov-guard/ov/detectors/secret/internal/ascii"
	"github.com/ov-guard/ov/detectors/secret/internal/sighting"
	"github.com/ov-guard/ov/shared/verdict"
)

// longestJudged is how much of a body shows whether it is a placeholder or words.
const longestJudged = 256

// judge decides whether a token of the right shape is a credential, harmless, or something else.
func judge(text string, f *form, t token) (sighting.Sighting, bool) {
	r := &rules[f.rule]
	value, body := text[t.secret:t.end], text[t.body:min(t.end, t.body+longestJudged)]
	// A vendor's published example is a form that is all prefix.
	if body == "" {
		return sighting.Harmless(t.secret, t.end), true
	}
	lacksKeyword := r.near.length > 0 && !isNear(text, t, r.near.String())
	if lacksKeyword || r.fit >= random && !standsAlone(text, t) || insideBlob(text, t) {
		return sighting.Sighting{}, false
	}
	if isPlaceholder(body) {
		return sighting.Harmless(t.secret, t.end), true
	}
	// What is left of a token that was cut short for display opens nothing.
	if isAccident(text, f, t, body) || !t.exact && ascii.IsEllipsis(text, t.end) {
		return sighting.Sighting{}, false
	}
	if r.public {
		return sighting.Harmless(t.secret, t.end), true
	}
	s := sighting.Sighting{Detector: r.name.String(), Severity: r.severity, Start: t.secret, End: t.end}
	s.Evidence = evidence(f, t)
	if t.exact && r.checksum.Proves(value) {
		s.Severity = verdict.Critical
	}
	return s, true
}

// isAccident reports whether a token of the right shape is a name or a digest.
func isAccident(text string, f *form, t token, body string) bool {
	if strings.Trim(body, "ACGT") == "" {
		return true // DNA, in which every prefix of these letters turns up
	}
	switch rules[f.rule].fit {
	case loose:
		return (!t.exact || isPhrase(body)) && isLanguage(body)
	case random:
		return isHash(text, f, t) || isLanguage(body)
	case encoded:
		return !ascii.LooksEncoded(body) || strings.Contains(body, "AAAA") || isLanguage(body)
	default:
		return false
	}
}

// isNamed reports whether a form opens with a name of varying length, which is then part of its prefix.
func isNamed(steps []step) bool {
	return steps[0].min < steps[0].max && sets[steps[0].set].Has('a') && len(steps) == 3
}

// isHash reports whether a token is hexadecimal where nothing but chance sets it apart from a digest.
func isHash(text string, f *form, t token) bool {
	return ascii.Hex.All(text[t.start:t.end]) || isNamed(f.steps()) && ascii.Hex.All(text[t.body:t.end])
}

// evidence ranks the forms that match one token: by the literal text they matched, then by a keyword, then by fit.
func evidence(f *form, t token) int {
	if isNamed(f.steps()) || rules[f.rule].fit == encoded {
		return sighting.Slight
	}
	if !t.exact {
		return 4 * int(f.steps()[0].literal.length)
	}
	points := 1
	for _, s := range f.steps() {
		points += 4 * int(s.literal.length)
	}
	if rules[f.rule].near.length > 0 {
		points += 2
	}
	return points
}
