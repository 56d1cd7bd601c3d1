package guard

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/ov-guard/ov/detectors/credential"
	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
	"github.com/ov-guard/ov/shared/wildcard"
)

// onlyCopy denies a write that drops a secret which is kept nowhere else.
// The model has not seen it, so it would be gone.
func onlyCopy(c *call) []verdict.Verdict {
	var verdicts []verdict.Verdict
	for _, r := range slices.Concat(c.rewrites(), c.overwrites()) {
		if r.before == r.after || r.before == "" || r.refusal != "" {
			continue
		}
		if lost := c.lostBy(r); len(lost) > 0 {
			v, _ := c.about(verdict.Deny, lost)
			v.Rule, v.Layer = verdict.OnlyCopy, ""
			v.Reason = fmt.Sprintf("ov (%s): This would drop the only copy of a secret in %q, on line %s: "+
				"it is not in the vault, in Git or in a credential file. First, for each one, %s "+
				"Then repeat this call. "+
				"If the value is no longer needed, the user can run `ov allow`.",
				v.Rule, path.Base(r.Base()), linesOf(r.before, lost), liftGuidance)
			verdicts = append(verdicts, v)
		}
	}
	return verdicts
}

// overwrites returns the files that a command line fills afresh. All that may go into one stands for its new text.
func (c *call) overwrites() []rewrite {
	var all []rewrite
	for _, t := range c.Touches() {
		seen := slices.ContainsFunc(all, func(r rewrite) bool { return r.Path == t.Path })
		if !c.Does(event.Run) || !t.Is(effect.Write) || t.Machine != effect.Local || seen {
			continue
		}
		if !t.Afresh && t.How != effect.Edit || !c.Disk.IsFile(t.Path) || c.movesOrCopies(t.Path) {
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

// lostBy returns the secrets that a write drops, and of which there is no other copy.
func (c *call) lostBy(r rewrite) []redact.Hit {
	start, end := changedPart(r.before, r.after)
	part, after := r.before[start:end], haystack{text: r.after}
	hits := slices.DeleteFunc(c.output.Hidden(part), func(h redact.Hit) bool {
		// A stock word or a very short value could never be shown to be in the vault.
		value := part[h.Start:h.End]
		return after.holds(value) || credential.Stored("secret", value) == nil
	})
	if len(hits) == 0 {
		return nil
	}
	t := c.Locate(effect.Effect{Kind: effect.Write, Path: r.Base()})
	name := strings.ToLower(strings.TrimPrefix(t.Actual, t.Layout.Project))
	askedAbout := c.credentials.Named(t.Actual) && !sensitive.Backup(t.Actual)
	if askedAbout || t.Disposable() || wildcard.MatchAny(logs[:], name) {
		return nil
	}
	if wildcard.MatchAny(examples[:], name) {
		hits = slices.DeleteFunc(hits, func(h redact.Hit) bool { return h.Severity < verdict.High })
	}
	if c.Secrets != nil {
		for _, kept := range c.Secrets().Without("", r.Base(), t.Actual).Find(part) {
			hits = slices.DeleteFunc(hits, func(h redact.Hit) bool { return h.Start < kept.End && kept.Start < h.End })
		}
	}
	hits = c.notInGit(t.Actual, part, hits)
	for i := range hits {
		hits[i].Start += start
	}
	return hits
}

// The files whose values came from elsewhere, and those whose passwords are made up.
var (
	logs     = [...]string{"*.log", "*.out", "*.output", "*.har"}
	examples = [...]string{"*test*", "*spec*", "*fixture*", "*example*", "*sample*", "*mock*", "*seed*", "*.md"}
)

// changedPart returns the lines of before that differ in after, with enough around them to hold a whole key.
func changedPart(before, after string) (start, end int) {
	const margin = 8 << 10
	shorter, tail := min(len(before), len(after)), 0
	for start < shorter && before[start] == after[start] {
		start++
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

func (c *call) notInGit(file, text string, hits []redact.Hit) []redact.Hit {
	if c.inGit == nil || len(hits) == 0 {
		return hits
	}
	var lines []string
	for _, h := range hits {
		for line := range strings.Lines(text[h.Start:h.End]) {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	saved := haystack{text: c.inGit(file, lines)}
	return slices.DeleteFunc(hits, func(h redact.Hit) bool { return saved.holds(text[h.Start:h.End]) })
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
