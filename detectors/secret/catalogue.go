package secret

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/secret/internal/contextual"
	"github.com/ov-guard/ov/detectors/secret/internal/format"
	"github.com/ov-guard/ov/detectors/secret/internal/jwt"
	"github.com/ov-guard/ov/detectors/secret/internal/privatekey"
	"github.com/ov-guard/ov/shared/verdict"
)

// Detector describes one kind of finding.
type Detector struct {
	Name string `json:"name"`
	// Severity is the usual one. A right checksum raises it, and weak context lowers it.
	Severity    verdict.Severity `json:"severity"`
	Description string           `json:"description"`
}

// KnownValue is the detector of a user's own secrets, which package known finds.
const KnownValue = "known-value"

// Detectors returns the catalogue, sorted by name.
func Detectors() []Detector {
	all := []Detector{{jwt.Name, jwt.Severity, jwt.About}, {privatekey.Name, privatekey.Severity, privatekey.About}}
	all = append(all, Detector{KnownValue, verdict.High,
		"A value from your own credential files, vault or environment"})
	format.Detectors(func(name, about string, severity verdict.Severity) {
		all = append(all, Detector{name, severity, about})
	})
	for _, d := range contextual.Detectors() {
		all = append(all, Detector{d.Name, d.Severity, d.Description})
	}
	slices.SortFunc(all, func(a, b Detector) int { return strings.Compare(a.Name, b.Name) })
	return all
}
