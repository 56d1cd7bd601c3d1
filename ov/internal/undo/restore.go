package undo

import (
	"cmp"
	"context"
	"errors"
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
	"github.com/ov-guard/ov/ov/internal/statefile"
)

// Step is what an undo does about one file.
type Step struct {
	Change
	// Obstacle says why the file is left as it is, if it is.
	Obstacle error
}

// The obstacles.
var (
	ErrChangedSince = errors.New("it has changed since")
	ErrNotSaved     = errors.New("it was not saved, being a credential file, too large or unreadable")
	ErrUnsavable    = errors.New("what is there now cannot be saved first")
	errOnlyCopy     = errors.New("it is the only copy, since its original could not be brought back")
	ErrInTheWay     = errors.New("a later file or folder is in its way")
)

// Plan returns the steps that undo an entry, for the files at or below some paths or else for all.
// A file that the call made stays, unless it is a copy of one that comes back or is in the way.
// With force, later changes are overwritten.
func (s *Store) Plan(e *Entry, paths []string, force bool) (steps []Step) {
	chosen := func(c Change) bool {
		holds := func(path string) bool { return location.Within(string(c.Path), path) }
		return len(paths) == 0 || slices.ContainsFunc(paths, holds)
	}
	lostFiles, lostFolders := map[string]bool{}, map[string]bool{}
	for _, c := range e.Changes {
		if c.Before.Blob != "" && chosen(c) {
			lostFiles[string(c.Path)] = true
			for dir := range parents(string(c.Path)) {
				lostFolders[dir] = true
			}
		}
	}
	going := map[string]bool{}
	for _, c := range e.Changes {
		file := string(c.Path)
		inTheWay := lostFolders[file] || slices.ContainsFunc(slices.Collect(parents(file)), func(dir string) bool {
			return lostFiles[dir]
		})
		unwanted := chosen(c) && e.Kind == Restoring
		if c.Before.Exists || !inTheWay && !unwanted {
			continue
		}
		if step, needed := s.step(c, force, going); needed {
			steps, going[file] = append(steps, step), step.Obstacle == nil
		}
	}
	back := map[string]bool{}
	for _, c := range e.Changes {
		if !c.Before.Exists || !chosen(c) {
			continue
		}
		step, needed := s.step(c, force, going)
		if needed {
			steps = append(steps, step)
		}
		if step.Obstacle == nil && c.Before.Blob != "" {
			back[c.Before.Blob] = true
		}
	}
	// Copies go last, so that one stays if its original does not come back after all.
	for _, c := range e.Changes {
		_, planned := going[string(c.Path)]
		isCopy := !c.Before.Exists && back[c.After.Blob]
		if planned || !isCopy || !chosen(c) || madeEmpty(c, e.Time) {
			continue
		}
		if step, needed := s.step(c, force, going); needed {
			steps = append(steps, step)
		}
	}
	return steps
}

// madeEmpty reports whether a file is empty and was made since a moment, not moved. All empty files look like copies.
func madeEmpty(c Change, since time.Time) bool {
	if c.After.Size > 0 {
		return false
	}
	info, err := os.Lstat(string(c.Path))
	return err == nil && info.ModTime().After(since)
}

func parents(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := parentOf(file); dir != "" && yield(dir); {
			dir = parentOf(dir)
		}
	}
}

// step compares a change with the disk as it will be once the files in going have gone.
func (s *Store) step(c Change, force bool, going map[string]bool) (step Step, needed bool) {
	now, obstacle := s.current(string(c.Path), going)
	switch {
	case obstacle != nil:
		return Step{c, obstacle}, c.Before.Exists
	case now == c.Before:
		return Step{}, false
	case c.Before.Exists && c.Before.Blob == "":
		obstacle = ErrNotSaved
	case now.Exists && now.Blob == "":
		obstacle = ErrUnsavable
	case now != c.After && now.Exists && !force:
		obstacle = ErrChangedSince
	}
	return Step{c, obstacle}, true
}

func (s *Store) current(file string, going map[string]bool) (Version, error) {
	for _, dir := range slices.Backward(slices.Collect(parents(file))) {
		if going[dir] {
			return Version{}, nil
		}
		// Paths were stored with their links followed, so a link here would lead somewhere else.
		if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
			return Version{}, ErrInTheWay
		}
	}
	info, err := os.Lstat(file)
	switch {
	case statefile.Absent(err):
		return Version{}, nil
	case err != nil:
		return Version{}, err
	case info.IsDir():
		return Version{}, filepath.WalkDir(file, func(below string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !going[below] {
				return ErrInTheWay
			}
			return err
		})
	case info.Mode().Type()&^fs.ModeSymlink != 0:
		return Version{}, ErrInTheWay
	}
	now := versionOf(info)
	if content, err := readFile(file, info); err == nil && (!info.Mode().IsRegular() || !s.IsCredential(file)) {
		now.Blob = blobID(content)
	}
	return now, nil
}

// Restore undoes an entry as Plan says, having saved what it replaces. It
// returns the steps, each with what came in its way, and the entry that undoes the undo.
func (s *Store) Restore(e *Entry, paths []string, force bool) (steps []Step, redo *Entry, err error) {
	lock, err := s.lock()
	if err != nil {
		return nil, nil, err
	}
	ctx, name := context.Background(), "undo-"+strconv.Itoa(os.Getpid())
	n := note{Call: Call{Kind: Restoring, Time: time.Now(), Summary: "ov undo " + strconv.Itoa(e.ID)}}
	steps = s.Plan(e, paths, force)
	var replaced []string
	for _, step := range steps {
		if step.Obstacle != nil {
			continue
		}
		n.Paths = append(n.Paths, step.Path)
		if info, err := os.Lstat(string(step.Path)); err == nil && !info.IsDir() {
			replaced = append(replaced, string(step.Path))
		}
	}
	if err := s.leave(name, n, time.Now().Add(longestSnapshot), replaced...); err != nil {
		return nil, nil, errors.Join(err, lock.Close())
	}
	s.carryOut(ctx, e, steps)
	// The files are back, so a failure to record that is only the loss of the redo.
	if errors.Join(s.enqueue(name), s.release(lock)) == nil {
		if redo = s.Latest(); redo != nil && !redo.Time.Equal(n.Time) {
			redo = nil
		}
	}
	return steps, redo, nil
}

func (s *Store) carryOut(ctx context.Context, e *Entry, steps []Step) {
	blobs := s.readBlobs(ctx)
	defer func() { _ = blobs.close() }() // Each blob has been checked.
	missing := slices.DeleteFunc(slices.Clone(e.Folders), func(f Folder) bool {
		info, err := os.Lstat(string(f.Path))
		return err == nil && info.IsDir()
	})
	failed := map[string]bool{}
	for i, step := range steps {
		switch {
		case step.Obstacle != nil:
		case step.Before.Exists:
			steps[i].Obstacle = bringBack(blobs, string(step.Path), step.Before)
			failed[step.Before.Blob] = failed[step.Before.Blob] || steps[i].Obstacle != nil
		case failed[step.After.Blob]:
			steps[i].Obstacle = errOnlyCopy
		default:
			steps[i].Obstacle = s.takeAway(string(step.Path))
		}
	}
	// The deepest go first, as a folder's mode may shut it.
	slices.SortFunc(missing, func(a, b Folder) int { return cmp.Compare(b.Path, a.Path) })
	for _, f := range missing {
		if info, err := os.Lstat(string(f.Path)); err == nil && info.IsDir() {
			_ = os.Chmod(string(f.Path), f.Mode) // Its files are back either way.
		}
	}
}

// takeAway removes a file, and the project's folders that this empties.
func (s *Store) takeAway(file string) error {
	err := os.Remove(file)
	for dir := range parents(file) {
		if !strings.HasPrefix(dir, s.Project+"/") || os.Remove(dir) != nil {
			break
		}
	}
	return err
}

// bringBack puts a file in place in one step.
func bringBack(blobs blobReader, file string, was Version) error {
	content, err := blobs.get(was.Blob)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil { //nolint:gosec // The umask applies.
		return err
	}
	temporary := filepath.Join(filepath.Dir(file), ".ov-undo-"+strconv.Itoa(os.Getpid()))
	if was.Mode&fs.ModeSymlink != 0 {
		err = os.Symlink(string(content), temporary)
	} else {
		err = errors.Join(os.WriteFile(temporary, content, 0o600), os.Chmod(temporary, was.Mode))
	}
	if err == nil {
		removeEmptyFolders(file)
		err = os.Rename(temporary, file)
	}
	if err != nil {
		_ = os.Remove(temporary)
	}
	return err
}

func removeEmptyFolders(dir string) {
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() {
		return
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		removeEmptyFolders(filepath.Join(dir, entry.Name()))
	}
	_ = os.Remove(dir) // It fails for one that holds a file.
}

// Preview calls show with what is in each step's file now, and what an undo would put there.
func (s *Store) Preview(steps []Step, show func(step Step, now, restored []byte)) error {
	blobs := s.readBlobs(context.Background())
	for _, step := range steps {
		if step.Obstacle != nil && !errors.Is(step.Obstacle, ErrChangedSince) {
			continue
		}
		var now, restored []byte
		var err error
		if info, missing := os.Lstat(string(step.Path)); missing == nil && !info.IsDir() {
			now, err = readFile(string(step.Path), info)
		}
		if err == nil && step.Before.Exists {
			restored, err = blobs.get(step.Before.Blob)
		}
		if err != nil {
			return errors.Join(fmt.Errorf("%s: %w", step.Path, err), blobs.close())
		}
		show(step, now, restored)
	}
	return blobs.close()
}
