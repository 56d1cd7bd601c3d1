package hooks

import (
	"path/filepath"
	"slices"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/installer/internal/settings"
)

// What is the name of the hooks in a message.
const What = "ov's hooks"

// Edit says which of ov's hooks in a file are to be replaced, and by what.
type Edit struct {
	File settings.File
	// Prepare, if set, refuses a document that the agent would not load.
	Prepare func(*jsonedit.Document) error
	// Only, if set, narrows the edit to some of the hooks.
	Only func(Hook) bool
	// Wanted, if set, returns the entries in place of those that the request's options call for.
	Wanted func(program string, old []Hook) []Entry
}

// Plan works out the change that installs or removes ov's hooks in a file.
func (t Table) Plan(host installer.Host, request installer.Request, edit Edit) (installer.Change, error) {
	program, warnings, err := host.Program(request)
	if err != nil {
		return installer.Change{}, err
	}
	var (
		wrapped    bool
		unreadable error
	)
	change, err := edit.File.PlanJSON(host, What, func(doc *jsonedit.Document) (*jsonedit.Value, error) {
		if err := t.CheckShape(doc); err != nil {
			return nil, err
		}
		var old []Hook
		old, wrapped = t.Find(doc.Root)
		stays := func(hook Hook) bool { return edit.Only != nil && !edit.Only(hook) }
		replaced := slices.DeleteFunc(slices.Clone(old), stays)
		if request.Remove {
			t.Replace(doc.Root, replaced, nil)
			if t.Versioned && len(replaced) > 0 && doc.Root.Len() == 1 {
				doc.Root.Prune(doc.Root.Get("version"))
			}
			return t.Settings(entriesOf(replaced)), nil
		}
		unreadable = edit.File.Wrap(t.checkBOM(doc))
		if edit.Prepare != nil {
			if err := edit.Prepare(doc); err != nil {
				return nil, err
			}
		}
		if t.Versioned && doc.Root.Get("version") == nil {
			doc.Root.Set("version", jsonedit.From(1))
		}
		entries := t.Entries(program, request.Options)
		if edit.Wanted != nil {
			entries = edit.Wanted(program, old)
		}
		t.Replace(doc.Root, replaced, entries)
		return t.Settings(entries), nil
	})
	if request.Scope == installer.Project && filepath.Dir(change.Path) == t.Agent.Folder(host.Place) {
		warnings = append(warnings,
			"in this directory the project's settings are also your user settings, which apply everywhere")
	}
	if unreadable != nil {
		warnings = append(warnings, unreadable.Error())
	}
	if wrapped {
		warnings = append(warnings,
			"a longer command of your own in "+change.Path+" also calls ov's hook, and was left as it is")
	}
	change.Warnings = warnings
	return change, err
}

func entriesOf(hooks []Hook) []Entry {
	entries := make([]Entry, len(hooks))
	for i, hook := range hooks {
		entries[i] = hook.Entry
	}
	return entries
}
