// Package undo keeps what an agent's calls destroy, and brings it back.
//
// A hook only leaves a note of each call that may change files, with copies of those that it visibly destroys.
// A background process turns the notes into snapshots: it compares the project with the last one, puts new content
// in a Git object store of ov's own, and writes an Entry for each call that changed something.
package undo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/ov/internal/git"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/shared/dirs"
)

// formatVersion covers all the files of a store.
const formatVersion = 1

// What a store holds.
const (
	headerFile   = "store.json"
	lockFile     = "lock"
	failedFile   = "failed"   // why the last snapshot could not be taken
	manifestFile = "manifest" // the project's files as of the last snapshot
	watchFile    = "watch"    // a few of them that Git has no copy of
	objectsDir   = "git"
	entriesDir   = "entries"
	openDir      = "open"     // the notes of calls that may still be running
	queueDir     = "queue"    // the notes that await a snapshot
	sessionsDir  = "sessions" // each session's turn, and what it has yet to be told
)

// Store is the snapshots of one project.
type Store struct {
	// Project is the real path of the project's root.
	Project string
	// IsCredential says which files are never stored. Whoever takes a snapshot sets it.
	IsCredential func(file string) bool

	home dirs.Home
	dir  string
}

// At returns a project's store, which need not exist.
func At(home dirs.Home, project string) *Store {
	return &Store{Project: project, home: home, dir: filepath.Join(home.Snapshots(), digest(project))}
}

// Around returns the store of the nearest project at or above a real path, or nil.
func Around(home dirs.Home, dir string) *Store {
	for ; ; dir = filepath.Dir(dir) {
		s := At(home, dir)
		if s.has("") {
			return s
		}
		if dirs.IsRepository(dir) || dir == filepath.Dir(dir) {
			return nil
		}
	}
}

func digest(text string) string { return dirs.Digest(text, 8) }

func (s *Store) path(names ...string) string { return filepath.Join(s.dir, filepath.Join(names...)) }

func (s *Store) has(name string) bool {
	_, err := os.Lstat(s.path(name))
	return err == nil
}

// names returns what is in one of the store's folders, in order. One that cannot be read is empty.
func (s *Store) names(dir string) (names []string) {
	entries, _ := os.ReadDir(s.path(dir))
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// replace writes a file in one step. It does not wait for the disk, as a call may be waiting for it.
func (s *Store) replace(name string, content []byte) error {
	temporary := s.path("new")
	if err := os.WriteFile(temporary, content, 0o600); err != nil {
		return errors.Join(err, os.Remove(temporary))
	}
	return os.Rename(temporary, s.path(name))
}

// sweeps reports whether the project is a folder to keep whole, and not a home or a part of the system.
func (s *Store) sweeps() bool {
	home, err := filepath.EvalSymlinks(string(s.home))
	if err != nil {
		home = string(s.home)
	}
	layout := location.Layout{Home: home}
	switch layout.Area(s.Project) {
	case location.Root, location.SystemTree, location.Home, location.ScratchRoot:
		return false
	default:
		return !layout.Irreplaceable(s.Project) || dirs.IsRepository(s.Project)
	}
}

// objects is the store's own repository, which no setting of the user's reaches.
func (s *Store) objects() git.Repo {
	env := []string{"GIT_DIR=" + s.path(objectsDir), "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
	return git.Repo{Dir: s.dir, Env: env}
}

// header says whose store this is, and when it was last cut down to size.
type header struct {
	statefile.Format
	Project Path      `json:"project"`
	Pruned  time.Time `json:"pruned"`
}

// prepare makes what is missing of the store. The header comes last, so a half-made store is made again.
func (s *Store) prepare(ctx context.Context) (h header, err error) {
	err = statefile.Load(s.path(headerFile), formatVersion, &h)
	if errors.Is(err, statefile.ErrNewer) || err == nil && s.has(objectsDir) {
		return h, err
	}
	// Content that an entry names outlives a damaged header.
	if len(s.entryIDs()) == 0 || !s.has(objectsDir) {
		if err := errors.Join(os.RemoveAll(s.path(objectsDir)), os.RemoveAll(s.path(manifestFile))); err != nil {
			return h, err
		}
	}
	for _, dir := range [...]string{entriesDir, sessionsDir} {
		if err := os.Mkdir(s.path(dir), 0o700); err != nil && !errors.Is(err, os.ErrExist) {
			return h, err
		}
	}
	if _, err := s.objects().Ask(ctx, "init", "--quiet", "--bare", "--template=", "--shared=0600"); err != nil {
		return h, err
	}
	s.pruneOthers(time.Now())
	h = header{Project: Path(s.Project), Pruned: time.Now()}
	return h, statefile.Save(s.path(headerFile), formatVersion, &h)
}

// lock waits for the store. The kernel releases it when the file is closed or the process dies.
func (s *Store) lock() (*os.File, error) {
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(5 * time.Millisecond) {
		if lock, err := s.tryLock(); lock != nil || err != nil {
			return lock, err
		}
	}
	return nil, fmt.Errorf("another ov has been taking a snapshot of %s for a minute; try again later", s.Project)
}

// Clear empties the store.
func (s *Store) Clear() error {
	lock, err := s.lock()
	if err != nil {
		return err
	}
	return errors.Join(os.RemoveAll(s.dir), lock.Close())
}
