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
	"strings"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/installer/internal/rewrite"
	"github.com/ov-guard/ov/shared/dirs"
)

// Changes gathers the changes of a plan, which fails if one of them does.
type Changes struct {
	all []installer.Change
	err error
}

// Add takes the results of a function that plans one change.
func (c *Changes) Add(change installer.Change, err error) { c.AddAll([]installer.Change{change}, err) }

// AddAll takes the results of a function that plans any number.
func (c *Changes) AddAll(changes []installer.Change, err error) {
	c.all, c.err = append(c.all, changes...), cmp.Or(c.err, err)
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
		return f.refusal(f.write(host.Home, func(now []byte) ([]byte, error) {
			if bytes.Equal(now, old) {
				return content, nil
			}
			again, _, err := edit(now)
			return again, err
		}))
	}
	return installer.Change{What: what, Path: f.Path, Changed: content != nil, Fragment: fragment, Apply: apply}, nil
}

func (f File) write(home dirs.Home, edit func(old []byte) ([]byte, error)) error {
	newMode := fs.FileMode(0o600)
	if f.Scope == installer.Project {
		newMode = 0o644
	}
	missing, unlock := missingOnTheWayTo(f.Path), func() {}
	if f.Locked {
		unlock = rewrite.LockByFolder(f.Path + ".lock")
	}
	var wasBlank, written bool
	err := rewrite.File(f.Path, newMode, func(old []byte) ([]byte, error) {
		content, err := edit(old)
		wasBlank, written = isBlank(old), content != nil
		return content, err
	})
	unlock() // The lock lies in a folder that may go now.
	if err == nil && written {
		noteWrite(home, f.Path, missing, wasBlank)
	}
	return err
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
		if content != nil && isBlank(content) && f.goesWhenBlank(host.Home) {
			content = []byte{}
		}
		return content, entries.AsFile(), nil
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
