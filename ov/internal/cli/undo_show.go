package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/ov-guard/ov/ov/internal/undo"
)

func heading(e *undo.Entry) []string {
	when := e.Time.Local().Format(time.DateTime)
	return []string{strconv.Itoa(e.ID), when, cmp.Or(e.Agent, "-"), cmp.Or(e.Summary, "(between calls)")}
}

// name returns a path as the user would type it.
func (u *undoer) name(path undo.Path) string {
	relative, err := filepath.Rel(u.here.Disk.Resolve(u.here.Dir), string(path))
	if err != nil || !strings.HasPrefix(string(path), u.store.Project+"/") {
		relative = string(path)
	}
	return printable(relative)
}

// mostShown bounds the files that are listed as coming back. Those that do not are all named.
const mostShown = 40

func (u *undoer) printSteps(steps []undo.Step) {
	shown := 0
	for _, step := range steps {
		if !isClear(step) {
			continue
		}
		shown++
		if shown <= mostShown {
			say(u.cmd, "  %-8s %s", happened(step.Change), u.name(step.Path))
		}
	}
	if shown > mostShown {
		say(u.cmd, "  and %d more", shown-mostShown)
	}
	for _, step := range slices.DeleteFunc(slices.Clone(steps), isClear) {
		say(u.cmd, "  %-8s %s: %v", "skipped", u.name(step.Path), step.Obstacle)
	}
	if slices.ContainsFunc(steps, func(step undo.Step) bool { return errors.Is(step.Obstacle, undo.ErrChangedSince) }) {
		say(u.cmd, "--force replaces files that have changed since.")
	}
}

func happened(c undo.Change) string {
	switch {
	case !c.Before.Exists:
		return "created"
	case !c.After.Exists:
		return "deleted"
	}
	return "changed"
}

func (u *undoer) printDiff(step undo.Step, now, restored []byte) {
	name := u.name(step.Path)
	if bytes.IndexByte(now, 0) >= 0 || bytes.IndexByte(restored, 0) >= 0 {
		say(u.cmd, "Binary file %s: %d bytes now, %d restored", name, len(now), len(restored))
		return
	}
	// Each side is redacted whole, as a diff can cut a key in two.
	now, restored = []byte(u.redact(string(now))), []byte(u.redact(string(restored)))
	patch := diff.Diff(name+" (now)", now, name+" (restored)", restored)
	for line := range strings.Lines(string(patch)) {
		say(u.cmd, "%s", strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    "))
	}
}

// mostNamed is how many of an entry's files the list names.
const mostNamed = 3

func (u *undoer) printList() error {
	var rows [][]string
	for e := range u.store.Entries() {
		byFate := map[string][]string{}
		for _, c := range e.Changes {
			byFate[happened(c)] = append(byFate[happened(c)], u.name(c.Path))
		}
		var files []string
		for _, fate := range [...]string{"deleted", "changed", "created"} {
			if names := byFate[fate]; len(names) > mostNamed {
				first := strings.Join(names[:mostNamed], ", ")
				files = append(files, fmt.Sprintf("%s %s and %d more", fate, first, len(names)-mostNamed))
			} else if len(names) > 0 {
				files = append(files, fate+" "+strings.Join(names, ", "))
			}
		}
		rows = append(rows, append(heading(e), strings.Join(files, "; ")))
	}
	if len(rows) == 0 {
		say(u.cmd, "No call has deleted or overwritten anything here.")
		return nil
	}
	slices.Reverse(rows)
	return printTable(u.cmd, append([][]string{{"ID", "TIME", "AGENT", "CALL", "FILES"}}, rows...))
}
