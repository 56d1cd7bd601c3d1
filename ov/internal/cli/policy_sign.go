package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"aead.dev/minisign"
	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/agents"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/ov/internal/policy/bundle"
	"github.com/ov-guard/ov/ov/internal/policy/document"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/shared/event"
)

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
		Args: takesBetween(1, 1),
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
	expires, err := time.Parse(time.DateOnly, when)
	if span, ok := parseSpan(when); ok && span > 0 {
		expires = time.Now().Add(span + time.Second - 1) // Cut to the second below, it still lasts the span.
	} else if err != nil {
		expires, _ = time.Parse(time.RFC3339, when)
	}
	expires = expires.Truncate(time.Second)
	if !expires.After(time.Now()) {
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

func readSecretKey(cmd *cobra.Command, path string) (minisign.PrivateKey, error) {
	file, err := readSmall(path)
	if errors.Is(err, fs.ErrNotExist) {
		return minisign.PrivateKey{}, withHint(errors.New("there is no secret key at that path"),
			"Make one with `ov policy keygen`, or name its file with --key.")
	} else if err != nil {
		return minisign.PrivateKey{}, err
	}
	return bundle.SecretKey(file, func() (string, error) { return askSecret(cmd, "Password for the secret key: ", "") })
}
