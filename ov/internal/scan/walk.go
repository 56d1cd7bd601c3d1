package scan

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/shared/dirs"
)

// AddPath scans a file, or the files under a directory that Git does not ignore.
// A path that is named is scanned even if it is ignored or a symbolic link.
func (s *Scanner) AddPath(path string, options Options) {
	path = filepath.Clean(path)
	if s.excluded.Match(path) {
		return
	}
	info, err := os.Stat(path)
	if err != nil {
		s.note(&s.report.Errors, path, err)
		return
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		s.note(&s.report.Errors, path, err)
		return
	}
	if !info.IsDir() {
		s.addFile(path, absolute, options)
		return
	}
	var rules ignored
	if !dirs.IsRepository(absolute) && inWorkTree(absolute) {
		rules = s.loadIgnored(path, true)
	}
	s.walk(path, absolute, rules, options)
}

// walk adds the files under dir. Until a directory with ignore rules is reached, rules is nil.
func (s *Scanner) walk(dir, absolute string, rules ignored, options Options) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		s.note(&s.report.Errors, dir, err)
	}
	holds := func(name string) bool {
		byName := func(e os.DirEntry, name string) int { return strings.Compare(e.Name(), name) }
		_, found := slices.BinarySearchFunc(entries, name, byName)
		return found
	}
	if isRepository := holds(".git"); isRepository || rules == nil && holds(".gitignore") {
		rules = s.loadIgnored(dir, isRepository)
	}
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case entry.Name() == ".git" || rules[path] || s.excluded.Match(path):
		case entry.IsDir():
			s.walk(path, filepath.Join(absolute, entry.Name()), rules, options)
		case entry.Type().IsRegular() && !isPlaceholder(entry):
			s.addFile(path, filepath.Join(absolute, entry.Name()), options)
		}
	}
}

// isPlaceholder reports whether a device is mounted over a file, as an agent's sandbox does to those that it protects.
// The folder's listing still calls it a regular file.
func isPlaceholder(entry os.DirEntry) bool {
	info, err := entry.Info()
	return err == nil && info.Mode()&os.ModeDevice != 0
}

func (s *Scanner) addFile(path, absolute string, options Options) {
	if !s.seen[absolute] {
		s.seen[absolute] = true
		open := func() (io.ReadCloser, error) { return os.Open(path) }
		s.sources <- source{name: path, Options: options, open: open}
	}
}

// loadIgnored returns what is ignored under dir. If Git cannot say, that is nothing.
func (s *Scanner) loadIgnored(dir string, inRepository bool) ignored {
	if s.lacksGit {
		return ignored{}
	}
	rules, err := askIgnored(dir, inRepository)
	if err != nil {
		s.lacksGit = errors.Is(err, exec.ErrNotFound)
		err = fmt.Errorf("ignored files were scanned too, since Git could not list them: %w", err)
		s.note(&s.report.Warnings, dir, err)
		return ignored{}
	}
	return rules
}

// inWorkTree reports whether the absolute path dir, or a directory above it, holds a Git repository.
func inWorkTree(dir string) bool {
	return dirs.IsRepository(dir) || dir != filepath.Dir(dir) && inWorkTree(filepath.Dir(dir))
}
