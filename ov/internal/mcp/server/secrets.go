package server

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/ov-guard/ov/detectors/dotenv"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/ov/internal/vault"
)

type storeArguments struct {
	Name       string `json:"name" jsonschema:"The name of the secret and of its environment variable, such as STRIPE_KEY."`
	Value      string `json:"value,omitempty" jsonschema:"The value, if you already have it."`
	Generate   bool   `json:"generate,omitempty" jsonschema:"Store a new random value of letters and digits."`
	Length     int    `json:"length,omitempty" jsonschema:"With generate: how many characters. The default is 43, which is 256 bits."`
	DotenvFile string `json:"dotenv_file,omitempty" jsonschema:"Take the value from this dotenv file, such as .env. The file is not changed."`
	DotenvKey  string `json:"dotenv_key,omitempty" jsonschema:"With dotenv_file: the variable to take. The default is name."`
	Global     bool   `json:"global,omitempty" jsonschema:"Use the vault that every project sees, not this project's."`
}

type deleteArguments struct {
	Name   string `json:"name" jsonschema:"The name of the secret."`
	Global bool   `json:"global,omitempty" jsonschema:"Use the vault that every project sees, not this project's."`
}

type existsArguments struct {
	Name string `json:"name" jsonschema:"The name of the secret."`
}

// changed is the result of a write.
type changed struct {
	Name   string `json:"name"`
	Scope  string `json:"scope"`
	Result string `json:"result"`
}

type listed struct {
	Secrets []vault.Listing `json:"secrets"`
}

type existence struct {
	Exists bool   `json:"exists"`
	Scope  string `json:"scope,omitempty"`
}

func (t *tools) scope(global bool) vault.Scope {
	if global {
		return vault.Global
	}
	return t.project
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
	value, err := t.valueOf(in)
	if err == nil {
		_, err = t.store.Put(t.scope(in.Global), mode, vault.Secret{Name: in.Name, Value: value})
	}
	return changed{in.Name, t.scope(in.Global).Kind(), result}, withNextStep(err)
}

func (t *tools) valueOf(in storeArguments) (string, error) {
	switch fromFile := in.DotenvFile != ""; {
	case in.Value != "" && !in.Generate && !fromFile:
		return in.Value, nil
	case in.Generate && in.Value == "" && !fromFile:
		return vault.Generate(cmp.Or(in.Length, vault.DefaultLength))
	case fromFile && in.Value == "" && !in.Generate:
		value, err := fromDotenv(t.home.Absolute(t.dir, in.DotenvFile), cmp.Or(in.DotenvKey, in.Name))
		if err != nil {
			err = fmt.Errorf("cannot take the value from dotenv_file: %w", err)
		}
		return value, err
	}
	return "", errors.New("give exactly one of value, generate and dotenv_file")
}

// fromDotenv says nothing of the file but a line number. Even its names could be
// pieces of a value, if it is not a dotenv file.
func fromDotenv(path, key string) (string, error) {
	text, err := statefile.Read(path, dotenv.MaxSize)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return "", failed.Err
	} else if err != nil {
		return "", err
	}
	entries, err := dotenv.Parse(bytes.NewReader(text))
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(entries, func(e dotenv.Entry) bool { return e.Name == key })
	if i < 0 {
		return "", errors.New("it does not set that variable; name the right one in dotenv_key")
	}
	return entries[i].Value, nil
}

func (t *tools) delete(_ context.Context, in deleteArguments) (changed, error) {
	scope := t.scope(in.Global)
	return changed{in.Name, scope.Kind(), "deleted"}, withNextStep(t.store.Remove(scope, in.Name))
}

func (t *tools) list(context.Context, struct{}) (listed, error) {
	secrets, err := t.store.Visible(t.project)
	return listed{secrets.Listings()}, err
}

func (t *tools) exists(_ context.Context, in existsArguments) (existence, error) {
	secrets, err := t.store.Visible(t.project)
	if err != nil {
		return existence{}, err
	}
	found, err := secrets.Find(in.Name)
	if errors.Is(err, vault.ErrNotFound) {
		return existence{}, nil
	}
	return existence{true, found.Scope.Kind()}, err
}

func (t *tools) status(context.Context, struct{}) (vault.View, error) {
	return t.store.ViewFrom(t.project)
}

func withNextStep(err error) error {
	switch {
	case errors.Is(err, vault.ErrExists):
		return fmt.Errorf("%w\nUse it as it is, choose another name, or replace it with vault_update_secret", err)
	case errors.Is(err, vault.ErrNotFound):
		return fmt.Errorf("%w\nvault_list_secrets shows the names and their scopes, and vault_create_secret adds one", err)
	}
	return err
}
