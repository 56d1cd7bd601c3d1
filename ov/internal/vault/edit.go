package vault

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"filippo.io/age"

	"github.com/ov-guard/ov/ov/internal/statefile"
)

// Mode says what a write does about a name that is, or is not, already stored.
type Mode uint8

// The modes of a write.
const (
	// Add fails with ErrExists rather than change a stored value.
	Add Mode = iota
	// Overwrite adds or replaces.
	Overwrite
	// Replace fails with ErrNotFound rather than add.
	Replace
)

// Tally counts what a write did.
type Tally struct {
	Added, Replaced, Unchanged int
}

// Put stores all of the secrets in a layer, or none.
func (s *Store) Put(layer Layer, mode Mode, secrets ...Secret) (Tally, error) {
	secrets = slices.Clone(secrets)
	for i := range secrets {
		secrets[i].Env, secrets[i].Updated = layer.Env, time.Now().UTC().Truncate(time.Second)
	}
	return s.putAll(mode, contents{Project: layer.Scope, Secrets: secrets})
}

func (s *Store) putAll(mode Mode, vaults ...contents) (tally Tally, err error) {
	scopes := make([]Scope, len(vaults))
	for i, v := range vaults {
		scopes[i] = v.Project
		for _, incoming := range v.Secrets {
			if err := incoming.check(); err != nil {
				return tally, err
			}
		}
	}
	err = s.edit(scopes, func(stored []contents) error {
		for i, v := range vaults {
			if err := stored[i].merge(v.Secrets, mode, &tally); err != nil {
				return err
			}
		}
		return nil
	})
	return tally, err
}

// Remove deletes all of the named secrets from a layer, or none.
func (s *Store) Remove(layer Layer, names ...string) error {
	elsewhere := func(s Secret) bool { return s.Env != layer.Env }
	return s.edit([]Scope{layer.Scope}, func(stored []contents) error {
		v := &stored[0]
		own := slices.DeleteFunc(slices.Clone(v.Secrets), elsewhere)
		for _, name := range names {
			if _, err := own.Find(name); errors.Is(err, ErrNotFound) {
				return fmt.Errorf("%w in %v", err, layer)
			} else if err != nil {
				return err
			}
		}
		v.Secrets = slices.DeleteFunc(v.Secrets, func(s Secret) bool {
			return !elsewhere(s) && slices.Contains(names, s.Name)
		})
		return nil
	})
}

func (v *contents) merge(incoming Secrets, mode Mode, tally *Tally) error {
	type key struct {
		env  Env
		name string
	}
	index := make(map[key]int, len(v.Secrets))
	for i, stored := range v.Secrets {
		index[key{stored.Env, stored.Name}] = i
	}
	conflicts := map[Env][]string{}
	for _, next := range incoming {
		switch i, stored := index[key{next.Env, next.Name}]; {
		case !stored && mode == Replace:
			return fmt.Errorf("%w %s in %v", ErrNotFound, next.Name, Layer{v.Project, next.Env})
		case !stored:
			index[key{next.Env, next.Name}] = len(v.Secrets)
			v.Secrets = append(v.Secrets, next)
			tally.Added++
		case v.Secrets[i].Value == next.Value:
			// What was once stored as a secret stays masked.
			v.Secrets[i].Setting = v.Secrets[i].Setting && next.Setting
			v.Secrets[i].Expands = next.Expands
			tally.Unchanged++
		case mode == Add:
			conflicts[next.Env] = append(conflicts[next.Env], next.Name)
		default:
			next.Setting = next.Setting && (v.Secrets[i].Setting || next.Value == "")
			v.Secrets[i] = next
			tally.Replaced++
		}
	}
	slices.SortFunc(v.Secrets, func(a, b Secret) int {
		return cmp.Or(cmp.Compare(a.Env, b.Env), cmp.Compare(a.Name, b.Name))
	})
	var errs []error
	for _, env := range slices.Sorted(maps.Keys(conflicts)) {
		names := strings.Join(conflicts[env], ", ")
		errs = append(errs, fmt.Errorf("%v %w %s", Layer{v.Project, env}, ErrExists, names))
	}
	return errors.Join(errs...)
}

// edit reads the scopes under the lock, lets apply change them and writes them back in order.
func (s *Store) edit(scopes []Scope, apply func([]contents) error) error {
	// The keychain may be slow, so it is asked before others are made to wait.
	key, err := s.loadKey()
	if err != nil && !errors.Is(err, errNoKeyYet) {
		return err
	}
	unlock, err := statefile.Lock(filepath.Join(s.dir, "lock"))
	if err != nil {
		return writeError(err)
	}
	defer unlock()
	if key == nil {
		if key, err = s.loadKey(); err != nil && !errors.Is(err, errNoKeyYet) {
			return err
		}
	}

	// With no key there are no files, so these are all empty.
	vaults := make([]contents, len(scopes))
	for i, scope := range scopes {
		if vaults[i], err = readVault(s.File(scope), key); err != nil {
			return err
		}
		vaults[i].Project = scope
	}
	if err := apply(vaults); err != nil {
		return err
	}
	if key == nil {
		if key, err = s.createKey(); err != nil {
			return err
		}
	}
	err = s.write(vaults, key.Recipient())
	for _, scope := range scopes {
		index(s.File(scope), key)
	}
	return err
}

// write replaces the vaults' files. A vault with no secrets has none.
func (s *Store) write(vaults []contents, to age.Recipient) (err error) {
	changes := make([]change, len(vaults))
	for i, v := range vaults {
		changes[i].file = s.File(v.Project)
		if len(v.Secrets) == 0 {
			continue
		}
		v.Version = v.leastVersion()
		if changes[i].content, err = seal(v, to); err != nil {
			return err
		}
	}
	return s.commit(changes...)
}
