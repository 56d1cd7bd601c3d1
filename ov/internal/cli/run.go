package cli

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/child"
	"github.com/ov-guard/ov/ov/internal/vault"
)

func runCommand() *cobra.Command {
	var requests []string
	var noMask bool
	cmd := &cobra.Command{
		Use:   "run [--env NAME] [--secret NAME[=ENVVAR]]... -- COMMAND...",
		Short: "Run a command with the vault's secrets in its environment",
		Long: `Run a command with the named secrets in its environment, or with all that the
project sees. A variable that is already set wins over a stored setting, but not over
a secret. Output that is not a terminal is masked. Stdin, signals and the exit status
pass through.

Your shell expands $NAME before ov has set it. To use a secret in an argument,
quote the command and give it to sh -c.`,
		Example: `  ov run -- npm test
  ov run --env production -- npm run migrate
  ov run --secret STRIPE_TEST_KEY=STRIPE_KEY -- node server.js
  ov run --secret API_TOKEN -- sh -c 'curl -H "Authorization: Bearer $API_TOKEN" https://api.example.com'`,
		DisableFlagsInUseLine: true,
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().StringArrayVarP(&requests, "secret", "s", nil,
		"inject only this secret, given as `NAME[=ENVVAR]`; may be repeated")
	cmd.Flags().BoolVar(&noMask, "no-mask", false, "leave piped output as it is, secrets included")
	env := envFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, argv []string) error {
		if len(argv) == 0 {
			return withHint(errors.New("there is no command to run"), "Give it after --, as in `ov run -- npm test`.")
		}
		chosen, err := env()
		if err != nil {
			return err
		}
		injection, err := inject(cmd, chosen, requests)
		if err != nil {
			return withNotFoundHint(err)
		}
		if noMask {
			injection.Masks = nil
		}
		return runForeground(cmd, child.Command{Argv: argv, Variables: injection.Variables, Masks: injection.Masks})
	}
	return cmd
}

func inject(cmd *cobra.Command, env vault.Env, requests []string) (vault.Injection, error) {
	store, project, err := openVault(false)
	if err != nil {
		return vault.Injection{}, err
	}
	secrets, err := store.Visible(project)
	if err != nil {
		return vault.Injection{}, err
	}
	injection, err := secrets.Inject(env, requests, os.LookupEnv)
	layeredOnly := !slices.ContainsFunc(secrets, func(s vault.Secret) bool { return s.Env == "" })
	switch {
	case err != nil:
	case len(secrets) == 0 && os.Getenv("SANDBOX_RUNTIME") != "":
		warn(cmd, "nothing is injected: %v is empty, or the sandbox hides it. "+
			"The vault_run tool runs outside.", project)
	case len(secrets) == 0:
		warn(cmd, "%v is empty, so nothing is injected. %s", project, movedHint)
	case env == "" && layeredOnly:
		warn(cmd, "nothing is injected without --env; the vault has %s", strings.Join(secrets.Envs(), ", "))
	}
	return injection, err
}

func runForeground(cmd *cobra.Command, command child.Command) error {
	status, err := child.Foreground(command, "vault", relayWord)
	if failed, ok := errors.AsType[*child.StartError](err); ok {
		warn(cmd, "%v", failed)
		return exitStatus(failed.Status)
	}
	if err == nil && status != 0 {
		return exitStatus(status)
	}
	return err
}

const relayWord = "relay"

// relayCommand goes on masking for what a command of "ov run" left in the background.
func relayCommand() *cobra.Command {
	return &cobra.Command{
		Use:    relayWord,
		Hidden: true,
		RunE:   func(*cobra.Command, []string) error { return child.Relay() },
	}
}
