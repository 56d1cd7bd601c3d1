package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/vault"
)

func vaultCommand() *cobra.Command {
	cmd := parent("vault", "Keep secrets that an agent can use but not see")
	cmd.Example = "  ov vault set STRIPE_KEY\n  ov vault import .env\n  ov run -- npm test"
	cmd.AddCommand(vaultSetCommand(), vaultGenerateCommand(), vaultImportCommand(), vaultRemoveCommand())
	cmd.AddCommand(vaultListCommand(), vaultRevealCommand(), vaultExportCommand())
	cmd.AddCommand(vaultStatusCommand(), vaultProjectsCommand())
	cmd.AddCommand(vaultAttachCommand(), vaultBackupCommand(), vaultRestoreCommand(), relayCommand())
	return cmd
}

// openVault returns the user's vaults, and the global scope or that of the project around us.
func openVault(global bool) (*vault.Store, vault.Scope, error) {
	at, err := here()
	if err != nil {
		return nil, "", err
	}
	if global {
		return vault.At(at.Home), vault.Global, nil
	}
	return vault.At(at.Home), vault.Project(at.Project), nil
}

// onLayer is the body of a command that works on one environment of one vault.
type onLayer func(cmd *cobra.Command, args []string, store *vault.Store, layer vault.Layer) error

// layered gives a command --global and --env, and body to run.
func layered(cmd *cobra.Command, body onLayer) *cobra.Command {
	global := cmd.Flags().Bool("global", false, "use the vault that every project sees")
	env := envFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		store, scope, err := openVault(*global)
		if err != nil {
			return err
		}
		layer := vault.Layer{Scope: scope}
		if layer.Env, err = env(); err != nil {
			return err
		}
		return body(cmd, args, store, layer)
	}
	return cmd
}

// envFlag adds --env, and returns a function that reads it.
func envFlag(cmd *cobra.Command) func() (vault.Env, error) {
	env := cmd.Flags().String("env", "", "use the environment `NAME`, such as production, over the vault's own values")
	return func() (vault.Env, error) {
		// An unset variable in --env "$STAGE" must not fall back to other values.
		if *env == "" && cmd.Flags().Changed("env") {
			return "", withHint(errors.New("--env is empty"), "Give an environment's name, or leave the flag out.")
		}
		return vault.Env(*env), vault.Env(*env).Check()
	}
}

// overwriteFlag adds --overwrite, and returns a function that reads it.
func overwriteFlag(cmd *cobra.Command) func() vault.Mode {
	overwrite := cmd.Flags().Bool("overwrite", false, "replace stored values that differ")
	return func() vault.Mode {
		if *overwrite {
			return vault.Overwrite
		}
		return vault.Add
	}
}

const (
	movedHint   = "If the project has moved, see `ov vault projects`."
	noValueHint = "A value is never an argument: type it at the prompt, or pipe it in."
)

func withNotFoundHint(err error) error {
	if errors.Is(err, vault.ErrNotFound) {
		return withHint(err, "`ov vault list` shows the names, and `ov vault set NAME` adds one. "+movedHint)
	}
	return err
}

func withOverwriteHint(err error) error {
	if errors.Is(err, vault.ErrExists) {
		return withHint(err, "Nothing was stored. Add --overwrite to replace the stored values.")
	}
	return err
}

func describeTally(t vault.Tally) string {
	return fmt.Sprintf("%d added, %d replaced, %d unchanged", t.Added, t.Replaced, t.Unchanged)
}

// needPerson guards the commands that give values out.
func needPerson() error {
	if isTerminalFile(os.Stdin) && isTerminalFile(os.Stdout) {
		return nil
	}
	return withHint(errors.New("a secret is revealed only to a person at a terminal"),
		"To use it without seeing it, run `ov run -- COMMAND`.")
}
