package guard

import (
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

func commands(c *call) []verdict.Verdict {
	verdicts := c.apply(hookcmd.Commands)
	if c.Effects().Problem != "" || c.credentials.GaveUp() {
		verdicts = append(verdicts, notUnderstood.verdict())
	}
	return verdicts
}

var notUnderstood = Rule{
	ID: "not-understood", Guard: hookcmd.Commands, Decision: verdict.Ask,
	Summary: "This could not be checked: it is too large, too deeply nested or not valid shell, or reads too much.",
	SafeWay: "Check its quoting, split it up, name fewer files, or write long text with the Write tool.",
	Stops:   []string{"echo 'unclosed"},
	Passes:  []string{"echo 'closed'"},
}
