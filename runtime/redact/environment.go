package redact

import (
	"github.com/ov-guard/ov/detectors/output"
	"github.com/ov-guard/ov/detectors/secret"
)

const secretVariable = "secret-variable"

// dumpedVariables returns the values of the secret-named variables in text, if it lists an environment.
func (o *Output) dumpedVariables(text string) []secret.Finding {
	return byOrigin(secretVariable, output.SecretVariables(text, o.source(o.Effects().DumpsEnvironment()))...)
}
