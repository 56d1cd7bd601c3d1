package guard

import (
	"strings"

	"github.com/ov-guard/ov/detectors/output"
	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/detectors/sensitive"
)

const secretVariable = "secret-variable"

// inheritedSecrets returns the credentials in the agent's own environment, which any program may print bare.
func (c *Call) inheritedSecrets() knownValues {
	var known knownValues
	for _, variable := range c.Environ {
		name, value, _ := strings.Cut(variable, "=")
		if !sensitive.SecretVariable(name) {
			continue
		}
		for _, f := range c.counting(value, c.find(name, value)) {
			known.add(value[f.Start:f.End], f.Detector)
		}
		// A dump does not show where a value of several lines ends.
		if strings.Contains(strings.TrimSpace(value), "\n") {
			known.add(value, secretVariable)
		}
	}
	return known
}

// dumpedVariables returns the values of the secret-named variables in text, if it lists an environment.
func (c *Call) dumpedVariables(text string) []secret.Finding {
	return byOrigin(secretVariable, output.SecretVariables(text, c.source(c.Effects().DumpsEnvironment()))...)
}
