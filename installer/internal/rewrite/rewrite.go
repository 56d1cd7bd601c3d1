// Package rewrite replaces a file that other programs read and write too. A
// reader sees the old content or the new, and nobody's change is lost.
package rewrite

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const (
	maxSize     = 128 << 20
	maxAttempts = 20
	maxLinks    = 16

	lockPatience = 30 * time.Second
	lockPoll     = 5 * time.Millisecond
)

var errChanged = errors.New("another program keeps changing it; try again in a moment")

// Read returns a file's content, and nothing for a file that does not exist.
func Read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > maxSize:
		return nil, fmt.Errorf("larger than %d MiB", maxSize>>20)
	}
	return os.ReadFile(path)
}

// File replaces the content of the file at path, or of the file that it links
// to, with what edit makes of it. If edit returns nil or an error, nothing is
// written or created. If it returns empty content, the file is removed, unless it is a link.
// It is called again whenever the file has changed meanwhile.
// An old file keeps its mode and owner, and a new one gets newMode.
func File(path string, newMode fs.FileMode, edit func(old []byte) ([]byte, error)) error {
	locked := false
	for range maxAttempts {
		old, err := Read(path)
		if err != nil {
			return err
		}
		content, err := edit(old)
		if err != nil || content == nil {
			return err
		}
		target, err := followLinks(path, maxLinks)
		if err != nil {
			return err
		}
		if !locked {
			// Whoever may read the file may enter its folder.
			if err := os.MkdirAll(filepath.Dir(target), newMode|(newMode&0o444)>>2); err != nil {
				return err
			}
			defer lock(filepath.Dir(target))()
			locked = true
		}
		lastCheck := func() error {
			if now, err := Read(path); err != nil || bytes.Equal(now, old) {
				return err
			}
			return errChanged
		}
		if len(content) > 0 || IsLink(path) {
			err = replace(target, content, newMode, lastCheck)
		} else if err = lastCheck(); err == nil {
			err = os.Remove(path)
		}
		if !errors.Is(err, errChanged) {
			return err
		}
	}
	return errChanged
}

// IsLink reports whether path is a symbolic link.
func IsLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// LockByFolder takes a lock in the way of Node.js programs: whoever makes the
// folder holds it. One that is not kept fresh was left by a dead process, and is not waited for.
func LockByFolder(path string) (unlock func()) {
	const staleAfter = 10 * time.Second
	for start := time.Now(); time.Since(start) < lockPatience; time.Sleep(lockPoll) {
		err := os.Mkdir(path, 0o700)
		if err == nil {
			return func() { _ = os.Remove(path) }
		}
		held, statErr := os.Stat(path)
		stale := statErr == nil && time.Since(held.ModTime()) > staleAfter
		if stale || !errors.Is(err, fs.ErrExist) {
			break
		}
	}
	return func() {}
}

// followLinks is filepath.EvalSymlinks for a path that may lead to nothing yet.
func followLinks(path string, linksLeft int) (string, error) {
	if resolved, err := filepath.EvalSymlinks(path); !errors.Is(err, fs.ErrNotExist) {
		return resolved, err
	}
	if linksLeft == 0 {
		return "", errors.New("too many links")
	}
	dir, err := followLinks(filepath.Dir(path), linksLeft)
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, filepath.Base(path))
	target, err := os.Readlink(path)
	if err != nil {
		return path, nil
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	return followLinks(target, linksLeft-1)
}

// Within reports whether path is dir or lies below it, however dir is spelled.
func Within(dir, path string) bool {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if SameFile(dir, path) {
			return true
		}
	}
	return SameFile(dir, path)
}

// SameFile reports whether two paths lead to one file that exists.
func SameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
