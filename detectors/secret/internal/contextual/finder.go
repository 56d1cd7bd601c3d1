// Package contextual finds credentials that have no shape of their own, by
// where they stand: after a name such as api_key, in a URL, a header, a command
// line or a Kubernetes Secret.
//
// The caller searches the text for [Anchors] and tells a [Finder] of each. A
// rule reads the syntax around the anchor, the name there says what kind of
// value to expect, and the value is graded against that kind.
package contextual

import (
	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/secret/internal/sighting"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/shared/verdict"
)

// Detector describes one name that a match can carry.
type Detector struct {
	Name, Description string
	// Severity is the greatest that the detector reports.
	Severity verdict.Severity
}

const (
	genericCredential   = "generic-credential"
	genericPassword     = "generic-password"
	providerKey         = "provider-key"
	awsSecretKey        = "aws-secret-access-key"
	authorizationHeader = "authorization-header"
	sessionCookie       = "session-cookie"
	urlPassword         = "url-password"
	commandPassword     = "command-line-password"
	dockerAuth          = "docker-auth"
	kubernetesSecret    = "kubernetes-secret"
)

// Detectors lists every name that a match can carry.
func Detectors() []Detector {
	return []Detector{
		{genericCredential, "Random value given as a key, token or secret", verdict.High},
		{genericPassword, "Password in code, configuration, SQL, netrc or a connection string", verdict.High},
		{providerKey, "Random value beside the name of a service whose keys have no prefix", verdict.High},
		{awsSecretKey, "AWS secret access key", verdict.Critical},
		{authorizationHeader, "Bearer token or Basic credentials", verdict.High},
		{sessionCookie, "Session id in a Cookie header", verdict.Medium},
		{urlPassword, "Password or token before the host of a URL", verdict.High},
		{commandPassword, "Password given to a command such as curl or mysql", verdict.High},
		{dockerAuth, "Registry login in a Docker or npm configuration", verdict.High},
		{kubernetesSecret, "Value in the data of a Kubernetes Secret", verdict.High},
	}
}

// Finder collects the matches in one text.
type Finder struct {
	Text string
	// Matches are in no particular order, and may overlap.
	Matches []sighting.Sighting

	// Each rule looks at a bounded window or remembers how far it has read,
	// which keeps the work linear in a text made of nothing but anchors.
	nameEnd, nearbyEnd, callEnd, commandEnd, manifestEnd    int
	plainEnd, vectorsEnd, insertEnd, elementEnd, cookiesEnd int
	bareValues, searches                                    stretch
	// The last name read, since texts repeat theirs.
	label                  string
	labelKind              sensitive.Grade
	nameHasVendor, vectors bool
}

// A stretch is the text, up to end, that a rule has read and may read only a few times more.
type stretch struct{ end, rereads int }

// enter reports whether the rule may read from i.
func (t *stretch) enter(i int) bool {
	if i >= t.end {
		t.rereads = 0
		return true
	}
	t.rereads++
	return t.rereads <= 3
}

// Visit examines the place where Anchors()[anchor] starts at byte at. Places come in ascending order.
func (f *Finder) Visit(anchor, at int) {
	if anchor >= len(anchors) {
		f.vendor(at, at+len(vendors[anchor-len(anchors)]))
		return
	}
	end := at + len(anchors[anchor].text)
	at = max(at, 0) // an anchor's leading space may stand for the start of the text
	switch anchors[anchor].rule {
	case stemRule:
		f.stem(at, end)
	case secretRule:
		f.manifest(at, end)
		f.stem(at, end)
	case callRule:
		f.named(end-2, false)
	case urlRule:
		f.url(end)
	case dsnRule:
		f.dsn(at)
	case oracleRule:
		f.oracleLogin(end)
	case bearerRule:
		f.bearer(at, end)
	case basicRule:
		f.basic(end)
	case cookieRule:
		f.cookies(at, end)
	case userFlagRule:
		f.userFlag(at, end)
	case commandRule:
		f.command(at)
	case pipedRule:
		f.piped(at)
	case positionalRule:
		f.positional(skip(f.Text, end, 8, isLetter))
	case sqlplusRule:
		f.oracleLogin(fold.Skip(f.Text, end, "-s ", "-l "))
	case sqlRule:
		f.identifiedBy(at, end)
	case secureStringRule:
		f.secureString(end)
	case insertRule:
		f.insert(end)
	case awsIDRule:
		f.besideAWSKeyID(at)
	}
}

// report records a match unless severity is zero, and says whether it did.
func (f *Finder) report(detector string, severity verdict.Severity, start, end int) bool {
	if severity == 0 {
		return false
	}
	match := sighting.Sighting{Detector: detector, Severity: severity, Start: start, End: end}
	match.Lifelike = severity > verdict.Medium || f.isLifelike(detector, start, end)
	f.Matches = append(f.Matches, match)
	return true
}
