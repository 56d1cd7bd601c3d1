//go:build unix

package rewrite

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/google/renameio/v2"
)

// lock makes other ov processes wait, and leaves no lock file in the user's
// folder. Where it cannot be had, as on some network file systems, the
// comparison before the rename still stands.
func lock(dir string) (unlock func()) {
	folder, err := os.Open(dir)
	if err != nil {
		return func() {}
	}
	for start := time.Now(); time.Since(start) < lockPatience; time.Sleep(lockPoll) {
		err := syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			break
		}
	}
	return func() { _ = folder.Close() }
}

// replace puts content at path in one step, unless lastCheck objects just before.
func replace(path string, content []byte, newMode fs.FileMode, lastCheck func() error) error {
	pending, err := renameio.NewPendingFile(path,
		renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(newMode), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	defer func() { _ = pending.Cleanup() }()
	var old syscall.Stat_t
	if syscall.Stat(path, &old) == nil {
		_ = pending.Chown(int(old.Uid), int(old.Gid)) // Only root can give a file away, and only root needs to.
	}
	if _, err := pending.Write(content); err != nil {
		return err
	}
	// Syncing is the slow part, so it comes before the check.
	if err := pending.Sync(); err != nil {
		return err
	}
	if err := lastCheck(); err != nil {
		return err
	}
	return pending.CloseAtomicallyReplace()
}
