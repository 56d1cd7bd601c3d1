package osv

import (
	"math"
	"strings"

	"github.com/ov-guard/ov/shared/verdict"
)

// cvssSeverity rates a CVSS 3 vector by its base score. It gives zero for any other text.
func cvssSeverity(vector string) verdict.Severity {
	valid, changed := strings.HasPrefix(vector, "CVSS:3."), strings.Contains(vector, "/S:C")
	metric := func(name, letters string, weights ...float64) float64 {
		_, rest, _ := strings.Cut(vector, "/"+name+":")
		if i := strings.Index(letters, rest[:min(1, len(rest))]); rest != "" && i >= 0 {
			return weights[i]
		}
		valid = false
		return 0
	}
	spared := 1.0
	for _, name := range [...]string{"C", "I", "A"} {
		spared *= 1 - metric(name, "HLN", 0.56, 0.22, 0)
	}
	impact, privileges, scope := 6.42*(1-spared), metric("PR", "NLH", 0.85, 0.62, 0.27), 1.0
	if changed {
		impact = 7.52*(0.971-spared) - 3.25*math.Pow(0.98-spared, 15)
		privileges, scope = metric("PR", "NLH", 0.85, 0.68, 0.5), 1.08
	}
	reach := metric("AV", "NALP", 0.85, 0.62, 0.55, 0.2)
	ease := 8.22 * privileges * reach * metric("AC", "LH", 0.77, 0.44) * metric("UI", "NR", 0.85, 0.62)
	// The score is rounded up to a tenth, and the levels start at 4, 7 and 9.
	switch score := scope * (impact + ease); {
	case !valid:
		return 0
	case impact <= 0 || score <= 3.9:
		return verdict.Low
	case score <= 6.9:
		return verdict.Medium
	case score <= 8.9:
		return verdict.High
	}
	return verdict.Critical
}
