package guard

import (
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

func commands(c *call) []verdict.Verdict {
	verdicts := c.apply(hookcmd.Commands)
	if c.Effects().Problem != "" {
		verdicts = append(verdicts, notUnderstood.verdict())
	}
	return verdicts
}

var notUnderstood = Rule{
	ID: "not-understood", Guard: hookcmd.Commands, Decision: verdict.Ask,
	Summary: "This command is too large, is nested too deeply or is not valid shell, so it could not be checked.",
	SafeWay: "Check its quoting, split it into smaller commands, or write long text with the Write tool.",
	Stops:   []string{"echo 'unclosed"},
	Passes:  []string{"echo 'closed'"},
}
