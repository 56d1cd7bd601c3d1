package server

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/ov-guard/ov/detectors/dotenv"
	"github.com/ov-guard/ov/ov/internal/lift"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/ov/internal/vault"
	"github.com/ov-guard/ov/shared/event"
)

// inEnv and inLayer are the arguments that say where a secret is.
type inEnv struct {
	Env vault.Env `json:"env,omitempty" jsonschema:"An environment, such as production, over the project's values."`
}

type inLayer struct {
	inEnv
	Global bool `json:"global,omitempty" jsonschema:"Use the vault that every project sees, not this project's."`
}

type storeArguments struct {
	Name       string `json:"name" jsonschema:"The name of the secret and of its variable, such as STRIPE_KEY."`
	Value      string `json:"value,omitempty" jsonschema:"The value, if you already have it."`
	Generate   bool   `json:"generate,omitempty" jsonschema:"Store a new random value of letters and digits."`
	Length     int    `json:"length,omitempty" jsonschema:"With generate: how many characters. The default is 43."`
	DotenvFile string `json:"dotenv_file,omitempty" jsonschema:"Copy the value from this dotenv file, such as .env."`
	DotenvKey  string `json:"dotenv_key,omitempty" jsonschema:"With dotenv_file: the variable. The default is name."`
	File       string `json:"file,omitempty" jsonschema:"Copy the value from any file, by line or marker."`
	Line       int    `json:"line,omitempty" jsonschema:"With file: take the whole string or URL on this line."`
	Marker     string `json:"marker,omitempty" jsonschema:"With file: take just what this redaction marker hides."`
	inLayer
}

type deleteArguments struct {
	Name string `json:"name" jsonschema:"The name of the secret."`
	inLayer
}

type existsArguments struct {
	Name string `json:"name" jsonschema:"The name of the secret."`
	inEnv
}

// changed is the result of a write.
type changed struct {
	Name   string    `json:"name"`
	Scope  string    `json:"scope"`
	Env    vault.Env `json:"env,omitempty"`
	Result string    `json:"result"`
	Note   string    `json:"note,omitempty"`
}

type listed struct {
	Secrets []vault.Listing `json:"secrets"`
}

type existence struct {
	Exists bool      `json:"exists"`
	Scope  string    `json:"scope,omitempty"`
	Env    vault.Env `json:"env,omitempty"`
}

func (t *tools) layer(in inLayer) vault.Layer {
	if in.Global {
		return vault.Layer{Scope: vault.Global, Env: in.Env}
	}
	return vault.Layer{Scope: t.project, Env: in.Env}
}

func (t *tools) create(_ context.Context, in storeArguments) (changed, error) {
	return t.put(in, vault.Add, "stored")
}

func (t *tools) update(_ context.Context, in storeArguments) (changed, error) {
	return t.put(in, vault.Replace, "updated")
}

// put never marks a value as a setting, whatever file it came from, so it is always masked.
func (t *tools) put(in storeArguments, mode vault.Mode, result string) (changed, error) {
	if err := vault.CheckName(in.Name); err != nil {
		return changed{}, err
	}
	layer := t.layer(in.inLayer)
	value, note, err := t.valueOf(in)
	if err == nil {
		_, err = t.store.Put(layer, mode, vault.Secret{Name: in.Name, Value: value})
	}
	return changed{in.Name, layer.Scope.Kind(), layer.Env, result, note}, withNextStep(err)
}

func (t *tools) valueOf(in storeArguments) (value, note string, err error) {
	sources := []bool{in.Value != "", in.Generate, in.DotenvFile != "", in.File != ""}
	switch given := slices.DeleteFunc(sources, func(given bool) bool { return !given }); {
	case len(given) != 1:
		err = errors.New("give exactly one of value, generate, dotenv_file and file")
	case in.Generate:
		value, err = vault.Generate(cmp.Or(in.Length, vault.DefaultLength))
	case in.DotenvFile != "":
		value, note, err = fromDotenv(t.home.Absolute(t.dir, in.DotenvFile), cmp.Or(in.DotenvKey, in.Name))
		if err != nil {
			err = fmt.Errorf("cannot take the value from dotenv_file: %w", err)
		}
	case in.File != "":
		at := event.Place{Home: t.home, Dir: t.dir, Environ: os.Environ()}.In("")
		value, err = lift.Value(at, lift.Request{File: in.File, Line: in.Line, Marker: in.Marker})
	default:
		value = in.Value
	}
	return value, note, err
}

// fromDotenv returns a variable as the file's readers see it, and what is in doubt about that. It says
// nothing of the file but a line number. Even its names could be pieces of a value, if it is not a dotenv file.
func fromDotenv(path, key string) (value, doubt string, err error) {
	text, err := statefile.Read(path, dotenv.MaxSize)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return "", "", failed.Err
	} else if err != nil {
		return "", "", err
	}
	entries, err := dotenv.Parse(bytes.NewReader(text))
	if err != nil {
		return "", "", err
	}
	i := slices.IndexFunc(entries, func(e dotenv.Entry) bool { return e.Name == key })
	if i < 0 {
		return "", "", errors.New("it does not set that variable; name the right one in dotenv_key")
	}
	var all vault.Secrets
	for _, e := range entries {
		all = append(all, vault.Secret{Name: e.Name, Value: e.Value, Expands: e.Expands})
	}
	all, incomplete, err := all.Resolve(vault.NoneInherited)
	if doubt = entries[i].Doubt; slices.Contains(incomplete, key) {
		doubt = "a ${...} in the value names a variable that the file does not set, and is kept as written"
	}
	return all[i].Value, doubt, err
}

func (t *tools) delete(_ context.Context, in deleteArguments) (changed, error) {
	layer := t.layer(in.inLayer)
	result := changed{Name: in.Name, Scope: layer.Scope.Kind(), Env: layer.Env, Result: "deleted"}
	return result, withNextStep(cmp.Or(layer.Env.Check(), t.store.Remove(layer, in.Name)))
}

func (t *tools) list(_ context.Context, in inEnv) (listed, error) {
	secrets, err := t.store.Visible(t.project)
	if err == nil && in.Env != "" {
		secrets, err = secrets.In(in.Env)
		secrets = secrets.Effective()
	}
	return listed{secrets.Listings()}, err
}

func (t *tools) exists(_ context.Context, in existsArguments) (existence, error) {
	secrets, err := t.store.Seen(vault.Layer{Scope: t.project, Env: in.Env})
	if err != nil {
		return existence{}, err
	}
	found, err := secrets.Find(in.Name)
	if errors.Is(err, vault.ErrNotFound) {
		return existence{}, nil
	}
	return existence{true, found.Scope.Kind(), found.Env}, err
}

func (t *tools) status(context.Context, struct{}) (vault.View, error) {
	return t.store.ViewFrom(t.project)
}

func withNextStep(err error) error {
	switch {
	case errors.Is(err, vault.ErrExists):
		return fmt.Errorf("%w\nUse it as it is, choose another name, or replace it with vault_update_secret", err)
	case errors.Is(err, vault.ErrNotFound):
		return fmt.Errorf("%w\nvault_list_secrets shows the names and their scopes, "+
			"and vault_create_secret adds one", err)
	}
	return err
}
