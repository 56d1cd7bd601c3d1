package undo

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ov-guard/ov/detectors/location"
)

// Entry is what one call changed.
type Entry struct {
	ID int `json:"id"`
	Call
	Changes []Change `json:"changes"`
	Folders []Folder `json:"folders,omitempty"`
}

// Call says who changed something.
type Call struct {
	// Key is the same for all the notes and entries of one call.
	Key   string    `json:"key,omitempty"`
	Kind  Kind      `json:"kind"`
	Time  time.Time `json:"time"`
	Agent string    `json:"agent,omitempty"`
	// Summary is the command or the tool, redacted.
	Summary string `json:"summary,omitempty"`
}

// Kind is the sort of a Call.
type Kind string

// The kinds.
const (
	// Command may change any file, Writing replaces or deletes those that it names, and Editing changes parts of them.
	Command Kind = "command"
	Writing Kind = "write"
	Editing Kind = "edit"
	// Restoring is an undo.
	Restoring Kind = "undo"
	// Between stands for whatever changed files between calls: mostly the user.
	Between Kind = "between"
	// prompted marks a note that starts a turn.
	prompted Kind = "prompt"
)

// Change is one file before and after a call.
type Change struct {
	Path   Path    `json:"path"`
	Before Version `json:"before,omitzero"`
	After  Version `json:"after,omitzero"`
	// Grew is set if the call only added to the file's end.
	Grew bool `json:"grew,omitempty"`
}

// Version is a file or a link as it was. The zero Version is no file.
type Version struct {
	Exists bool        `json:"exists"`
	Mode   fs.FileMode `json:"mode"`
	Size   int64       `json:"size"`
	// Blob names the content. It is empty for a file that is not stored: a credential file, or one that is too large.
	Blob string `json:"blob,omitempty"`
}

func versionOf(info fs.FileInfo) Version {
	return Version{Exists: true, Mode: info.Mode(), Size: info.Size()}
}

// Path is an absolute path. It is stored quoted, since JSON would mangle one that is not UTF-8.
type Path string

// MarshalText implements encoding.TextMarshaler.
func (p Path) MarshalText() ([]byte, error) { return []byte(strconv.Quote(string(p))), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Path) UnmarshalText(text []byte) error {
	path, err := strconv.Unquote(string(text))
	*p = Path(path)
	return err
}

// Folder is a folder that went.
type Folder struct {
	Path Path        `json:"path"`
	Mode fs.FileMode `json:"mode"`
}

// Destructive reports whether the call deleted or overwrote something that is saved.
func (e *Entry) Destructive() bool {
	if e.Kind == Restoring || e.Kind == Between {
		return e.Kind == Restoring
	}
	return slices.ContainsFunc(e.Changes, func(c Change) bool {
		overwritten := !c.Grew && e.Kind != Editing
		return c.Before.Blob != "" && (!c.After.Exists || overwritten)
	})
}

// Undoable reports whether there is anything to bring back.
func (e *Entry) Undoable() bool {
	return e.Kind == Restoring || slices.ContainsFunc(e.Changes, func(c Change) bool { return c.Before.Exists })
}

func (s *Store) entryIDs() (ids []int) {
	for _, name := range s.names(entriesDir) {
		if id, err := strconv.Atoi(strings.TrimSuffix(name, ".json")); err == nil {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

func entryFile(id int) string { return filepath.Join(entriesDir, strconv.Itoa(id)+".json") }

// Entry returns the entry with an id.
func (s *Store) Entry(id int) (*Entry, error) {
	content, err := os.ReadFile(s.path(entryFile(id)))
	if err != nil {
		return nil, err
	}
	e := &Entry{}
	if json.Unmarshal(content, e) != nil {
		return nil, fmt.Errorf("%s is damaged", s.path(entryFile(id)))
	}
	return e, nil
}

// Entries yields the entries that can be read, newest first.
func (s *Store) Entries() iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		for _, id := range slices.Backward(s.entryIDs()) {
			if e, err := s.Entry(id); err == nil && !yield(e) {
				return
			}
		}
	}
}

// Latest returns the newest entry that is Destructive, or failing that the newest call that is Undoable, or nil.
func (s *Store) Latest() (latest *Entry) {
	for e := range s.Entries() {
		if e.Destructive() {
			return e
		}
		if latest == nil && e.Kind != Between && e.Undoable() {
			latest = e
		}
	}
	return latest
}

// record gives an entry its id and stores it. A call that ran across two snapshots keeps one entry.
func (s *Store) record(e *Entry) error {
	ids := s.entryIDs()
	e.ID = 1
	if len(ids) > 0 {
		e.ID = ids[len(ids)-1] + 1
	}
	for _, id := range slices.Backward(ids) {
		if info, err := os.Stat(s.path(entryFile(id))); err != nil || predates(info.ModTime().UnixNano(), e.Time) {
			break
		}
		if earlier, err := s.Entry(id); err == nil && e.Key != "" && earlier.Key == e.Key {
			e.continues(earlier)
		}
	}
	slices.SortFunc(e.Changes, func(a, b Change) int { return strings.Compare(string(a.Path), string(b.Path)) })
	content, err := json.Marshal(e)
	if err != nil {
		return err
	}
	return s.replace(entryFile(e.ID), content)
}

func (e *Entry) continues(earlier *Entry) {
	e.ID = earlier.ID
	later := map[Path]int{}
	for i, c := range e.Changes {
		later[c.Path] = i
	}
	for _, c := range earlier.Changes {
		if i, again := later[c.Path]; again {
			e.Changes[i].Before, e.Changes[i].Grew = c.Before, c.Grew && e.Changes[i].Grew
		} else {
			e.Changes = append(e.Changes, c)
		}
	}
	e.Folders = append(e.Folders, earlier.Folders...)
}

// Touches reports whether the call changed anything at or below a path.
func (e *Entry) Touches(path string) bool {
	return slices.ContainsFunc(e.Changes, func(c Change) bool { return location.Within(string(c.Path), path) })
}
