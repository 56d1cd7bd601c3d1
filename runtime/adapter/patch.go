package adapter

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/shared/event"
)

const patchOpening = "*** Begin Patch"

// Patch describes apply_patch, whose one argument may add, change, move and delete many files.
// It reports whether there is a patch. The client refuses anything else, which is still scanned as text.
func (t Tool) Patch() bool {
	files, found := t.Args.splitPatch()
	t.Input, t.Truncated = t.Args.Texts, t.Truncated || t.Args.Truncated
	for _, file := range files {
		path := t.Absolute(file.path)
		write := event.Action{Kind: event.Write, Path: path, Changes: file.changes}
		if file.movedTo != "" && t.Absolute(file.movedTo) != path {
			write.Path, write.MovedFrom = t.Absolute(file.movedTo), path
			t.Actions = append(t.Actions, event.Action{Kind: event.Copy, Path: path, Destination: write.Path})
		}
		switch {
		case file.deleted:
			t.Actions = append(t.Actions, event.Action{Kind: event.Delete, Path: path})
		case len(write.Changes) > 0:
			t.Actions = append(t.Actions, write)
		}
	}
	return found
}

// splitPatch puts the pieces of a patch in its place among the texts, and returns its files.
// Only what it adds is Content, and that is spelled as it will stand in the file.
func (m *Member) splitPatch() (files []patchedFile, found bool) {
	for i, text := range slices.Backward(m.Texts) {
		if text.Role != event.Content || len(text.Path) > 1 || !strings.Contains(text.Value, patchOpening) {
			continue
		}
		p := readPatch(text.Value)
		if len(p.pieces) > maxTexts {
			m.Truncated = true
			return nil, true
		}
		texts, spans := make([]event.Text, len(p.pieces)), make([]span, len(p.pieces))
		for j, piece := range p.pieces {
			texts[j] = event.Text{Value: piece.text, Role: piece.role, Path: text.Path}
			spans[j] = span{m.spans[i].start, m.spans[i].end, piece.sign}
		}
		m.Texts, m.spans = slices.Replace(m.Texts, i, i+1, texts...), slices.Replace(m.spans, i, i+1, spans...)
		return p.files, true
	}
	return nil, false
}

// patchedFile is what a patch does to one file.
type patchedFile struct {
	path, movedTo string
	deleted       bool
	changes       []event.Change
}

// piece is a run of a patch's lines, less the sign that starts each of them.
type piece struct {
	text, sign string
	role       event.Role
}

// patch is read line by line. It takes whatever any client would, since a patch that one refuses does no harm.
type patch struct {
	files  []patchedFile
	pieces []piece

	// run is the piece being read, and hunk the change, with their texts apart.
	run                  piece
	hunk                 event.Change
	runText, old, latest tape
}

// tape gathers texts one after another in a buffer that never has to grow.
type tape struct {
	buffer      strings.Builder
	room, taken int
}

func (t *tape) write(text string) {
	if t.buffer.Cap() == 0 {
		t.buffer.Grow(t.room)
	}
	t.buffer.WriteString(text)
}

func (t *tape) pending() bool { return t.buffer.Len() > t.taken }

// take returns what was written since the last take.
func (t *tape) take() string {
	text := t.buffer.String()[t.taken:]
	t.taken += len(text)
	return text
}

func readPatch(text string) *patch {
	room := len(text)
	p := &patch{runText: tape{room: room}, old: tape{room: room}, latest: tape{room: room}}
	for line := range strings.Lines(text) {
		if p.read(line); len(p.pieces) > maxTexts {
			break
		}
	}
	p.endHunk()
	p.endRun()
	return p
}

func (p *patch) read(line string) {
	sign, text := line[:1], line[1:]
	switch {
	case p.directive(line):
		p.add(line, "", event.Inert)
	case text == "" && sign != "\n", !strings.ContainsAny(sign, "+- \r\n"):
		p.add(line, "", event.Content) // It is no part of a patch, so nothing says that it goes nowhere.
	case sign == "+":
		p.add(text, sign, event.Content)
		p.latest.write(text)
	case sign == "-":
		p.add(text, sign, event.Inert)
		p.old.write(text)
	default:
		if sign != " " {
			sign, text = "", line // A blank line of context often loses its space.
		}
		p.add(text, sign, event.Inert)
		if p.hunk.Hunk && (sign != "" || p.old.pending() || p.latest.pending()) {
			p.old.write(text)
			p.latest.write(text)
		}
	}
}

// directive follows a line that is not a file's text, and reports whether it is one.
func (p *patch) directive(line string) bool {
	if heading, ok := strings.CutPrefix(line, "@@"); ok {
		p.endHunk()
		if heading = strings.TrimRight(strings.TrimPrefix(heading, " "), "\r\n"); heading != "" {
			p.hunk.Under = append(p.hunk.Under, heading)
		}
		return true
	}
	// Within a hunk an indented line is context. Elsewhere the clients trim it.
	if !p.hunk.Hunk {
		line = strings.TrimLeft(line, " \t")
	}
	rest, ok := strings.CutPrefix(line, "*** ")
	if !ok {
		return false
	}
	verb, path, _ := strings.Cut(strings.TrimSpace(rest), ":")
	file := patchedFile{path: strings.TrimSpace(path), deleted: verb == "Delete File"}
	switch verb {
	case "Add File", "Update File", "Delete File":
		p.endHunk()
		p.files = append(p.files, file)
		p.hunk = event.Change{Whole: verb == "Add File", Hunk: verb == "Update File"}
	case "Move to":
		if len(p.files) > 0 {
			p.files[len(p.files)-1].movedTo = file.path
		}
	case "End of File":
		p.hunk.AtEnd = true
	case "Begin Patch", "End Patch":
		p.endHunk()
		p.hunk = event.Change{}
	default:
		return false
	}
	return true
}

func (p *patch) endHunk() {
	change := p.hunk
	change.Old, change.New = p.old.take(), p.latest.take()
	if change.Whole || change.Hunk && (change.Old != "" || change.New != "") {
		file := &p.files[len(p.files)-1]
		file.changes = append(file.changes, change)
		p.hunk = event.Change{Hunk: change.Hunk}
	}
}

func (p *patch) add(text, sign string, role event.Role) {
	if next := (piece{sign: sign, role: role}); next != p.run {
		p.endRun()
		p.run = next
	}
	p.runText.write(text)
}

func (p *patch) endRun() {
	if p.runText.pending() {
		p.pieces = append(p.pieces, piece{p.runText.take(), p.run.sign, p.run.role})
	}
}
