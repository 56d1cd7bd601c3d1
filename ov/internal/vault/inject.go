package vault

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/dotenv"
	"github.com/ov-guard/ov/detectors/mask"
	"github.com/ov-guard/ov/runtime/redact"
)

// Inherited looks up a variable that a command would have without the vault, as os.LookupEnv does.
type Inherited func(name string) (value string, set bool)

// Injection is what one command gets from the vault.
type Injection struct {
	// Variables are NAME=VALUE.
	Variables []string
	Masks     []mask.Secret
}

// Inject prepares a command in an environment. Each request is NAME or NAME=ENVVAR; with none, it gets every value.
func (list Secrets) Inject(env Env, requests []string, inherited Inherited) (Injection, error) {
	seen, err := list.In(env)
	if err != nil {
		return Injection{}, err
	}
	seen, _, err = seen.Resolve(inherited)
	if err != nil {
		return Injection{}, err
	}
	chosen, err := seen.choose(requests)
	if err != nil {
		return Injection{}, err
	}
	// A command can come upon any value in a file or a server's reply, injected or not.
	in := Injection{Masks: slices.Concat(seen, list.Expanded()).masks()}
	for _, s := range chosen {
		if _, set := inherited(s.Name); !set || !s.yields() {
			in.Variables = append(in.Variables, s.Name+"="+s.Value)
		}
	}
	return in, nil
}

// yields reports whether a variable that is already set wins over the stored value, as it does with dotenv.
// It does not where the value builds on that variable, as PATH=./bin:${PATH} does.
func (s Secret) yields() bool { return s.Setting && !s.extends }

// choose returns the requested secrets, each under the name of its variable.
func (list Secrets) choose(requests []string) (Secrets, error) {
	if len(requests) == 0 {
		return list, nil
	}
	var chosen Secrets
	sources := map[string]string{}
	for _, request := range requests {
		name, variable, renamed := strings.Cut(request, "=")
		if !renamed {
			variable = name
		}
		s, err := list.Find(name)
		switch source, taken := sources[variable]; {
		case err != nil:
			return nil, err
		case !dotenv.IsName(variable):
			return nil, errors.New("what follows " + name + "= must be the name of the variable to set, not a value")
		case !taken:
			sources[variable], s.Name = name, variable
			chosen = append(chosen, s)
		case source != name:
			return nil, fmt.Errorf("%s and %s are given for the same variable", source, name)
		}
	}
	return chosen, nil
}

// Masks returns what to hide in a command's output.
func (list Secrets) Masks() []mask.Secret { return list.Expanded().masks() }

func (list Secrets) masks() []mask.Secret {
	var masks []mask.Secret
	seen := map[string]bool{}
	for _, s := range list {
		if !s.Setting && !seen[s.Value] {
			seen[s.Value] = true
			masks = append(masks, mask.Secret{Value: s.Value, Replacement: redact.Marker(s.Name)})
		}
	}
	return masks
}
