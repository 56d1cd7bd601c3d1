package event

import (
	"cmp"
	"slices"
	"strings"
)

// maxFile bounds what replacing every match may grow a file to.
const maxFile = 128 << 20

// Change replaces Old with New in a file.
type Change struct {
	Old, New string
	// Whole makes New the file's entire content; All replaces every Old, not only the first.
	Whole, All bool
	// Hunk marks part of a patch. Old and New are then whole lines, and Old is sought
	// below the hunk before it and below the lines Under, or with AtEnd at the file's end.
	Hunk, AtEnd bool
	Under       []string
}

// Base returns the file to whose text a Write's changes are made.
func (a Action) Base() string { return cmp.Or(a.MovedFrom, a.Path) }

// Replacing returns the action with replacements made in every text of its changes.
func (a Action) Replacing(r *strings.Replacer) Action {
	a.Changes = slices.Clone(a.Changes)
	for i, change := range a.Changes {
		change.Old, change.New, change.Under = r.Replace(change.Old), r.Replace(change.New), slices.Clone(change.Under)
		for j, heading := range change.Under {
			change.Under[j] = r.Replace(heading)
		}
		a.Changes[i] = change
	}
	return a
}

// Apply returns the text that a Write leaves, given that of its Base, which is "" if there is no such file.
// It is not ok if the text that a change replaces is not there.
func (a Action) Apply(before string) (after string, ok bool) {
	if len(a.Changes) > 0 && a.Changes[0].Hunk {
		return patched(before, a.Changes)
	}
	for _, change := range a.Changes {
		if before, ok = change.replaceIn(before); !ok {
			return "", false
		}
	}
	return before, true
}

func (c Change) replaceIn(text string) (string, bool) {
	if c.Whole || c.Old == "" {
		return c.New, c.Whole || text == ""
	}
	if !strings.Contains(text, c.Old) {
		// The clients match an edit whatever the file's line endings.
		crlf := strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n")
		if strings.Contains(text, "\r\n") {
			c.Old, c.New = crlf.Replace(c.Old), crlf.Replace(c.New)
		} else {
			c.Old = strings.ReplaceAll(c.Old, "\r\n", "\n")
		}
	}
	count := strings.Count(text, c.Old)
	if !c.All {
		count = min(count, 1)
	}
	if count == 0 || count*len(c.New) > maxFile {
		return "", false
	}
	return strings.Replace(text, c.Old, c.New, count), true
}

func patched(text string, hunks []Change) (string, bool) {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	var out, appended strings.Builder
	rest := slices.Collect(strings.Lines(text))
	keep := func(count int) {
		out.WriteString(strings.Join(rest[:count], ""))
		rest = rest[count:]
	}
	for _, hunk := range hunks {
		for _, heading := range hunk.Under {
			at := seek(rest, []string{heading + "\n"}, false)
			if at < 0 {
				return "", false
			}
			keep(at + 1)
		}
		if hunk.Old == "" {
			appended.WriteString(hunk.New)
			continue
		}
		old := slices.Collect(strings.Lines(hunk.Old))
		at := seek(rest, old, hunk.AtEnd)
		if at < 0 && strings.HasSuffix(hunk.Old, "\n\n") {
			// A blank last line may only part this hunk from the next.
			old, hunk.New = old[:len(old)-1], strings.TrimSuffix(hunk.New, "\n\n")+"\n"
			at = seek(rest, old, hunk.AtEnd)
		}
		if at < 0 {
			return "", false
		}
		keep(at)
		out.WriteString(hunk.New)
		rest = rest[len(old):]
	}
	keep(len(rest))
	return out.String() + appended.String(), true
}

// seek returns the index at which the wanted lines stand, or -1. As the clients do, it settles for other spacing.
func seek(lines, wanted []string, atEnd bool) int {
	first, last := 0, len(lines)-len(wanted)
	if atEnd {
		first = max(last, 0)
	}
	for _, trim := range [...]func(string) string{
		func(line string) string { return line },
		func(line string) string { return strings.TrimRight(line, " \t\r\n") },
		strings.TrimSpace,
	} {
		same := func(a, b string) bool { return trim(a) == trim(b) }
		for at := first; at <= last; at++ {
			if slices.EqualFunc(lines[at:at+len(wanted)], wanted, same) {
				return at
			}
		}
	}
	return -1
}
