package undo

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/runtime/facts"
)

// maxProjectBytes bounds what is kept of the project as it is now. Untracked and recent files come first.
const maxProjectBytes = 1 << 30

// snapshot is one comparison of the project with the manifest.
type snapshot struct {
	*Store
	start    time.Time
	blobs    *blobWriter
	old, now manifest
	// stale is set if the manifest must be written again, and cut if files were left out for want of room.
	stale, cut bool
	found      []finding
	folders    []Folder
	infos      map[string]fs.FileInfo
}

// snapshot records what has changed, for the queued notes with the given names.
func (s *Store) snapshot(ctx context.Context, queued []string) error {
	shot := &snapshot{Store: s, start: time.Now(), blobs: s.writeBlobs(ctx), infos: map[string]fs.FileInfo{}}
	reports, err := shot.take(ctx, queued)
	if err = errors.Join(err, shot.blobs.close()); err != nil {
		return err
	}
	if shot.blobs.bytes > 0 {
		s.grew(shot.blobs.bytes)
	}
	// Content goes before the entries that name it, and they before the manifest that would hide their changes.
	for _, r := range reports {
		if err := shot.file(ctx, r); err != nil {
			return err
		}
	}
	if shot.stale {
		return s.saveManifest(shot.now)
	}
	return nil
}

func (s *snapshot) take(ctx context.Context, queued []string) ([]*report, error) {
	var all []sighting
	var err error
	listed := make(chan struct{})
	go func() {
		defer close(listed)
		if s.sweeps() {
			all, err = s.list(ctx, s.Project)
		}
	}()
	s.old = s.loadManifest()
	if <-listed; err != nil {
		return nil, err
	}
	s.compare(all)

	reports, claimed := []*report{{note: note{Call: Call{Kind: Between, Time: s.start}}}}, map[Path]bool{}
	var latest note
	for _, name := range queued {
		r, ok := s.readReport(name, claimed)
		switch {
		case !ok:
			continue
		case r.Kind == prompted:
			err = errors.Join(err, s.startTurn(ctx, r.note, all))
		default:
			reports = append(reports, r)
		}
		latest = r.note
	}
	reports = s.share(reports, s.running(queued), claimed)
	if s.cut && s.old == nil {
		err = errors.Join(err, s.tell(latest.Session, tooLargeNotice))
	}
	if s.stale || latest.Kind == prompted {
		err = errors.Join(err, s.saveWatch(s.now, s.turn(latest.Session)))
	}
	return reports, err
}

// compare fills in the new manifest, and stores what is new.
func (s *snapshot) compare(all []sighting) {
	s.now, s.stale = make(manifest, len(all)), s.old == nil
	var doubtful []sighting
	room, visited := int64(maxProjectBytes), make(map[string]bool, len(all))
	for _, f := range all {
		was := s.old[f.file]
		switch {
		case visited[f.file]:
		case f.hidden && was.Exists, was.vouchesFor(f.info):
			s.stale = s.stale || was.tracked != f.tracked
			was.tracked = f.tracked
			s.now[f.file] = was
			if was.Blob != "" {
				room -= was.Size
			}
		case f.info != nil || was.Exists:
			doubtful = append(doubtful, f)
		}
		visited[f.file] = true
	}
	var unlisted []sighting
	for file := range s.old {
		if !visited[file] {
			unlisted = append(unlisted, sighting{file: file})
		}
	}
	lookAt(unlisted)
	doubtful = append(doubtful, unlisted...)
	slices.SortFunc(doubtful, func(a, b sighting) int { return cmp.Compare(b.worth(), a.worth()) })
	for _, f := range doubtful {
		room -= s.examine(f, room)
	}
}

func (r row) vouchesFor(info fs.FileInfo) bool {
	if info == nil || !r.Exists || r.Mode != info.Mode() {
		return false
	}
	sameTimes := r.changed == changedAt(info) && r.modified == info.ModTime().UnixNano()
	return info.IsDir() || sameTimes && r.Size == info.Size()
}

// worth orders files by how likely they are to be the only copy.
func (f sighting) worth() int64 {
	switch {
	case f.info == nil:
		return 0
	case f.tracked:
		return f.info.ModTime().Unix()
	}
	return f.info.ModTime().Unix() + 1<<40
}

// examine reads a file that may have changed, and returns the room that it takes.
func (s *snapshot) examine(f sighting, room int64) int64 {
	was, now := s.old[f.file], row{tracked: f.tracked}
	s.stale = true
	if was.Exists && s.throughLink(f.file) {
		f.info = nil
	}
	var content []byte
	switch {
	case f.info == nil:
	case f.info.IsDir():
		now.Version = Version{Exists: true, Mode: f.info.Mode()}
	case min(f.info.Size(), facts.MaxSavedFile) > room:
		now.Version, s.cut = versionOf(f.info), true
	default:
		now.Version, content = s.keep(f.file, f.info, was.Blob)
	}
	if f.info != nil {
		now.modified, now.changed = f.info.ModTime().UnixNano(), changedAt(f.info)
	}
	if s.old != nil {
		s.noteChange(f.file, was, now, content)
	}
	// A file that has only just changed could do so again with the same times.
	if !predates(now.changed, s.start) {
		now.changed = 0
	}
	if now.Exists && f.listed {
		s.now[f.file] = now
	}
	return int64(len(content))
}

func (s *snapshot) noteChange(file string, was, now row, content []byte) {
	if was.Mode.IsDir() && !now.Mode.IsDir() {
		s.folders = append(s.folders, Folder{Path(file), was.Mode})
	}
	// A folder is no file.
	if was.Mode.IsDir() {
		was = row{}
	}
	if now.Mode.IsDir() {
		now = row{}
	}
	if was.Version != now.Version {
		found := finding{Change: change(file, was.Version, now.Version, content), was: was, at: now.changed}
		// Moving a folder leaves the times of its files as they were.
		for dir := parentOf(file); now.Exists && len(dir) > len(s.Project); dir = parentOf(dir) {
			if info := s.folder(dir); info != nil {
				found.at = max(found.at, changedAt(info))
			}
		}
		s.found = append(s.found, found)
	}
}

func change(file string, before, after Version, content []byte) Change {
	longer := before.Exists && before.Mode == after.Mode && int64(len(content)) > before.Size
	return Change{Path(file), before, after, longer && blobID(content[:before.Size]) == before.Blob}
}

// keep stores a file's content, unless that is the stored blob or may not be stored.
func (s *snapshot) keep(file string, info fs.FileInfo, stored string) (Version, []byte) {
	now := versionOf(info)
	if info.Mode().IsRegular() && s.IsCredential(file) {
		return now, nil
	}
	content, err := readFile(file, info)
	if statefile.Absent(err) {
		return Version{}, nil // It has gone just now.
	}
	if err != nil {
		return now, nil
	}
	if now.Size, now.Blob = int64(len(content)), blobID(content); now.Blob != stored {
		s.blobs.put(content)
	}
	return now, content
}

// throughLink reports whether a folder on the way to a file has become a link, or anything else.
func (s *snapshot) throughLink(file string) bool {
	for dir := parentOf(file); len(dir) > len(s.Project); dir = parentOf(dir) {
		if info := s.folder(dir); info != nil && !info.IsDir() {
			return true
		}
	}
	return false
}

// folder returns what is at the path of a folder, or nil.
func (s *snapshot) folder(dir string) fs.FileInfo {
	info, asked := s.infos[dir]
	if !asked {
		info, _ = os.Lstat(dir)
		s.infos[dir] = info
	}
	return info
}

// predates reports whether one of a file's times is surely before a moment, though such times lag the clock.
func predates(nanoseconds int64, moment time.Time) bool {
	slack := 20 * time.Millisecond
	if nanoseconds%int64(time.Second) == 0 {
		slack = 2 * time.Second // The file system keeps only seconds.
	}
	return nanoseconds < moment.Add(-slack).UnixNano()
}
