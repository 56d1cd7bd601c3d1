package undo

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/shared/dirs"
)

const (
	maxAge = 7 * 24 * time.Hour
	// maxHistoryBytes bounds a project's earlier versions, before compression, and maxAllBytes all stores on disk.
	maxHistoryBytes = 512 << 20
	maxAllBytes     = 4 << 30
	// A store is pruned daily, and whenever it has taken in growthBytes.
	pruneInterval = 24 * time.Hour
	growthBytes   = 128 << 20
	// growthFile is as long as the content that was stored since, in units of growthUnit.
	growthFile = "growth"
	growthUnit = 16 << 10
)

// grew counts what a snapshot has stored.
func (s *Store) grew(bytes int64) {
	if f, err := os.OpenFile(s.path(growthFile), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600); err == nil {
		_, _ = f.Write(make([]byte, bytes/growthUnit+1)) // The daily pruning makes up for a loss.
		_ = f.Close()
	}
}

func (s *Store) pruneDue(h header) bool {
	info, err := os.Stat(s.path(growthFile))
	return time.Since(h.Pruned).Abs() > pruneInterval || err == nil && info.Size()*growthUnit > growthBytes
}

// prune drops the entries that are too old or do not fit, and then the content that nothing names.
func (s *Store) prune(ctx context.Context, now time.Time, room int64) error {
	needed := map[string]bool{}
	for _, r := range s.loadManifest() {
		needed[r.Blob] = true
	}
	for e := range s.Entries() {
		// The entry that goes over the limit stays, so that the latest loss can be undone however large it is.
		if room < 0 || now.Sub(e.Time) > maxAge {
			if err := os.Remove(s.path(entryFile(e.ID))); err != nil {
				return err
			}
			continue
		}
		for _, c := range e.Changes {
			if !needed[c.Before.Blob] {
				room -= c.Before.Size
			}
			needed[c.Before.Blob] = true
		}
	}
	delete(needed, "")
	dirs.Sweep(s.path(openDir), pruneInterval)
	dirs.Sweep(s.path(sessionsDir), pruneInterval)
	s.pruneOthers(now)
	h := header{Project: Path(s.Project), Pruned: now}
	err := errors.Join(os.RemoveAll(s.path(growthFile)), statefile.Save(s.path(headerFile), formatVersion, &h))
	return errors.Join(err, s.repack(ctx, slices.Collect(maps.Keys(needed))))
}

// repack puts the needed blobs in one pack, and removes all others only once that is whole.
func (s *Store) repack(ctx context.Context, needed []string) error {
	objects := filepath.Join(objectsDir, "objects")
	packs := filepath.Join(objects, "pack")
	list := strings.Join(append(needed, ""), "\n")
	present, err := s.objects().Feed(ctx, list, "cat-file", "--batch-check=%(objectname)")
	if err != nil {
		return err
	}
	var wanted strings.Builder
	for line := range strings.Lines(present) {
		if !strings.Contains(line, "missing") {
			wanted.WriteString(line)
		}
	}
	id, err := s.objects().Feed(ctx, wanted.String(), "pack-objects", "--quiet", "--window=0", s.path(packs, "pack"))
	if err != nil {
		s.dropPartialPacks()
		return err
	}
	for _, name := range s.names(packs) {
		if !strings.Contains(name, strings.TrimSpace(id)) {
			err = errors.Join(err, os.Remove(s.path(packs, name)))
		}
	}
	for _, name := range s.names(objects) {
		if len(name) == 2 {
			err = errors.Join(err, os.RemoveAll(s.path(objects, name)))
		}
	}
	return err
}

// dropPartialPacks frees the room that a failed Git has taken, which on a full disk is all that there was.
func (s *Store) dropPartialPacks() {
	for dir, prefix := range map[string]string{objectsDir: "fast_import_crash", objectsDir + "/objects/pack": "tmp_"} {
		for _, name := range s.names(dir) {
			if strings.HasPrefix(name, prefix) {
				_ = os.Remove(s.path(dir, name))
			}
		}
	}
}

// pruneOthers removes the stores of the projects that have not been worked on lately, or that no longer fit.
func (s *Store) pruneOthers(now time.Time) {
	type other struct {
		*Store
		used time.Time
	}
	var others []other
	entries, _ := os.ReadDir(s.home.Snapshots())
	for _, entry := range entries {
		store := &Store{dir: filepath.Join(s.home.Snapshots(), entry.Name())}
		if info, err := os.Stat(store.path(queueDir)); err == nil && store.dir != s.dir {
			others = append(others, other{store, info.ModTime()})
		}
	}
	slices.SortFunc(others, func(a, b other) int { return b.used.Compare(a.used) })
	room := maxAllBytes - s.size()
	for _, o := range others {
		if room -= o.size(); room >= 0 && now.Sub(o.used) <= maxAge {
			continue
		}
		if lock, _ := o.tryLock(); lock != nil {
			_, _ = os.RemoveAll(o.dir), lock.Close() // The next pruning tries again.
		}
	}
}

func (s *Store) size() (bytes int64) {
	_ = filepath.Walk(s.dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			bytes += info.Size()
		}
		return nil
	})
	return bytes
}
