package guard

import (
	"slices"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// covering gives a verdict the edits that put markers over the hits in texts.
func (c *call) covering(v verdict.Verdict, texts []event.Text, hits []redact.Hit) verdict.Verdict {
	v.Edits = c.scanner.Edits(texts, hits)
	if c.scanner.Allowed.Tagger() != nil {
		return v
	}
	// Tags need the key, which only a task may make.
	earlier := v.Task
	v.Task = func(v *verdict.Verdict) {
		if earlier != nil {
			earlier(v)
		}
		if _, err := c.scanner.Allowed.Fingerprint(""); err == nil {
			v.Edits = c.scanner.Edits(texts, hits)
		}
	}
	return v
}

// markerWriteBack denies storing a marker, which would take the place of the value that it hides.
func markerWriteBack(c *call) []verdict.Verdict {
	for _, text := range c.Input {
		if text.Role != event.Inert && c.storesMarker(text.Value) {
			return []verdict.Verdict{{
				Decision: verdict.Deny, Rule: verdict.MarkerWriteBack,
				Reason: "ov blocked this write: it holds a redaction marker, which would destroy the real value that the marker hides. " +
					"Edit around it: use Edit on the lines that you need to change, and leave the redacted ones out of both old_string and new_string.",
			}}
		}
	}
	return nil
}

func (c *call) storesMarker(text string) bool {
	for m := range redact.Markers(text) {
		if c.mayStore(text, m.Start, m.End) {
			return true
		}
	}
	return false
}

// mayStore reports whether the call may keep bytes [start, end) of one of its arguments.
func (c *call) mayStore(argument string, start, end int) bool {
	if !c.Does(event.Run) {
		return c.Does(event.Write, event.RunOther) || c.Does(event.CallServer) && !c.Does(event.Read, event.Search)
	}
	script := c.ScriptOf(argument)
	if script == nil {
		// Either a command's description, or one word of an argv.
		return c.Does(event.CallServer)
	}
	if c.goesNowhere(argument, start, end) {
		return c.Runs("ov") // Searching for a marker is harmless, but putting it in the vault is not.
	}
	onlyPrints := !slices.ContainsFunc(script.Commands, func(command effect.Command) bool {
		return command.Program != "echo" && command.Program != "printf"
	})
	return script.Writes() || !script.AllCommandsKnown() || !onlyPrints
}
