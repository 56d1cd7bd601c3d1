// Package settings reads an agent's files, and plans changes to them.
package settings

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/installer/internal/rewrite"
)

// File is one of an agent's files. Its scope says whose file it is: the user's, or one inside a project.
type File struct {
	installer.Source
	// Locked is set if the agent rewrites the file while it runs, under a lock beside it.
	Locked bool
	// Disposable is set if the file is removed once an edit leaves nothing in it, even if ov may not have made it.
	Disposable bool
	Syntax     jsonedit.Syntax
}

// At returns the file of a scope whose path is made of the elements.
func At(scope installer.Scope, elements ...string) File {
	return File{Source: installer.Source{Scope: scope, Path: filepath.Join(elements...)}}
}

// AllIn lists the JSON files in the folder whose path is made of the elements.
func AllIn(scope installer.Scope, elements ...string) []File {
	var files []File
	dir := filepath.Join(elements...)
	entries, _ := os.ReadDir(dir) // The agent loads nothing from a folder that cannot be read.
	for _, entry := range entries {
		if name := entry.Name(); filepath.Ext(name) == ".json" && name[0] != '.' {
			files = append(files, At(scope, dir, name))
		}
	}
	return files
}

// UpTo lists a directory and those above it as far as top, the farthest first.
func UpTo(top, dir string) []string {
	if dir == top || dir == filepath.Dir(dir) {
		return []string{dir}
	}
	return append(UpTo(top, filepath.Dir(dir)), dir)
}

// Distinct returns the files without those that an earlier one is another name of.
func Distinct(files []File) []File {
	var distinct []File
	for _, file := range files {
		same := func(other File) bool { return other.Path == file.Path || rewrite.SameFile(other.Path, file.Path) }
		if !slices.ContainsFunc(distinct, same) {
			distinct = append(distinct, file)
		}
	}
	return distinct
}

// Load reads a JSON file, or only the given paths of keys in it. One that does not exist is an empty object.
func (f File) Load(only ...[]string) (*jsonedit.Document, error) {
	content, err := rewrite.Read(f.Path)
	if err != nil {
		return nil, f.Wrap(err)
	}
	doc, err := f.Syntax.Parse(content, only...)
	return doc, f.Wrap(err)
}

// Wrap names the file in an error, if there is one, and does so once.
func (f File) Wrap(err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*os.PathError](err); ok && filepath.Dir(pathErr.Path) == filepath.Dir(f.Path) {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", f.Path, err)
}
