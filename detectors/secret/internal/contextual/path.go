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
	const maxSteps, maxStep = 8, 256
	s, previous := f.Text, ""
	for steps := 0; steps < maxSteps && peek(s, i) == '/'; steps++ {
		start := i + 1
		i = skip(s, start, maxStep, func(c byte) bool { return isNameByte(c) || c == '=' })
		step := strings.TrimRight(s[start:i], ".")
		if len(step) >= minInPath && placesKey(host, previous, step) && isClearlyRandom(step) {
			f.report(providerKey, verdict.High, start, start+len(step))
		}
		previous = step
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
	case fold.HasSuffix(previous, "token", "apikey", "api-key", "api_key"):
		return sensitive.GradeName(previous) >= sensitive.Token
	case fold.HasSuffix(previous, "key"):
		return sensitive.GradeName(previous) >= sensitive.Token && !isUUID(step)
	}
	return isOpaque && all(step, isAlnum) && words.Among(previous, "hook hooks webhook secret")
}

// takesKeyInPath knows the services whose only random step in a path is the caller's key.
func takesKeyInPath(host string) bool {
	return contains(host, "infura.io", "g.alchemy.com", "alchemyapi.io", "quiknode.pro", "rpc.ankr.com",
		"chainstack.com", "p2pify.com", "getblock.io", "blastapi.io", "nodereal.io", "api.darksky.net",
		"api.forecast.io", "api.pirateweather.net", "api.wunderground.com", "exchangerate-api.com",
		"logs-01.loggly.com", "sumologic.com", "http-intake.logs.", "blynk-cloud.com", "blynk.cloud", "fury.io",
		"dl.cloudsmith.io")
}
