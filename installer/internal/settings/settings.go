// Package settings reads an agent's files, and plans changes to them.
package settings

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/installer/internal/rewrite"
)

// File is one of an agent's files. Its scope says whose file it is: the user's, or one inside a project.
type File struct {
	installer.Source
	// Locked is set if the agent rewrites the file while it runs, under a lock beside it.
	Locked bool
	// Disposable is set if the file is to be removed once an edit leaves nothing in it.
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

// Changes gathers the changes of a plan, which fails if one of them does.
type Changes struct {
	all []installer.Change
	err error
}

// Add takes the results of a function that plans one change.
func (c *Changes) Add(change installer.Change, err error) {
	c.all, c.err = append(c.all, change), cmp.Or(c.err, err)
}

// Last returns the change that was added last.
func (c *Changes) Last() *installer.Change { return &c.all[len(c.all)-1] }

// Result returns all the changes, or the first error.
func (c *Changes) Result() ([]installer.Change, error) {
	if c.err != nil {
		return nil, c.err
	}
	return c.all, nil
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

// An Edit returns a file's new content (nil leaves it alone, and empty removes it) and ov's entries in
// the file's syntax. It is run once to plan, and again if the file changes before the plan is applied.
type Edit func(old []byte) (content, fragment []byte, err error)

// Plan works out an edit of ov's part of the file, which a message calls what.
func (f File) Plan(host installer.Host, what string, edit Edit) (installer.Change, error) {
	if err := f.refuseLinks(host); err != nil {
		return installer.Change{}, err
	}
	old, err := rewrite.Read(f.Path)
	if err != nil {
		return installer.Change{}, f.refusal(err)
	}
	content, fragment, err := edit(old)
	if err != nil {
		return installer.Change{}, f.refusal(err)
	}
	apply := func() error {
		return f.refusal(f.write(func(now []byte) ([]byte, error) {
			if bytes.Equal(now, old) {
				return content, nil
			}
			again, _, err := edit(now)
			return again, err
		}))
	}
	return installer.Change{What: what, Path: f.Path, Changed: content != nil, Fragment: fragment, Apply: apply}, nil
}

func (f File) write(edit func(old []byte) ([]byte, error)) error {
	newMode := fs.FileMode(0o600)
	if f.Scope == installer.Project {
		newMode = 0o644
	}
	if f.Locked {
		defer rewrite.LockByFolder(f.Path + ".lock")()
	}
	return rewrite.File(f.Path, newMode, edit)
}

// PlanJSON is Plan for an edit that changes a document, and returns ov's entries in the document's shape.
func (f File) PlanJSON(
	host installer.Host, what string, edit func(*jsonedit.Document) (*jsonedit.Value, error),
) (installer.Change, error) {
	return f.Plan(host, what, func(old []byte) (content, fragment []byte, err error) {
		doc, err := f.Syntax.Parse(old)
		if err != nil {
			return nil, nil, err
		}
		if err := doc.CheckUniqueKeys(); err != nil {
			return nil, nil, err
		}
		before := sha256.Sum256(doc.Root.Compact()) // The file may be too large to hold many times over.
		entries, err := edit(doc)
		if err != nil {
			return nil, nil, err
		}
		if before != sha256.Sum256(doc.Root.Compact()) {
			content = doc.Bytes()
		}
		if f.Disposable && string(bytes.TrimSpace(content)) == "{}" && !rewrite.IsLink(f.Path) {
			content = []byte{}
		}
		return content, (&jsonedit.Document{Root: entries}).Bytes(), nil
	})
}

// PlanWhole is Plan for a file that is ov's alone. With no content it removes the file.
// Every version of the file holds mark; one that does not is someone else's, and is left alone.
func (f File) PlanWhole(host installer.Host, what, mark string, content []byte) (installer.Change, error) {
	return f.Plan(host, what, func(old []byte) (_, fragment []byte, err error) {
		ours := bytes.Contains(old, []byte(mark))
		switch {
		case content == nil && ours:
			return []byte{}, old, nil
		case content == nil || bytes.Equal(old, content):
			return nil, content, nil
		case len(old) > 0 && !ours:
			return nil, nil, errors.New("ov did not write this file; rename or remove it")
		}
		return content, content, nil
	})
}

func (f File) refusal(cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("%w\n%s", f.Wrap(cause), "The file was not changed. Mend that, then run this again.")
}

// refuseLinks keeps a cloned repository from steering a write to a file outside it.
func (f File) refuseLinks(host installer.Host) error {
	if f.Scope == installer.User {
		return nil
	}
	top := host.Dir
	if !strings.HasPrefix(f.Path, top+string(filepath.Separator)) {
		top = host.Project
	}
	for path := f.Path; len(path) > len(top); path = filepath.Dir(path) {
		if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return fmt.Errorf("%s is a symlink, and ov follows none inside a project\n%s",
				path, "Replace it with the real thing, or use --scope user.")
		}
	}
	return nil
}
