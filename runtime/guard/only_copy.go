package guard

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/ov-guard/ov/detectors/credential"
	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
	"github.com/ov-guard/ov/shared/wildcard"
)

// onlyCopy denies a write that drops a secret which is kept nowhere else.
// The model has not seen it, so it would be gone.
func onlyCopy(c *call) []verdict.Verdict {
	var verdicts []verdict.Verdict
	for _, r := range slices.Concat(c.rewrites(), c.movedOver(), c.overwrites()) {
		if r.before == r.after || r.before == "" || r.refusal != "" {
			continue
		}
		dropped, kept := c.secretsNearChange(r)
		if lost := c.keptNowhereElse(r, dropped); len(lost) > 0 {
			v, _ := c.about(verdict.Deny, lost)
			v.Rule, v.Layer = verdict.OnlyCopy, ""
			v.Reason = fmt.Sprintf("ov (%s): This would drop the only copy of a secret in %q, on line %s: "+
				"it is not in the vault, in Git or in a credential file. First, for each one, %s "+
				"Then repeat this call. "+
				"If the value is no longer needed, the user can run `ov allow`.",
				v.Rule, path.Base(r.Base()), linesOf(r.before, lost), liftGuidance)
			verdicts = append(verdicts, v)
		}
		// To rename the variable beside a value takes no marker, and can uncover it as well.
		if r.originals == nil && c.restoresMarkers() && c.exposes(r, kept) {
			verdicts = append(verdicts, verdict.Verdict{
				Decision: verdict.Deny, Rule: verdict.MarkerWriteBack, Reason: exposedMarker,
			})
		}
	}
	return verdicts
}

// movedOver returns the files that a patch moves others onto.
func (c *call) movedOver() []rewrite {
	var all []rewrite
	for _, move := range c.rewrites() {
		if move.Base() != move.Path {
			before, _ := c.Disk.Lines(move.Path, 0, 0, redact.MaxText)
			all = append(all, rewrite{Action: event.Action{Path: move.Path}, before: before, after: move.after})
		}
	}
	return all
}

// overwrites returns the files that a command line fills afresh. All that may go into one stands for its new text.
func (c *call) overwrites() []rewrite {
	// A command that would store a marker is refused for that, with better advice.
	if !c.Does(event.Run) || c.Guards.Has(hookcmd.Redact) && markerWriteBack(c) != nil {
		return nil
	}
	var all []rewrite
	for _, t := range c.Touches() {
		replaces := t.Is(effect.Write) && (t.Afresh || t.How == effect.Edit)
		if !replaces || t.Machine != effect.Local {
			continue
		}
		seen := slices.ContainsFunc(all, func(r rewrite) bool { return r.Path == t.Path })
		if seen || !c.Disk.IsFile(t.Path) || c.movesOrCopies(t.Path) {
			continue
		}
		r := rewrite{Action: event.Action{Path: t.Path}}
		r.before, _ = c.Disk.Lines(t.Path, 0, 0, redact.MaxText)
		if t.Afresh {
			r.after = c.ingredientsOf(t.Path)
		} else if after, known := c.editedBy(t.Actual, r.before); known {
			r.after = after
		} else {
			continue
		}
		all = append(all, r)
	}
	return all
}

// movesOrCopies reports whether the command line itself puts a file's content somewhere else.
func (c *call) movesOrCopies(file string) bool {
	return c.Effects().Has(func(e effect.Effect) bool {
		return e.Kind == effect.Write && e.From.Name == file && e.Path != file
	})
}

func (c *call) ingredientsOf(file string) string {
	var all strings.Builder
	for _, text := range c.Input {
		all.WriteString(text.Value)
	}
	for _, t := range c.Touches() {
		if t.Kind == effect.Write && t.Path == file && t.From.Origin == effect.File {
			text, _ := c.Disk.Lines(t.From.Name, 0, 0, redact.MaxText)
			all.WriteString(text)
		}
	}
	return all.String()
}

// secretsNearChange returns the secrets that a write drops, and the values of those near it that stay.
func (c *call) secretsNearChange(r rewrite) (dropped []redact.Hit, kept []string) {
	start, end := changedPart(r.before, r.after)
	hits := c.output.Hidden(r.before[start:end])
	if len(hits) == 0 {
		return nil, nil
	}
	t := c.Locate(effect.Effect{Kind: effect.Write, Path: r.Base()})
	name, inProject := strings.CutPrefix(t.Actual, t.Layout.Project+"/")
	if !inProject {
		name = path.Base(name)
	}
	askedAbout := c.credentials.Named(t.Actual) && !sensitive.Backup(t.Actual)
	if askedAbout || t.Disposable() || wildcard.MatchAny(logs[:], strings.ToLower(name)) {
		return nil, nil
	}
	after, madeUp := haystack{text: r.after}, madeUpIn(name)
	for _, h := range hits {
		h.Start, h.End = start+h.Start, start+h.End
		switch value := r.before[h.Start:h.End]; {
		case madeUp(h):
		case credential.Stored("secret", value) == nil: // Too short or too common to be found in the vault.
		case after.holds(value):
			kept = append(kept, value)
		default:
			dropped = append(dropped, h)
		}
	}
	return dropped, kept
}

// The files whose values came from elsewhere, the words in the name of one that
// gives examples, and the folders of what tests feed to a program.
var (
	logs         = [...]string{"*.log", "*.out", "*.output", "*.har"}
	exampleWords = [...]string{
		"test*", "conftest", "spec", "specs", "fixture*", "example*", "sample*", "mock*", "seed*", "md",
	}
	testFolders = [...]string{"test", "tests", "testdata", "spec", "fixtures", "mocks", "snapshots"}
)

// madeUpIn returns a test of whether a hit in the project's file of that name is likely to be nobody's secret.
func madeUpIn(name string) func(redact.Hit) bool {
	has := func(text string, patterns ...string) bool {
		words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
		return slices.ContainsFunc(words, func(word string) bool { return wildcard.MatchAny(patterns, word) })
	}
	example := has(name, exampleWords[:]...) || strings.Contains(name, "Test")
	fixture := has(path.Dir(name), testFolders[:]...) && !has(path.Base(name), "local", "live", "prod*")
	return func(h redact.Hit) bool {
		// Anyone can make these. A token in an issuer's format is more likely to be real.
		selfMade := wildcard.MatchAny([]string{"generic-*", "jwt", "private-key"}, h.Detector)
		return fixture && selfMade || example && h.Severity < verdict.High
	}
}

// changedPart returns the lines of before that differ in after, with enough around them to hold a whole key.
func changedPart(before, after string) (start, end int) {
	const margin = 8 << 10
	shorter, tail := min(len(before), len(after)), 0
	const block = 256 // Blocks compare many times faster than bytes.
	for start+block <= shorter && before[start:][:block] == after[start:][:block] {
		start += block
	}
	for start < shorter && before[start] == after[start] {
		start++
	}
	blockBeforeTail := func(text string) string { return text[len(text)-tail-block:][:block] }
	for tail+block <= shorter-start && blockBeforeTail(before) == blockBeforeTail(after) {
		tail += block
	}
	for tail < shorter-start && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	if start+tail == len(before) && (start == 0 || before[start-1] == '\n') {
		return 0, 0 // Lines were only added.
	}
	start = strings.LastIndexByte(before[:max(start-margin, 0)], '\n') + 1
	end = min(len(before)-tail+margin, len(before))
	rest, _, _ := strings.Cut(before[end:], "\n")
	return start, end + len(rest)
}

// linesOf lists the lines on which hits start, each with what it is.
func linesOf(text string, hits []redact.Hit) string {
	const most = 30
	var lines []string
	for _, h := range hits[:min(len(hits), most)] {
		lines = append(lines, strconv.Itoa(strings.Count(text[:h.Start], "\n")+1)+" ("+h.Detector+")")
	}
	if len(hits) > most {
		lines = append(lines, "and more")
	}
	return strings.Join(lines, ", ")
}
