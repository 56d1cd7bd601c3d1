package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/policy/bundle"
	"github.com/ov-guard/ov/shared/dirs"
)

// signingKey is where the secret key is kept unless the user names a file: outside every repository.
func signingKey(home dirs.Home) string { return filepath.Join(home.Config(), "signing.key") }

func policyKeygenCommand() *cobra.Command {
	var passwordOnStdin bool
	cmd := &cobra.Command{
		Use:   "keygen [FILE]",
		Short: "Make the key pair that signs a team's policy",
		Long: "Make a minisign key pair. The secret key goes to FILE (default ~/.config/ov/signing.key),\n" +
			"and the public key to a .pub file beside it. On a terminal it asks for a password.",
		Example: "  ov policy keygen\n  ov policy keygen ~/.config/ov/next.key",
		Args:    takesBetween(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			at, err := here()
			if err != nil {
				return err
			}
			secretPath := append(args, signingKey(at.Home))[0]
			publicPath := strings.TrimSuffix(secretPath, ".key") + ".pub"
			for _, path := range [...]string{secretPath, publicPath} {
				if _, err := os.Lstat(path); err == nil {
					return withHint(fmt.Errorf("%s already exists", path),
						"A key is never replaced. Name another file for a new one.")
				}
			}
			password, err := newKeyPassword(cmd, passwordOnStdin)
			if err != nil {
				return err
			}
			public, publicFile, secretFile, err := bundle.NewKey(password)
			if err == nil {
				err = createFile(secretPath, secretFile, 0o600)
			}
			if err == nil {
				err = createFile(publicPath, publicFile, 0o644)
			}
			if err != nil {
				return err
			}
			say(cmd, "Secret key: %s\nPublic key: %s\n\nMembers join with:\n  ov policy join SOURCE --key %s",
				secretPath, publicPath, public)
			if password == "" {
				warn(cmd, "the secret key has no password, so keep its file as you would keep one")
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&passwordOnStdin, "password-stdin", false, "read the key's password from standard input")
	return cmd
}

func newKeyPassword(cmd *cobra.Command, onStdin bool) (string, error) {
	piped := !isTerminalFile(os.Stdin)
	if piped && !onStdin {
		return "", nil
	}
	password, err := askSecret(cmd, "Password for the secret key (empty for none): ", "Again: ")
	if err == nil && piped && password == "" {
		err = errors.New("standard input holds no password")
	}
	return password, err
}
