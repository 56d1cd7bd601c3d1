// Package dirs says where ov keeps its files and which project a directory belongs to.
//
// The folders are XDG's defaults. The XDG variables are not read: a repository's
// settings can set a hook's environment, and could then hide the user's policy.
package dirs

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// Home is a user's home directory.
type Home string

// UserHome returns the current user's home directory.
func UserHome() (Home, error) {
	home, err := os.UserHomeDir()
	if err != nil || !filepath.IsAbs(home) {
		return "", errors.New("HOME is not set to an absolute path; set it to your home directory")
	}
	return Home(filepath.Clean(home)), nil
}

// Absolute returns the clean path that path names from dir, with a leading ~ for the home directory.
func (h Home) Absolute(dir, path string) string {
	if h != "" && (path == "~" || strings.HasPrefix(path, "~/")) {
		return filepath.Join(string(h), path[1:])
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// ProjectPolicy is the name of a project's policy file.
const ProjectPolicy = ".ov.toml"

// Folders lists all that are ov's own. With no home there are none.
func (h Home) Folders() []string {
	if h == "" {
		return nil
	}
	return []string{h.Config(), h.Data(), h.State(), h.Cache()}
}

// Config holds what the user chooses: policy, team membership and review settings.
func (h Home) Config() string { return filepath.Join(string(h), ".config", "ov") }

// Data holds what cannot be made again: allowances and the vault.
func (h Home) Data() string { return filepath.Join(string(h), ".local", "share", "ov") }

// Vault holds the encrypted vaults and their key file.
func (h Home) Vault() string { return filepath.Join(h.Data(), "vault") }

// VaultName returns the name, in Vault, of the file of the project with the given key, or with none of the global one.
func VaultName(project string) string {
	if project == "" {
		return "global.age"
	}
	return "project-" + Digest(project, 16) + ".age"
}

// State holds the log and what ov remembers between calls.
func (h Home) State() string { return filepath.Join(string(h), ".local", "state", "ov") }

// Snapshots holds what "ov undo" brings back.
func (h Home) Snapshots() string { return filepath.Join(h.State(), "undo") }

// Cache holds what can be fetched or computed again.
func (h Home) Cache() string { return filepath.Join(string(h), ".cache", "ov") }
