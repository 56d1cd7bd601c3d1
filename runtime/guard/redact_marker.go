package guard

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

const (
	markerOpening = "[REDACTED by ov: "
	// markerInProse stands for the detector where the marker is only being described.
	markerInProse = "DETECTOR"
)

// Marker returns the text that stands in a result for what the named detector or rule found.
func Marker(name string) string { return markerOpening + name + "]" }

// Redactions returns the edits that put the named marker over bytes [start, end)
// of the text with the given index. Each line gets its own, which keeps the line count.
func Redactions(index int, text string, start, end int, name string) []verdict.Edit {
	var edits []verdict.Edit
	marker := Marker(name)
	for line := range strings.Lines(text[start:end]) {
		if length := len(strings.TrimRight(line, "\r\n")); length > 0 {
			edits = append(edits, verdict.Edit{Text: index, Start: start, End: start + length, With: marker})
		}
		start += len(line)
	}
	return edits
}

// markerWriteBack denies storing a marker, which would take the place of the value that it hides.
func markerWriteBack(c *Call) []verdict.Verdict {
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

func (c *Call) storesMarker(text string) bool {
	for at := 0; ; {
		next := strings.Index(text[at:], markerOpening)
		if next < 0 {
			return false
		}
		start := at + next
		at = start + len(markerOpening)
		rest := strings.TrimLeftFunc(text[at:], inDetectorName)
		name := text[at : len(text)-len(rest)]
		if name != "" && name != markerInProse && strings.HasPrefix(rest, "]") && c.mayStore(text, start, len(text)-len(rest)) {
			return true
		}
	}
}

func inDetectorName(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune("-_./", r)
}

// mayStore reports whether the call may keep bytes [start, end) of one of its arguments.
func (c *Call) mayStore(argument string, start, end int) bool {
	if !c.does(event.Run) {
		return c.does(event.Write, event.RunOther) || c.does(event.CallServer) && !c.does(event.Read, event.Search)
	}
	script := c.ScriptOf(argument)
	if script == nil {
		// Either a command's description, or one word of an argv.
		return c.does(event.CallServer)
	}
	runs := func(programs ...string) bool {
		return slices.ContainsFunc(script.Commands, func(command effect.Command) bool { return slices.Contains(programs, command.Program) })
	}
	if c.goesNowhere(argument, start, end) {
		return runs("ov") // Searching for a marker is harmless, but putting it in the vault is not.
	}
	onlyPrints := !slices.ContainsFunc(script.Commands, func(command effect.Command) bool {
		return command.Program != "echo" && command.Program != "printf"
	})
	return script.Writes() || !script.AllCommandsKnown() || !onlyPrints
}
