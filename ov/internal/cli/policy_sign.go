package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"aead.dev/minisign"
	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/agents"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/ov/internal/policy/bundle"
	"github.com/ov-guard/ov/ov/internal/policy/document"
	"github.com/ov-guard/ov/ov/internal/prompt"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
)

// signingKey is where the secret key is kept unless the user names a file: outside every repository.
func signingKey(home dirs.Home) string { return filepath.Join(home.Config(), "signing.key") }

func policyKeygenCommand() *cobra.Command {
	var passwordOnStdin bool
	cmd := &cobra.Command{
		Use:   "keygen [FILE]",
		Short: "Make the key pair that signs a team's policy",
		Long: "Make a minisign key pair. " +
			"The secret key goes to FILE (default ~/.config/ov/signing.key), and the public key\n" +
			"to a .pub file beside it. On a terminal it asks for a password.",
		Example: "  ov policy keygen\n  ov policy keygen ~/.config/ov/next.key",
		Args:    cobra.MaximumNArgs(1),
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
	if !isTerminalFile(os.Stdin) {
		if !onStdin {
			return "", nil
		}
		password, err := pipedSecret()
		if err == nil && password == "" {
			err = errors.New("standard input holds no password")
		}
		return password, err
	}
	terminal := prompt.New(os.Stdin, cmd.ErrOrStderr())
	password, err := terminal.Line("Password for the secret key (empty for none): ")
	if err != nil || password == "" {
		return "", err
	}
	if again, err := terminal.Line("Again: "); err != nil || again != password {
		return "", cmp.Or(err, errors.New("the passwords differ, so no key was made"))
	}
	return password, nil
}

// askSecret reads one line from the terminal without showing it, or else from a pipe.
func askSecret(cmd *cobra.Command, question string) (string, error) {
	if isTerminalFile(os.Stdin) {
		return prompt.New(os.Stdin, cmd.ErrOrStderr()).Line(question)
	}
	return pipedSecret()
}

func policySignCommand() *cobra.Command {
	var keyPath, output, expires string
	var serial int64
	cmd := &cobra.Command{
		Use:   "sign FILE",
		Short: "Sign a policy as a bundle for a team",
		Long: "Check a policy, run its examples, and write it as one signed file with a serial and an expiry.\n" +
			"A key's password is asked for on a terminal, and is otherwise read from standard input.",
		Example: "  ov policy sign team.toml\n" +
			"  ov policy sign team.toml --key next.key --expires 30d --output public/team.bundle",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			at, err := here()
			if err != nil {
				return err
			}
			output = cmp.Or(output, strings.TrimSuffix(args[0], ".toml")+".bundle")
			var b bundle.Bundle
			if b.Expires, err = parseExpiry(expires); err != nil {
				return err
			}
			if b.Policy, err = signable(args[0], at); err != nil {
				return err
			}
			if b.Serial, err = nextSerial(output, serial, cmd.Flags().Changed("serial")); err != nil {
				return err
			}
			key, err := readSecretKey(cmd, cmp.Or(keyPath, signingKey(at.Home)))
			if err != nil {
				return err
			}
			if err := statefile.Publish(output, b.Sign(key)); err != nil {
				return err
			}
			say(cmd, "Wrote %s: serial %d, expires %s, key %s.", output, b.Serial,
				b.Expires.UTC().Format(time.DateOnly), bundle.KeyID(key.ID()))
			return nil
		},
	}
	cmd.Flags().StringVar(&keyPath, "key", "", "the secret key's `FILE` (default ~/.config/ov/signing.key)")
	cmd.Flags().StringVarP(&output, "output", "o", "", "the bundle's `FILE` (default: the policy's, ending in .bundle)")
	cmd.Flags().StringVar(&expires, "expires", "90d", "`WHEN` the bundle expires: a span such as 30d or 12h, or a date")
	cmd.Flags().Int64Var(&serial, "serial", 0,
		"a `NUMBER` above that of every earlier bundle (default: the time in seconds)")
	return cmd
}

// signable returns a policy's text once it is valid and its examples pass.
func signable(path string, at event.Place) ([]byte, error) {
	source, err := statefile.Read(path, document.MaxSize)
	if err != nil {
		return nil, err
	}
	parsed, err := document.Parse(source)
	if err != nil {
		return nil, withHint(fmt.Errorf("%s: %w", path, err), "`ov policy check FILE` lists each problem.")
	}
	layer := policy.Layer{Owner: policy.Team, Source: path, Policy: parsed}
	for _, trial := range layer.Test(at, agents.Describe) {
		if !trial.Passed {
			return nil, withHint(errors.New(trial.String()),
				"Nothing was signed. `ov policy test FILE` lists each failure.")
		}
	}
	return source, nil
}

func parseExpiry(when string) (time.Time, error) {
	var expires time.Time
	number, inDays := strings.CutSuffix(when, "d")
	if days, err := strconv.ParseUint(number, 10, 16); err == nil && inDays {
		expires = time.Now().AddDate(0, 0, int(days))
	} else if span, err := time.ParseDuration(when); err == nil && span > 0 {
		expires = time.Now().Add(span + time.Second - 1) // Cut to the second below, it still lasts the span.
	} else if expires, err = time.Parse(time.DateOnly, when); err != nil {
		expires, _ = time.Parse(time.RFC3339, when)
	}
	if expires = expires.Truncate(time.Second); !expires.After(time.Now()) {
		return expires, errors.New("--expires takes a time to come, such as 90d, 12h or a date as YYYY-MM-DD")
	}
	return expires, nil
}

// nextSerial rises above the bundle that is being replaced. By default it is the
// time, so that it also rises where the last bundle is not at hand, as in CI.
func nextSerial(output string, wanted int64, chosen bool) (int64, error) {
	var last bundle.Bundle
	if file, err := statefile.Read(output, bundle.MaxSize); err == nil && len(file) > 0 {
		if last, err = bundle.Unverified(file); err != nil {
			return 0, withHint(fmt.Errorf("%s exists and is not a bundle", output), "Name another file with --output.")
		}
	} else if err != nil && !statefile.Absent(err) {
		return 0, err
	}
	if !chosen {
		return max(time.Now().Unix(), last.Serial+1), nil
	}
	if wanted <= last.Serial {
		return 0, fmt.Errorf("--serial must be above %d, or members would refuse the bundle", last.Serial)
	}
	return wanted, nil
}

// maxKeyFile is far more than a key or a token takes.
const maxKeyFile = 64 << 10

func readSecretKey(cmd *cobra.Command, path string) (minisign.PrivateKey, error) {
	file, err := readSmall(path)
	if errors.Is(err, fs.ErrNotExist) {
		return minisign.PrivateKey{}, withHint(errors.New("there is no secret key at that path"),
			"Make one with `ov policy keygen`, or name its file with --key.")
	} else if err != nil {
		return minisign.PrivateKey{}, err
	}
	return bundle.SecretKey(file, func() (string, error) { return askSecret(cmd, "Password for the secret key: ") })
}

// readSmall reads a key or a token from a file or a pipe. Its error leaves out
// the path, since a common mistake is to give the secret in the path's place.
func readSmall(path string) ([]byte, error) {
	file, err := os.Open(path)
	var content []byte
	if err == nil {
		content, err = io.ReadAll(io.LimitReader(file, maxKeyFile))
		_ = file.Close()
	}
	if unreadable, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("the file cannot be read: %w", unreadable.Err)
	}
	return content, err
}
