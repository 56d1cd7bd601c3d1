package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
)

func vaultAttachCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "attach OLD-PATH",
		Short: "Give this project the secrets that it had before it moved",
		Long: `Give this project the secrets stored for OLD-PATH, as "ov vault projects" lists it.
They move if that folder is gone, and are copied if it is still there.`,
		Example: "  ov vault projects\n  ov vault attach ~/code/old-name",
		Args:    takes(1, "`ov vault projects` lists the paths."),
	}
	mode := overwriteFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		store, project, err := openVault(false)
		if err != nil {
			return err
		}
		old, err := filepath.Abs(args[0])
		if err != nil {
			return err
		}
		tally, err := store.Attach(old, project, mode())
		if err == nil {
			say(cmd, "Attached to %s: %s.", string(project), describeTally(tally))
		}
		return withOverwriteHint(err)
	}
	return cmd
}

func vaultBackupCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "backup FILE",
		Short: "Write every project's secrets to a file, under a passphrase",
		Long: "Write every vault's secrets to a new file, under a passphrase from a hidden prompt or stdin.\n" +
			"The backup opens without the vault's key.",
		Example: "  ov vault backup ~/ov-backup.age",
		Args:    takes(1, "Give the file to write. The passphrase is asked for, or read from stdin."),
		RunE: func(cmd *cobra.Command, args []string) error {
			store, _, err := openVault(true)
			if err != nil {
				return err
			}
			if _, err := os.Lstat(args[0]); err == nil {
				return withHint(fmt.Errorf("%s already exists", args[0]),
					"A backup never replaces a file. Choose another name.")
			}
			passphrase, err := readPassphrase(cmd, "The same again: ")
			if err != nil {
				return err
			}
			count, err := store.Backup(args[0], passphrase)
			if err == nil {
				say(cmd, "Wrote %s, with %s.", args[0], countOf(count, "secret"))
			}
			return err
		},
	}
}

func vaultRestoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "restore FILE",
		Short:   "Add the secrets of a backup to the vault",
		Example: "  ov vault restore ~/ov-backup.age",
		Args:    takes(1, "Give a file that `ov vault backup` wrote. The passphrase is asked for, or read from stdin."),
	}
	mode := overwriteFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		store, _, err := openVault(true)
		if err != nil {
			return err
		}
		file, err := os.Open(args[0])
		if err != nil {
			return withHint(err, "Give a file that `ov vault backup` wrote.")
		}
		defer func() { _ = file.Close() }()
		passphrase, err := readPassphrase(cmd, "")
		if err != nil {
			return err
		}
		defer announceNewKey(cmd, store)()
		tally, err := store.Restore(file, passphrase, mode())
		if err == nil {
			say(cmd, "Restored: %s. If a project is at another path here, see `ov vault projects`.",
				describeTally(tally))
		}
		return withOverwriteHint(err)
	}
	return cmd
}

func readPassphrase(cmd *cobra.Command, again string) (string, error) {
	passphrase, err := askSecret(cmd, "Passphrase (hidden): ", again)
	if err == nil && passphrase == "" {
		err = withHint(errors.New("the passphrase is empty"), "Type one at the prompt, or pipe it in.")
	}
	return passphrase, err
}
