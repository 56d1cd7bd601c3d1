package vault

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
)

// change gives a file new content, or removes it if that is nil.
type change struct {
	file    string
	content []byte
}

// commit applies changes in order. All are on disk before the first takes effect, so
// a full disk changes nothing. The caller holds the lock, which lets the staging
// names be fixed: what a killed writer leaves, the next one replaces.
func (s *Store) commit(changes ...change) error {
	const staged = ".new"
	for _, c := range changes {
		if c.content == nil {
			continue
		}
		defer func() { _ = os.Remove(c.file + staged) }()
		_ = os.Remove(c.file + staged)
		if err := createSynced(c.file+staged, c.content); err != nil {
			return writeError(err)
		}
	}
	for _, c := range changes {
		var err error
		if c.content != nil {
			err = os.Rename(c.file+staged, c.file)
		} else if err = os.Remove(c.file); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			err = syncDir(s.dir)
		}
		if err != nil {
			return writeError(err)
		}
	}
	return nil
}

// createSynced writes a new private file in full, or leaves none.
func createSynced(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if _, err = file.Write(content); err == nil {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}

func syncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

// sandboxHint is for a home or a keychain that is out of reach.
const sandboxHint = "Inside an agent's sandbox, use the vault_run and vault_create_secret tools, which run outside it"

func writeError(err error) error {
	hint := "Check that the folder is writable and the disk has room"
	if errors.Is(err, syscall.EROFS) || errors.Is(err, syscall.EPERM) {
		hint = sandboxHint + ". Elsewhere, check that the folder is writable"
	}
	return fmt.Errorf("cannot write the vault: %w\n%s. What was stored is intact", err, hint)
}
