package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/prompt"
	"github.com/ov-guard/ov/ov/internal/vault"
)

func vaultSetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "set NAME",
		Short:   "Store a secret from a hidden prompt or stdin",
		Example: "  ov vault set STRIPE_KEY\n  ov vault set DEPLOY_KEY < deploy.pem\n  gh auth token | ov vault set --global GITHUB_TOKEN",
		Args:    takes(1, noValueHint),
	}
	// A value that starts with a dash reads as a flag, which the usual error would repeat.
	cmd.SetFlagErrorFunc(func(*cobra.Command, error) error {
		return withHint(errors.New("the only flags are --global and --env"), noValueHint)
	})
	return layered(cmd, func(cmd *cobra.Command, args []string, store *vault.Store, layer vault.Layer) (err error) {
		secret := vault.Secret{Name: args[0]}
		if err := vault.CheckName(secret.Name); err != nil {
			return withHint(err, noValueHint)
		}
		if isTerminalFile(os.Stdin) {
			secret.Value, err = prompt.New(os.Stdin, cmd.ErrOrStderr()).Text("Value for " + secret.Name + " (hidden): ")
		} else {
			secret.Value, err = pipedSecret()
		}
		if err != nil {
			return err
		}
		if secret.Value == "" {
			return withHint(fmt.Errorf("no value was given for %s", secret.Name), "Run this in a terminal and type it at the prompt, or pipe it in.")
		}
		return storeSecret(cmd, store, layer, vault.Overwrite, secret)
	})
}

func vaultGenerateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "generate NAME",
		Short:   "Store a new random secret",
		Example: "  ov vault generate SESSION_SECRET\n  ov vault generate --length 64 --overwrite SIGNING_KEY",
		Args:    takes(1, "Give the secret's name, such as SESSION_SECRET."),
	}
	length := cmd.Flags().Int("length", vault.DefaultLength, "how many letters and digits")
	mode := overwriteFlag(cmd)
	return layered(cmd, func(cmd *cobra.Command, args []string, store *vault.Store, layer vault.Layer) error {
		value, err := vault.Generate(*length)
		if err != nil {
			return err
		}
		return storeSecret(cmd, store, layer, mode(), vault.Secret{Name: args[0], Value: value})
	})
}

func storeSecret(cmd *cobra.Command, store *vault.Store, layer vault.Layer, mode vault.Mode, secret vault.Secret) error {
	defer announceNewKey(cmd, store)()
	tally, err := store.Put(layer, mode, secret)
	if err != nil {
		return withOverwriteHint(err)
	}
	verb := "Stored"
	if tally.Replaced > 0 {
		verb = "Replaced"
	}
	say(cmd, "%s %s in %v.", verb, secret.Name, layer)
	return nil
}

// announceNewKey returns a function to defer, which says where the key went if it was made meanwhile.
func announceNewKey(cmd *cobra.Command, store *vault.Store) func() {
	before := store.KeyStorage()
	return func() {
		if before == "" && store.KeyStorage() != "" {
			warn(cmd, "made the vault's key, and keeps it in %s", keyPlace(store))
		}
	}
}

func vaultRemoveCommand() *cobra.Command {
	return layered(&cobra.Command{
		Use:        "rm NAME...",
		Short:      "Delete secrets",
		SuggestFor: []string{"remove", "delete", "unset"},
		Example:    "  ov vault rm STRIPE_KEY\n  ov vault rm --global GITHUB_TOKEN",
	}, func(cmd *cobra.Command, names []string, store *vault.Store, layer vault.Layer) error {
		if len(names) == 0 {
			return takes(1, "`ov vault list` shows the names.")(cmd, names)
		}
		if err := store.Remove(layer, names...); errors.Is(err, vault.ErrNotFound) {
			return withHint(err, "Nothing was deleted. `ov vault list` shows the names; "+
				"a global one needs --global, and an environment's needs --env.")
		} else if err != nil {
			return err
		}
		say(cmd, "Deleted %s from %v.", strings.Join(names, ", "), layer)
		return nil
	})
}
