package dirs

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// ProjectRoot returns the root of the Git work tree around the absolute path
// dir, or dir itself outside one. It stops below the home directory, so a
// repository of dotfiles does not make every folder one project.
func (h Home) ProjectRoot(dir string) string {
	dir = filepath.Clean(dir)
	for at := dir; at != string(h) && at != filepath.Dir(at); at = filepath.Dir(at) {
		if IsRepository(at) {
			return at
		}
	}
	return dir
}

// IsRepository reports whether dir is the root of a Git work tree. In a folder
// such as /tmp a .git may be anyone's, and a sandbox leaves an empty one there.
func IsRepository(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil && !IsCommunal(dir)
}

// IsCommunal reports whether a folder is one like /tmp, where a file may be anyone's.
func IsCommunal(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && info.Mode()&fs.ModeSticky != 0
}

// ProjectKey returns the name under which a project's secrets and allowances are
// stored: the real path of its root, which for a linked Git worktree is the main one's.
func ProjectKey(root string) string {
	if main := MainWorktree(root); main != "" {
		root = main
	}
	if resolved, err := filepath.EvalSymlinks(root); err == nil {
		return resolved
	}
	return root
}

// MainWorktree follows a linked worktree's .git file, and returns "" for any other root.
func MainWorktree(root string) string {
	gitDir := readPointer(root, ".git", "gitdir: ")
	if gitDir == "" {
		return ""
	}
	// A submodule has a .git file too, but no commondir: it is a project of its own.
	common := readPointer(gitDir, "commondir", "")
	if filepath.Base(common) == ".git" {
		return filepath.Dir(common)
	}
	return common
}

// readPointer returns the path that one of Git's one-line files in dir points to, or "".
func readPointer(dir, name, prefix string) string {
	line, err := os.ReadFile(filepath.Join(dir, name))
	target, ok := strings.CutPrefix(strings.TrimSpace(string(line)), prefix)
	if err != nil || !ok {
		return ""
	}
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(dir, target)
}
