package privatekey

import (
	"strings"

	"github.com/ov-guard/ov/detectors/secret/internal/ascii"
	"github.com/ov-guard/ov/detectors/secret/internal/sighting"
)

// longestObject bounds the search around a JWK's "kty", and for the end of an XML key.
const longestObject = 8 << 10

// matchJWK appends the private members of the JSON Web Key whose "kty" is at offset at.
// It reads JSON, escaped JSON and the object literals of programming languages alike.
func (m *Matcher) matchJWK(found []sighting.Sighting, at int) []sighting.Sighting {
	if at < m.objectReach || ascii.Alnum.At(m.Text, at-1) || ascii.Alnum.At(m.Text, at+len("kty")) {
		return found
	}
	from, to := max(m.objectReach, at-longestObject), min(at+longestObject, len(m.Text))
	from += strings.LastIndexAny(m.Text[from:at], "{}") + 1
	if closer := strings.IndexAny(m.Text[at:to], "{}"); closer >= 0 {
		to = at + closer
	}
	m.objectReach = to
	for name := ""; from < to; {
		end := ascii.AnyBase64.End(m.Text, from, longestObject)
		if end == from {
			from++
			continue
		}
		value := m.Text[from:end]
		// The members d, p, q, dp, dq and qi are private, and k is a symmetric key.
		isWhole := len(value) >= 22 && !strings.HasPrefix(m.Text[end:], "..")
		if isPrivateMember(name) && isWhole && ascii.LooksEncoded(value) {
			found = append(found, keyAt(from, ascii.PaddingEnd(m.Text, end)))
		}
		name, from = value, end
	}
	return found
}

func isPrivateMember(name string) bool {
	switch name {
	case "d", "p", "q", "dp", "dq", "qi", "k":
		return true
	}
	return false
}

// matchXML reads .NET's RSAKeyValue, which is private when it has a D element.
func (m *Matcher) matchXML(at int) sighting.Sighting {
	const opener, closer = "<RSAKeyValue>", "</RSAKeyValue>"
	element := m.Text[at:min(at+longestObject, len(m.Text))]
	if !strings.HasPrefix(element, opener) {
		return sighting.Sighting{}
	}
	length := strings.Index(element[len(opener):], "RSAKeyValue>")
	if length < 0 {
		return sighting.Sighting{}
	}
	element = element[:len(opener)+length+len("RSAKeyValue>")]
	_, exponent, _ := strings.Cut(element, "<D>")
	if !strings.HasSuffix(element, closer) || ascii.Base64.End(exponent, 0, shortestKey) < shortestKey {
		return sighting.Sighting{}
	}
	return keyAt(at, at+len(element))
}
