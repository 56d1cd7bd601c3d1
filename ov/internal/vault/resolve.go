package vault

import (
	"fmt"
	"slices"

	"github.com/ov-guard/ov/detectors/dotenv"
)

// Resolve returns the effective secrets with their references expanded, and
// the names of those that refer to a variable which is set nowhere.
func (list Secrets) Resolve(inherited Inherited) (resolved Secrets, incomplete []string, err error) {
	resolved = list.Effective()
	r := resolver{byName: make(map[string]*Secret, len(resolved)), open: map[string]bool{}, inherited: inherited}
	for i := range resolved {
		r.byName[resolved[i].Name] = &resolved[i]
	}
	for i := range resolved {
		r.expand(&resolved[i])
	}
	return resolved, r.incomplete, r.err
}

// NoneInherited is the Inherited of an empty environment.
func NoneInherited(string) (string, bool) { return "", false }

// Expanded returns the list with each value that has references replaced by what it comes to in each environment.
func (list Secrets) Expanded() Secrets {
	expands := func(s Secret) bool { return s.Expands }
	all := slices.DeleteFunc(slices.Clone(list), expands)
	if len(all) == len(list) {
		return all
	}
	for _, env := range append([]string{""}, list.Envs()...) {
		seen, _ := list.In(Env(env)) // The name is the list's own.
		seen = seen.Effective()
		resolved, _, err := seen.Resolve(NoneInherited)
		for i, s := range resolved {
			if err == nil && seen[i].Expands {
				all = append(all, s)
			}
		}
	}
	return all
}

// maxDepth bounds a chain of references.
const maxDepth = 64

type resolver struct {
	byName    map[string]*Secret
	inherited Inherited
	// open holds the names whose expansion has begun and not ended.
	open       map[string]bool
	incomplete []string
	err        error
}

func (r *resolver) expand(s *Secret) {
	if !s.Expands || r.err != nil {
		return
	}
	if len(r.open) == maxDepth {
		r.err = fmt.Errorf("%s ends a chain of over %d references; store one as a plain value", s.Name, maxDepth)
		return
	}
	r.open[s.Name] = true
	value, complete := dotenv.Expand(s.Value, MaxValueSize, r.lookup)
	delete(r.open, s.Name)
	s.Value, s.Expands = value, false
	if !complete {
		r.incomplete = append(r.incomplete, s.Name)
	}
	if len(value) > MaxValueSize {
		r.err = fmt.Errorf("%s expands to over %d KiB, more than a variable holds; shorten it",
			s.Name, MaxValueSize>>10)
	}
}

// lookup returns the value that a command would see. A value that refers to itself means the inherited one.
func (r *resolver) lookup(name string) (string, bool) {
	before, set := r.inherited(name)
	s := r.byName[name]
	if s == nil {
		return before, set
	}
	if r.open[name] {
		s.extends = true
		return before, set
	}
	r.expand(s)
	if set && s.yields() {
		return before, true
	}
	return s.Value, true
}
