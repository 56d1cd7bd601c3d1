package guard

import (
	"slices"
	"strings"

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

const (
	markerInCommand = "ov blocked this call: it has a redaction marker, which is not the real value, and is never " +
		"restored in a command or a request. Let the shell carry the value, in one command: " +
		"`TOKEN=$(COMMAND THAT PRINTED IT) && curl -H \"Authorization: Bearer $TOKEN\" ...`. If it is in a file, " +
		liftGuidance
	markerInWrite = "ov blocked this write: it has a redaction marker, which would destroy the real value. " +
		"Only your own file tools have markers restored, into the file that they came from: use one of those. Or: " +
		editAround
)

// markerWriteBack restores the markers that go back into their file, and denies storing or sending any other.
func markerWriteBack(c *call) []verdict.Verdict {
	if !slices.ContainsFunc(c.Input, func(text event.Text) bool { return redact.HasMarker(text.Value) }) {
		return nil
	}
	if c.restoresMarkers() {
		return restoreMarkers(c)
	}
	for _, text := range c.Input {
		namesValue := c.Does(event.StoreSecret) && text.Key() == "marker"
		if text.Role == event.Inert || namesValue || !c.storesMarker(text.Value) {
			continue
		}
		connects := c.Effects().Has(func(e effect.Effect) bool { return e.Kind == effect.Connect })
		if c.Effects().Writes() && !connects {
			return refuseMarker(markerInWrite)
		}
		return refuseMarker(markerInCommand)
	}
	return nil
}

func refuseMarker(reason string) []verdict.Verdict {
	return []verdict.Verdict{{
		Decision: verdict.Deny, Rule: verdict.MarkerWriteBack, Reason: reason, Lift: verdict.Never,
	}}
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
		toServer := c.Does(event.CallServer) && !c.Does(event.Read, event.Search)
		return toServer || c.Does(event.Write, event.RunOther) || c.fetches(argument)
	}
	script := c.ScriptOf(argument)
	if script == nil {
		// Either a command's description, or one word of an argv.
		return c.Does(event.CallServer)
	}
	if c.Runs("ov") && strings.HasSuffix(strings.TrimRight(argument[:start], " ='\""), "--marker") {
		return false
	}
	if c.goesNowhere(argument, start, end) {
		return c.Runs("ov") // Searching for a marker is harmless, but putting it in the vault is not.
	}
	onlyPrints := !slices.ContainsFunc(script.Commands, func(command effect.Command) bool {
		return command.Program != "echo" && command.Program != "printf"
	})
	return script.Writes() || !script.AllCommandsKnown() || !onlyPrints
}

func (c *call) fetches(url string) bool {
	return slices.ContainsFunc(c.Actions, func(a event.Action) bool { return a.URL == url })
}
