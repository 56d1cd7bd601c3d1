package vault

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ov-guard/ov/detectors/dotenv"
	"github.com/ov-guard/ov/detectors/mask"
	"github.com/ov-guard/ov/runtime/redact"
)

// Variables returns NAME=VALUE for each request, which is NAME or NAME=ENVVAR.
// With no requests it returns every secret.
func (list Secrets) Variables(requests []string) ([]string, error) {
	var variables []string
	sources := map[string]string{}
	add := func(variable string, s Secret) {
		if _, taken := sources[variable]; !taken {
			sources[variable] = s.Name
			variables = append(variables, variable+"="+s.Value)
		}
	}
	if len(requests) == 0 {
		for _, s := range list {
			add(s.Name, s)
		}
	}
	for _, request := range requests {
		name, variable, renamed := strings.Cut(request, "=")
		if !renamed {
			variable = name
		}
		s, err := list.Find(name)
		if err != nil {
			return nil, err
		}
		if !dotenv.IsName(variable) {
			return nil, errors.New("what follows " + name + "= must be the name of the variable to set, not a value")
		}
		if add(variable, s); sources[variable] != name {
			return nil, fmt.Errorf("%s and %s are given for the same variable", sources[variable], name)
		}
	}
	return variables, nil
}

// Masks returns what to hide in a command's output. That is every secret, injected
// or not, since a command can come upon a value in a file or a server's reply.
func (list Secrets) Masks() []mask.Secret {
	var masks []mask.Secret
	for _, s := range list {
		if !s.Setting {
			masks = append(masks, mask.Secret{Value: s.Value, Replacement: redact.Marker(s.Name)})
		}
	}
	return masks
}
