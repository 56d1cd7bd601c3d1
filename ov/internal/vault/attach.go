package vault

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Attach gives a project the secrets stored for the absolute path old.
// If a project of its own is still there, that keeps a copy.
func (s *Store) Attach(old string, to Scope, mode Mode) (tally Tally, err error) {
	from := s.formerScope(old)
	if from == to {
		return tally, fmt.Errorf("%s is this project\nGive the path that it had before; "+
			"`ov vault projects` lists them", old)
	}
	// The new vault is written first: a crash in between leaves two copies, not none.
	err = s.edit([]Scope{to, from}, func(stored []contents) error {
		if len(stored[1].Secrets) == 0 {
			return fmt.Errorf("no secrets are stored for %s\n`ov vault projects` lists the paths that have some", old)
		}
		err := stored[0].merge(stored[1].Secrets, mode, &tally)
		if from.missing() {
			stored[1].Secrets = nil
		}
		return err
	})
	return tally, err
}

// formerScope finds the scope of a path that may be gone, or have become a link to its new place.
func (s *Store) formerScope(path string) Scope {
	inRealParent := filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
	for _, scope := range [...]Scope{Scope(path), Scope(inRealParent)} {
		if _, err := os.Stat(s.File(scope)); err == nil {
			return scope
		}
	}
	return Project(path)
}

// realPath resolves the links in as much of a path as exists.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

// missing reports whether no folder has this scope any more.
func (s Scope) missing() bool {
	_, err := os.Stat(string(s))
	return s != Global && (errors.Is(err, os.ErrNotExist) || Project(string(s)) != s)
}
