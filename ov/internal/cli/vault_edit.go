package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/lift"
	"github.com/ov-guard/ov/ov/internal/prompt"
	"github.com/ov-guard/ov/ov/internal/vault"
)

func vaultSetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "set NAME",
		Short: "Store a secret from a hidden prompt, stdin or a file's line",
		Example: `  ov vault set STRIPE_KEY
  ov vault set DEPLOY_KEY < deploy.pem
  gh auth token | ov vault set --global GITHUB_TOKEN
  ov vault set STRIPE_KEY --from config/local.js --line 3`,
		Args: takes(1, noValueHint),
	}
	var from lift.Request
	cmd.Flags().StringVar(&from.File, "from", "", "copy the value from `FILE`, by --line or --marker")
	cmd.Flags().IntVar(&from.Line, "line", 0, "with --from: take the string on line `N`")
	cmd.Flags().StringVar(&from.Marker, "marker", "", "with --from: take what the marker with this `TAG` hides")
	mode := overwriteFlag(cmd)
	cmd.Flag("overwrite").Usage = "with --from: replace a stored value that differs"
	// A value that starts with a dash reads as a flag, which the usual error would repeat.
	cmd.SetFlagErrorFunc(func(*cobra.Command, error) error {
		return withHint(errors.New("a flag is unknown or has a wrong value; see `ov vault set --help`"), noValueHint)
	})
	return layered(cmd, func(cmd *cobra.Command, args []string, store *vault.Store, layer vault.Layer) (err error) {
		secret := vault.Secret{Name: args[0]}
		if err := vault.CheckName(secret.Name); err != nil {
			return withHint(err, noValueHint)
		}
		if from != (lift.Request{}) {
			if secret.Value, err = lifted(from); err != nil {
				return err
			}
			return storeSecret(cmd, store, layer, mode(), secret)
		}
		if secret.Value, err = typedOrPiped(cmd, secret.Name); err != nil {
			return err
		}
		return storeSecret(cmd, store, layer, vault.Overwrite, secret)
	})
}

func lifted(from lift.Request) (string, error) {
	if from.File == "" {
		return "", errors.New("--line and --marker need --from FILE")
	}
	at, err := here()
	if err != nil {
		return "", err
	}
	value, err := lift.Value(at, from)
	if err != nil {
		return "", fmt.Errorf("cannot take the value from %s: %w", from.File, err)
	}
	return value, nil
}

func typedOrPiped(cmd *cobra.Command, name string) (value string, err error) {
	if isTerminalFile(os.Stdin) {
		value, err = prompt.New(os.Stdin, cmd.ErrOrStderr()).Text("Value for " + name + " (hidden): ")
	} else {
		value, err = pipedSecret()
	}
	if err == nil && value == "" {
		err = withHint(fmt.Errorf("no value was given for %s", name),
			"Run this in a terminal and type it at the prompt, or pipe it in.")
	}
	return value, err
}

func vaultGenerateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "generate NAME",
		Short:   "Store a new random secret",
		Example: "  ov vault generate SESSION_SECRET\n  ov vault generate --length 64 --overwrite SIGNING_KEY",
		Args:    takes(1, "Give the secret's name, such as SESSION_SECRET."),
	}
	length := cmd.Flags().Int("length", vault.DefaultLength, "make it `N` letters and digits long")
	mode := overwriteFlag(cmd)
	return layered(cmd, func(cmd *cobra.Command, args []string, store *vault.Store, layer vault.Layer) error {
		value, err := vault.Generate(*length)
		if err != nil {
			return err
		}
		return storeSecret(cmd, store, layer, mode(), vault.Secret{Name: args[0], Value: value})
	})
}

func storeSecret(cmd *cobra.Command, store *vault.Store, to vault.Layer, mode vault.Mode, secret vault.Secret) error {
	defer announceNewKey(cmd, store)()
	tally, err := store.Put(to, mode, secret)
	if err != nil {
		return withOverwriteHint(err)
	}
	verb := "Stored"
	if tally.Replaced > 0 {
		verb = "Replaced"
	}
	say(cmd, "%s %s in %v.", verb, secret.Name, to)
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
