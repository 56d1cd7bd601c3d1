package undo

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"time"
)

// finding is a Change with what is needed to say whose it is, and whether to tell of it.
type finding struct {
	Change
	was row
	// at is the latest ctime of the file and its folders, and visible is set if the call named it.
	at      int64
	visible bool
}

// report is an entry that is being put together.
type report struct {
	note
	found   []finding
	folders []Folder
}

// readReport compares the copies in a note with what is there now. They are newer than the manifest, and reach further.
func (s *snapshot) readReport(name string, claimed map[Path]bool) (*report, bool) {
	r := &report{}
	var ok bool
	r.note, ok = readNote(s.path(queueDir, name), func(file string, was row, old []byte) {
		var now Version
		var content []byte
		if info, err := os.Lstat(file); err == nil && !info.IsDir() {
			now, content = s.keep(file, info, s.now[file].Blob)
		}
		if now == was.Version {
			return
		}
		if was.Blob != s.old[file].Blob {
			s.blobs.put(old)
		}
		was.tracked, claimed[Path(file)] = s.old[file].tracked, true
		r.found = append(r.found, finding{Change: change(file, was.Version, now, content), was: was, visible: true})
	})
	// What an undo brings back outside the snapshots' reach must go again if it is undone.
	for _, path := range r.Paths {
		if r.Kind != Restoring || claimed[path] {
			continue
		}
		if info, err := os.Lstat(string(path)); err == nil && !info.IsDir() {
			now, _ := s.keep(string(path), info, s.now[string(path)].Blob)
			r.found, claimed[path] = append(r.found, finding{Change: Change{Path: path, After: now}}), true
		}
	}
	return r, ok
}

// share gives each finding to the call that must have caused it: one that names the file, or
// else a command. The first of the finished takes those that no call did.
func (s *snapshot) share(finished, running []*report, claimed map[Path]bool) []*report {
	all := slices.Concat(finished, running)
	owners := map[string]*report{}
	var command *report
	for _, r := range slices.Backward(all) {
		for _, path := range r.Paths {
			owners[string(path)] = r
		}
		if r.folders = s.folders; r.Kind == Command {
			command = r
		}
	}
	for _, f := range s.found {
		owner := owners[string(f.Path)]
		for dir := range parents(string(f.Path)) {
			owner = cmp.Or(owner, owners[dir])
		}
		owner = cmp.Or(owner, command)
		if owner == nil || f.at != 0 && !owner.Unheralded && predates(f.at, owner.Time) {
			owner = all[0]
		}
		if !claimed[f.Path] {
			owner.found = append(owner.found, f)
		}
	}
	return all
}

// longestCall is how long an open note is taken for a call that may still be running.
const longestCall = time.Hour

// running returns reports for the calls that had not ended when the snapshot began, newest first.
func (s *snapshot) running(queued []string) (reports []*report) {
	if len(s.found) == 0 {
		return nil
	}
	for _, dir := range [...]string{openDir, queueDir} {
		for _, name := range s.names(dir) {
			if strings.HasSuffix(name, seen) || slices.Contains(queued, name) {
				continue
			}
			n, ok := readNote(s.path(dir, name), nil)
			if ok && n.Kind != prompted && s.start.Sub(n.Time) < longestCall {
				reports = append(reports, &report{note: n})
			}
		}
	}
	slices.SortFunc(reports, func(a, b *report) int { return b.Time.Compare(a.Time) })
	return reports
}

// file records a report, and has its session told of any work that it destroyed.
func (s *snapshot) file(ctx context.Context, r *report) error {
	e := &Entry{Call: r.Call, Folders: slices.Concat(r.folders, r.Folders)}
	for _, f := range r.found {
		e.Changes = append(e.Changes, f.Change)
	}
	if len(e.Changes) == 0 || !e.Undoable() {
		return nil
	}
	if err := s.record(e); err != nil {
		return err
	}
	if lost := s.lostWork(ctx, r); len(lost) > 0 {
		return s.tell(r.Session, lossNotice(e.ID, lost))
	}
	return nil
}
