package guard

import "github.com/ov-guard/ov/shared/verdict"

// settingsChange keeps a running session from being left unguarded without the user knowing.
func settingsChange(c *call) []verdict.Verdict {
	if c.SwitchOff == "" {
		return nil
	}
	reason := "ov kept this session on its earlier settings: " + c.SwitchOff + ", which would switch ov off. " +
		"If you meant that, restart the agent. If not, undo the change and run `ov doctor`."
	return []verdict.Verdict{{Decision: verdict.Deny, Rule: verdict.SwitchedOff, Reason: reason}}
}
