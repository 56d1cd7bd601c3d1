// Package vault keeps secrets in age-encrypted files outside any repository: one
// file for each project and a global one, all under one key of the user's.
//
// Reading takes no lock, and creates only a missing index. The first write makes the key. Writes
// are locked, atomic and synced. No error of this package holds a value.
package vault

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/shared/dirs"
)

// Scope names one vault: a project by its real path, or Global.
type Scope string

// Global is the vault that every project sees.
const Global Scope = ""

// Project returns the scope of the project at root, which its Git worktrees share.
func Project(root string) Scope { return Scope(dirs.ProjectKey(root)) }

func (s Scope) String() string {
	if s == Global {
		return "the global vault"
	}
	return "the vault of " + string(s)
}

// Kind is "global" or "project".
func (s Scope) Kind() string {
	if s == Global {
		return "global"
	}
	return "project"
}

// Store is one user's vaults. It is safe for concurrent use.
type Store struct {
	dir      string
	keychain keychain
}

// At returns the vaults under a home directory. It touches nothing.
func At(home dirs.Home) *Store {
	return &Store{dir: home.Vault(), keychain: systemKeychain{home}}
}

const vaultSuffix = ".age"

// File returns the path of a scope's encrypted file, which need not exist.
func (s *Store) File(scope Scope) string { return filepath.Join(s.dir, dirs.VaultName(string(scope))) }

// Read returns the secrets of the scopes, in the scopes' order and then by environment and name.
func (s *Store) Read(scopes ...Scope) (Secrets, error) {
	files := make([]string, len(scopes))
	for i, scope := range scopes {
		files[i] = s.File(scope)
	}
	vaults, err := s.open(files)
	var secrets Secrets
	for _, v := range vaults {
		secrets = append(secrets, v.Secrets...)
	}
	return secrets, err
}

// Visible returns what a scope sees in any environment: its own secrets, then the global ones.
func (s *Store) Visible(scope Scope) (Secrets, error) {
	return s.Read(slices.Compact([]Scope{scope, Global})...)
}

// Seen returns what one environment of a scope sees.
func (s *Store) Seen(layer Layer) (Secrets, error) {
	all, err := s.Visible(layer.Scope)
	if err != nil {
		return nil, err
	}
	return all.In(layer.Env)
}

// open decrypts those of the files that exist. With none, the key is not asked for.
func (s *Store) open(files []string) ([]contents, error) {
	files = slices.DeleteFunc(files, func(file string) bool {
		_, err := os.Lstat(file)
		return errors.Is(err, fs.ErrNotExist)
	})
	if len(files) == 0 {
		return nil, nil
	}
	key, err := s.loadKey()
	if err != nil {
		return nil, err
	}
	vaults := make([]contents, len(files))
	for i, file := range files {
		if vaults[i], err = readVault(file, key); err != nil {
			return nil, err
		}
		index(file, key)
	}
	return vaults, nil
}

// openAll decrypts every vault: the global one first, then by project.
func (s *Store) openAll() ([]contents, error) {
	files, err := s.files()
	if err != nil {
		return nil, err
	}
	vaults, err := s.open(files)
	slices.SortFunc(vaults, func(a, b contents) int { return strings.Compare(string(a.Project), string(b.Project)) })
	return vaults, err
}

func (s *Store) files() ([]string, error) {
	entries, err := os.ReadDir(s.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the vault: %w\n%s", err, sandboxHint)
	}
	var files []string
	for _, entry := range entries {
		name := entry.Name()
		if name == "global"+vaultSuffix || strings.HasPrefix(name, "project-") && strings.HasSuffix(name, vaultSuffix) {
			files = append(files, filepath.Join(s.dir, name))
		}
	}
	return files, nil
}
