package redact

import (
	"strings"

	"github.com/ov-guard/ov/detectors/output"
	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/detectors/sensitive"
)

const secretVariable = "secret-variable"

// inheritedSecrets returns the credentials in the agent's own environment, which any program may print bare.
func (o *Output) inheritedSecrets() knownValues {
	var known knownValues
	for _, variable := range o.Environ {
		name, value, _ := strings.Cut(variable, "=")
		if !sensitive.SecretVariable(name) {
			continue
		}
		for _, h := range o.counting(0, value, o.find(name, value)) {
			known.add(h.Value, h.Detector)
		}
		// A dump does not show where a value of several lines ends.
		if strings.Contains(strings.TrimSpace(value), "\n") {
			known.add(value, secretVariable)
		}
	}
	return known
}

// dumpedVariables returns the values of the secret-named variables in text, if it lists an environment.
func (o *Output) dumpedVariables(text string) []secret.Finding {
	return byOrigin(secretVariable, output.SecretVariables(text, o.source(o.Effects().DumpsEnvironment()))...)
}
