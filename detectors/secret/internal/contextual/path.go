package contextual

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/shared/verdict"
)

// minInPath is the shortest key that is told from an id in a URL.
const minInPath = 20

// path looks for a key among the steps of the path at i, on the given host.
func (f *Finder) path(host string, i int) {
	const maxSteps = 8
	s, previous := f.Text, ""
	for steps := 0; steps < maxSteps && peek(s, i) == '/'; steps++ {
		l := f.step(i + 1)
		step := f.textOf(l)
		if len(step) >= minInPath && placesKey(host, previous, step) && isClearlyRandom(step) {
			f.report(providerKey, verdict.High, l.start, l.end)
		}
		previous, i = step, l.next
	}
	// The weather service calls its key an id.
	if peek(s, i) == '?' && strings.Contains(host, "openweather") {
		query := s[i:skip(s, i, 2*maxGap, bareBytes.Has)]
		if _, id, ok := strings.Cut(query, "appid="); ok && len(id) >= 32 && isClearlyRandom(id[:32]) {
			start := i + len(query) - len(id)
			f.report(providerKey, verdict.High, start, start+32)
		}
	}
}

// placesKey reports whether a random step of a path is a key, given the step before it. After
// the name of a collection it is an id, and UUIDs and digests are ids in most other places too.
func placesKey(host, previous, step string) bool {
	isOpaque := !isUUID(step) && !all(step, isHex)
	switch {
	case takesKeyInPath(host):
		return !strings.Contains(step, ".")
	case len(previous) >= 2 && previous[0] == 'v' && all(previous[1:], isDigit):
		isService := slices.ContainsFunc(vendors[:], func(vendor string) bool { return strings.Contains(host, vendor) })
		return isService && !isUUID(step) || isOpaque && all(step, isAlnum)
	}
	return isOpaque && all(step, isAlnum) && words.Among(previous, "hook hooks webhook")
}

// nextStep reads the step of a path that follows a credential's name, with or without a host: /token/x.
func (f *Finder) nextStep(n name) bool {
	s, label := f.Text, f.labelOf(n)
	if peek(s, n.start-1) != '/' || peek(s, n.end) != '/' {
		return false
	}
	if count(label, isUpper) > 1 || !fold.HasSuffix(label, "token", "key", "secret", "auth", "api") {
		return false // base64 has slashes too, and a short noun by chance
	}
	step := f.step(n.end + 1)
	value := f.textOf(step)
	if len(value) < minInPath || !isClearlyRandom(value) {
		return false
	}
	var isKey bool
	switch {
	case len(value) == 40 && fold.Contains(window(s, n.start-maxGap, n.start), "github"):
		// The commit of a repository with such a name.
	case n.kind < sensitive.Token:
		isKey = words.Among(label, "key auth api") && all(value, isAlnum) && !all(value, isHex)
	default:
		isKey = !isUUID(value) || fold.HasSuffix(label, "token", "apikey", "api-key", "api_key")
	}
	return isKey && f.report(genericCredential, verdict.High, step.start, step.end)
}

// step reads the step of a path that starts at i. A full stop behind it belongs to the sentence.
func (f *Finder) step(i int) literal {
	const maxStep = 256
	next := skip(f.Text, i, maxStep, func(c byte) bool { return isNameByte(c) || c == '=' })
	return literal{start: i, end: i + len(strings.TrimRight(f.Text[i:next], ".")), next: next}
}

// takesKeyInPath knows the services whose only random step in a path is the caller's key.
func takesKeyInPath(host string) bool {
	return contains(host, "infura.io", "g.alchemy.com", "alchemyapi.io", "quiknode.pro", "rpc.ankr.com",
		"chainstack.com", "p2pify.com", "getblock.io", "blastapi.io", "nodereal.io", "api.darksky.net",
		"api.forecast.io", "api.pirateweather.net", "api.wunderground.com", "exchangerate-api.com",
		"logs-01.loggly.com", "sumologic.com", "http-intake.logs.", "blynk-cloud.com", "blynk.cloud", "fury.io",
		"dl.cloudsmith.io")
}
