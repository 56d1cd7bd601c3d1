package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/vault"
)

func vaultImportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Store every value of a dotenv file",
		Long: `Store every value of a dotenv file, or of stdin if FILE is -. All are stored or none,
and the file is left in place. Ordinary settings such as PORT=3000 are injected like
secrets, but not masked. ${NAME} is expanded each time that a command runs.`,
		Example: "  ov vault import .env\n  ov vault import --env production .env.production",
		Args:    takes(1, "Give one dotenv file, such as .env."),
	}
	mode := overwriteFlag(cmd)
	return layered(cmd, func(cmd *cobra.Command, args []string, store *vault.Store, layer vault.Layer) error {
		file := args[0]
		read, err := readDotenv(file)
		if err != nil {
			return withHint(fmt.Errorf("cannot import %s: %w", file, err), "Nothing was stored.")
		}
		defer announceNewKey(cmd, store)()
		tally, err := store.Put(layer, mode(), read.Secrets...)
		if errors.Is(err, vault.ErrExists) && layer.Env == "" {
			return withHint(withOverwriteHint(err), "To keep both, add --env "+envFor(file)+".")
		} else if err != nil {
			return withOverwriteHint(err)
		}
		say(cmd, "Imported into %v: %s.", layer, describeTally(tally))
		if names := settingNames(read.Secrets); names != "" {
			say(cmd, "Taken for ordinary settings, which are not masked: %s.", names)
		}
		doubts := slices.Concat(read.Doubts, unresolved(store, layer, read.Secrets))
		for _, doubt := range doubts {
			warn(cmd, "%s", doubt)
		}
		switch {
		case file == "-":
		case len(doubts) > 0:
			say(cmd, "Keep %s: the vault may not work as it does. "+
				"Mend those lines, and import it with --overwrite.", file)
		case layer.Env != "":
			say(cmd, "%s is still in place. Delete it once `ov run --env %s -- COMMAND` works.", file, layer.Env)
		default:
			say(cmd, "%s is still in place. Delete it once `ov run -- COMMAND` works.", file)
		}
		return nil
	})
}

func readDotenv(path string) (read vault.Import, err error) {
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return read, errors.Unwrap(err)
		}
		defer func() { _ = file.Close() }()
	}
	if read, err = vault.FromDotenv(file); err == nil && len(read.Secrets) == 0 {
		err = errors.New("it has no NAME=VALUE lines")
	}
	return read, err
}

// envFor suggests an environment for a file: production for .env.production, and apps/web for apps/web/.env.
func envFor(file string) string {
	env := strings.Trim(strings.Replace(filepath.ToSlash(file), ".env", "", 1), "./-_")
	env = strings.ReplaceAll(env, "/.", "/")
	if env == "" || filepath.IsAbs(file) || vault.Env(env).Check() != nil {
		return "NAME"
	}
	return env
}

func settingNames(secrets vault.Secrets) string {
	var names []string
	for _, s := range secrets {
		if s.Setting && s.Value != "" {
			names = append(names, s.Name)
		}
	}
	return strings.Join(names, ", ")
}

// unresolved says which of the imported values will not expand as things stand.
func unresolved(store *vault.Store, layer vault.Layer, imported vault.Secrets) []string {
	if !slices.ContainsFunc(imported, func(s vault.Secret) bool { return s.Expands }) {
		return nil
	}
	seen, err := store.Seen(layer)
	var names []string
	if err == nil {
		_, names, err = seen.Resolve(os.LookupEnv)
	}
	if err != nil {
		return []string{err.Error()}
	}
	var doubts []string
	slices.Sort(names)
	for _, s := range imported {
		if _, found := slices.BinarySearch(names, s.Name); found {
			doubts = append(doubts, "${...} is not expanded, in "+s.Name+
				", and will not work until the variable that it names is in the vault or the environment")
		}
	}
	return doubts
}

func vaultExportCommand() *cobra.Command {
	return layered(&cobra.Command{
		Use:   "export [FILE]",
		Short: "Show the values as a dotenv file or write one, on a terminal only",
		Long: `Show the values that "ov run" would inject as a dotenv file, or write them to a new
private FILE. Stdin and stdout must be a terminal.`,
		Example: "  ov vault export .env\n  ov vault export --env production .env.production",
	}, func(cmd *cobra.Command, args []string, store *vault.Store, layer vault.Layer) error {
		if len(args) > 1 {
			return takes(1, "Give one file to write, or none.")(cmd, args)
		}
		if err := needPerson(); err != nil {
			return withHint(err, "To write a file, name it instead of redirecting: `ov vault export .env`.")
		}
		secrets, err := store.Seen(layer)
		switch {
		case err != nil:
			return err
		case len(secrets) == 0:
			return withHint(errors.New("there is nothing to export"),
				"`ov vault list` shows the environments. "+movedHint)
		case len(args) == 0:
			say(cmd, "%s", strings.TrimSuffix(secrets.Dotenv(), "\n"))
			return nil
		}
		if err := secrets.Export(args[0]); errors.Is(err, os.ErrExist) {
			return withHint(fmt.Errorf("%s already exists", args[0]),
				"An export never replaces a file. Choose another name.")
		} else if err != nil {
			return err
		}
		say(cmd, "Wrote %s, with %s. Keep it out of Git.", args[0], countOf(len(secrets.Effective()), "value"))
		return nil
	})
}
