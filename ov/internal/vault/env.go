package vault

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Env names an environment, such as "production" or "apps/web": a layer of values over those of a vault.
// The empty one is the vault's own values.
type Env string

// ErrNoEnv is an environment that holds nothing, which is most often a misspelling.
var ErrNoEnv = errors.New("there is no environment named")

// Check refuses what cannot name an environment.
func (e Env) Check() error {
	const longest = 64
	variable := strings.NewReplacer("-", "_", ".", "_", "/", "_").Replace(string(e))
	if len(e) > longest || strings.HasPrefix(string(e), "-") || CheckName("_"+variable) != nil {
		return fmt.Errorf("an environment's name is up to %d letters, digits and _ - . /, as in production", longest)
	}
	return nil
}

// Layer is one environment of one vault.
type Layer struct {
	Scope Scope
	Env   Env
}

func (l Layer) String() string {
	if l.Env == "" {
		return l.Scope.String()
	}
	return fmt.Sprintf("the environment %s of %v", l.Env, l.Scope)
}

// Envs returns the names of the environments, sorted.
func (list Secrets) Envs() []string {
	var names []string
	for _, s := range list {
		if s.Env != "" {
			names = append(names, string(s.Env))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// In returns what an environment sees: in each vault, its values and then the vault's own.
func (list Secrets) In(env Env) (Secrets, error) {
	if err := env.Check(); err != nil {
		return nil, err
	}
	if known := list.Envs(); env != "" && !slices.Contains(known, string(env)) {
		return nil, fmt.Errorf("%w %s; the vault has %s", ErrNoEnv, env, cmp.Or(strings.Join(known, ", "), "none"))
	}
	var seen Secrets
	for _, global := range [...]bool{false, true} {
		for _, layer := range slices.Compact([]Env{env, ""}) {
			for _, s := range list {
				if s.Env == layer && (s.Scope == Global) == global {
					seen = append(seen, s)
				}
			}
		}
	}
	return seen, nil
}

// Effective leaves out each secret that an earlier one of its name hides.
func (list Secrets) Effective() Secrets {
	seen := make(map[string]bool, len(list))
	return slices.DeleteFunc(slices.Clone(list), func(s Secret) bool {
		hidden := seen[s.Name]
		seen[s.Name] = true
		return hidden
	})
}
