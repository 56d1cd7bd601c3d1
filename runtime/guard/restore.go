package guard

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/output"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

const (
	liftGuidance = "put the value in the vault without seeing it, with the vault_create_secret tool " +
		"(`file`, and `line` or `marker`) or `ov vault set NAME --from FILE --line N`, have the code read " +
		"the environment variable NAME, and run it with `ov run -- COMMAND`."
	editAround = "Edit around it: change only the text beside the marker, and keep the marker out of " +
		"both the old and the new text, context lines included."

	foreignMarker = "ov blocked this write: it has a redaction marker that stands for no value in this file. " +
		"A marker is restored only into the file that it came from. If it came from this one, read the file again " +
		"and copy the marker exactly. To use the value in another file, " + liftGuidance
	requotedMarker = "ov blocked this write: it puts a redaction marker in other quotes, and the hidden value has " +
		"a character that would then be read differently. Keep the quotes that the marker has now."
	exposedMarker = "ov blocked this write: it moves a hidden value to a place where nothing says that it is a " +
		"secret, so the next read would show it. Keep it under a name such as `password`, or " + liftGuidance
	cannotRestore = "ov blocked this write: it has a redaction marker, and this agent gives ov no way to put the " +
		"real value back. " + editAround + " To move or remove the value, first " + liftGuidance +
		" Then change its line with `sed -i`, by its number."
)

// rewrite is what one Write action of a file tool does to a file.
type rewrite struct {
	event.Action
	before string
	// after is the text that it leaves, with its markers restored. It is before if the changes do not apply.
	after string
	// originals has what each marker in the changes stands for. One that the file itself spells out is not among them.
	originals map[string]redact.Original
	// refusal says why the markers cannot be restored.
	refusal string
}

// rewrites reads the destinations of the call's Write actions.
func (c *call) rewrites() []rewrite {
	if c.rewritten != nil {
		return c.rewritten
	}
	for _, action := range c.Actions {
		if action.Kind != event.Write {
			continue
		}
		r := rewrite{Action: action}
		r.before, _ = c.Disk.Lines(action.Base(), 0, 0, redact.MaxText)
		if c.restoresMarkers() {
			c.restore(&r)
		}
		if after, applies := r.Apply(r.before); applies {
			r.after = after
		} else {
			r.after = r.before
		}
		c.rewritten = append(c.rewritten, r)
	}
	return c.rewritten
}

// writesLocally reports whether all that the call does with its text is to put it in files on this machine.
// That an MCP tool does so is only a guess from its name.
func (c *call) writesLocally() bool {
	return c.Does(event.Write) && !c.Does(event.Run, event.RunOther, event.Fetch, event.CallServer)
}

func (c *call) restoresMarkers() bool { return c.Guards.Has(hookcmd.Redact) && c.writesLocally() }

// textsOf returns the texts that a Write takes from its file or puts in it.
func (c *call) textsOf(action event.Action) []string {
	var texts []string
	for _, change := range action.Changes {
		texts = append(append(texts, change.Old, change.New), change.Under...)
	}
	if texts == nil { // As for a notebook's cell.
		for _, text := range c.Input {
			texts = append(texts, text.Value)
		}
	}
	return texts
}

// restore puts the file's own values in place of the markers in a write's changes.
func (c *call) restore(r *rewrite) {
	texts := c.textsOf(r.Action)
	if !slices.ContainsFunc(texts, redact.HasMarker) {
		return
	}
	tagOf, literal := map[string]string{}, map[string]bool{}
	for m := range redact.Markers(r.before) {
		literal[r.before[m.Start:m.End]] = true
	}
	var tags []string
	for _, text := range texts {
		for m := range redact.Markers(text) {
			if marker := text[m.Start:m.End]; !literal[marker] {
				tagOf[marker], tags = m.Tag, append(tags, m.Tag)
			}
		}
	}
	if tags == nil {
		return
	}
	found := c.output.Originals(r.before, tags)
	r.originals = map[string]redact.Original{}
	var swaps []string
	for marker, tag := range tagOf {
		original, ok := found[tag]
		// A tool that names no changes takes text that its file has in an escaped form.
		if !ok || r.Changes == nil && strings.Contains(original.Text, `\`) {
			r.refusal = foreignMarker
			return
		}
		r.originals[marker], swaps = original, append(swaps, marker, original.Text)
	}
	marked := r.Changes
	r.Action = r.Replacing(strings.NewReplacer(swaps...))
	if r.requotes(marked) {
		r.refusal = requotedMarker
	}
}

// requotes reports whether the changes put a marker in other quotes than its value has, where that alters the value.
func (r *rewrite) requotes(marked []event.Change) bool {
	// With only the old texts restored, the changes apply, and leave each marker in its whole line.
	action := r.Action
	action.Changes = slices.Clone(r.Changes)
	for i, change := range marked {
		action.Changes[i].New = change.New
	}
	after, _ := action.Apply(r.before)

	type quoted struct {
		value string
		quote byte
	}
	present := map[quoted]bool{}
	for _, original := range r.originals {
		for _, place := range original.Places {
			_, quote := output.StringAround(r.before, place)
			present[quoted{original.Text, quote}] = true
		}
	}
	for m := range redact.Markers(after) {
		value := r.originals[after[m.Start:m.End]].Text
		_, quote := output.StringAround(after, output.Span{Start: m.Start, End: m.End})
		special := `\$` + string(quote)
		if quote == 0 {
			special = `\$#&*!: ` + output.Quotes
		} else if quote != '`' && output.QuotesAlike(r.Path) {
			special = `\` + string(quote)
		}
		if !present[quoted{value, quote}] && strings.ContainsAny(value, special) {
			return true
		}
	}
	return false
}

// exposes reports whether a write leaves one of the hidden values where a read of the file would show it.
func (c *call) exposes(r rewrite, values []string) bool {
	if len(values) == 0 || c.credentials.Named(r.Path) {
		return false
	}
	after := haystack{text: c.shownOf(r.after)}
	values = slices.DeleteFunc(values, func(value string) bool { return !after.holds(value) })
	if len(values) == 0 {
		return false
	}
	before := haystack{text: c.shownOf(r.before)}
	return slices.ContainsFunc(values, func(value string) bool { return !before.holds(value) })
}

// shownOf returns a file's text without what a read would hide.
func (c *call) shownOf(text string) string {
	var shown strings.Builder
	at := 0
	for _, h := range c.output.Hidden(text) {
		shown.WriteString(text[at:h.Start] + "\n")
		at = h.End
	}
	return shown.String() + text[at:]
}

// restoreMarkers returns the edits that give a file tool's markers their values back, or says why it cannot.
func restoreMarkers(c *call) []verdict.Verdict {
	originals := map[string]string{}
	for _, r := range c.rewrites() {
		var values []string
		for marker, original := range r.originals {
			originals[marker], values = original.Text, append(values, original.Text)
		}
		if r.refusal != "" {
			return refuseMarker(r.refusal)
		}
		if c.exposes(r, values) {
			return refuseMarker(exposedMarker)
		}
	}
	v := verdict.Verdict{Decision: verdict.Rewrite, Rule: verdict.MarkerRestored, IfUneditable: cannotRestore}
	for i, text := range c.Input {
		for m := range redact.Markers(text.Value) {
			marker := text.Value[m.Start:m.End]
			original, restored := originals[marker]
			spellsOut := func(r rewrite) bool { return strings.Contains(r.before, marker) }
			switch {
			case restored && len(c.rewrites()) > 1 && slices.ContainsFunc(c.rewrites(), spellsOut):
				return refuseMarker(foreignMarker)
			case restored:
				v.Edits = append(v.Edits, verdict.Edit{Text: i, Start: m.Start, End: m.End, With: original})
			case text.Role != event.Inert && !slices.ContainsFunc(c.rewrites(), spellsOut):
				return refuseMarker(foreignMarker)
			}
		}
	}
	if v.Edits == nil {
		return nil
	}
	return []verdict.Verdict{v}
}

// Restore is Check for a call that only has its markers restored.
func Restore(known *facts.Call, s Settings) []verdict.Verdict {
	c := newCall(known, s)
	if !c.restoresMarkers() {
		return nil
	}
	verdicts := markerWriteBack(c)
	for i := range verdicts {
		verdicts[i].Guard = hookcmd.Redact.String()
	}
	return verdicts
}

// alreadyHeld returns a test of whether each file that gets a value from the call has it in it now.
func (c *call) alreadyHeld() func(value string) bool {
	if c.Guards == hookcmd.Secrets || !c.writesLocally() {
		return func(string) bool { return false }
	}
	type destination struct{ gets, has haystack }
	files := make([]destination, len(c.rewrites()))
	for i, r := range c.rewrites() {
		files[i].gets.text, files[i].has.text = strings.Join(c.textsOf(r.Action), "\n"), r.before
	}
	return func(value string) bool {
		held := false
		for i := range files {
			if files[i].gets.holds(value) {
				if held = files[i].has.holds(value); !held {
					break
				}
			}
		}
		return held
	}
}
