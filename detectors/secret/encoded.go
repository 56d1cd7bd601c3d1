package secret

import (
	"github.com/ov-guard/ov/detectors/secret/internal/encoded"
	"github.com/ov-guard/ov/detectors/secret/internal/sighting"
)

// deepestEncoding is how many layers of base64 are decoded: a Kubernetes Secret that holds a kubeconfig has two.
const deepestEncoding = 2

// scanEncoded reports each base64 value in text that holds a credential, as the most severe of them.
func scanEncoded(text string, depth int) (found []sighting.Sighting) {
	if depth == 0 {
		return nil
	}
	for value := range encoded.Values(text) {
		var worst sighting.Sighting
		for _, s := range scan(value.Decoded, depth-1) {
			if s.Severity > worst.Severity || s.Severity == worst.Severity && s.Lifelike {
				worst = s
			}
		}
		if worst.Severity > 0 {
			// A format that is itself base64, such as Grafana's, keeps its name.
			worst.Start, worst.End, worst.Evidence = value.Start, value.End, min(worst.Evidence, sighting.Slight)
			found = append(found, worst)
		}
	}
	return found
}
