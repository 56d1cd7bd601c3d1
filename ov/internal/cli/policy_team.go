package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"aead.dev/minisign"
	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/policy/bundle"
	"github.com/ov-guard/ov/ov/internal/policy/membership"
	"github.com/ov-guard/ov/ov/internal/team"
	"github.com/ov-guard/ov/ov/internal/weburl"
	"github.com/ov-guard/ov/shared/dirs"
)

const joinHint = "Join one with `ov policy join SOURCE --key PUBLIC-KEY`."

func policyJoinCommand() *cobra.Command {
	var keyTexts []string
	var tokenFile string
	cmd := &cobra.Command{
		Use:   "join SOURCE --key PUBLIC-KEY",
		Short: "Follow a team's signed policy",
		Long: "Follow the bundle at SOURCE, an HTTPS URL or a path.\n" +
			"Nothing is saved unless one of the keys signed it.\n" +
			"Run it again to change the source, the keys or the token.",
		Example: "  ov policy join https://example.com/team.bundle --key team.pub\n" +
			"  ov policy join /mnt/share/team.bundle --key team.pub --key next.pub",
		Args: takesBetween(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			home, err := dirs.UserHome()
			if err != nil {
				return err
			}
			keys, err := readPublicKeys(keyTexts)
			if err != nil {
				return err
			}
			token, err := readToken(cmd, tokenFile)
			if err != nil {
				return err
			}
			t, err := team.Join(home, args[0], keys, token)
			if err != nil {
				return withHint(err, "Check the source and the key with whoever signs your team's policy.")
			}
			say(cmd, "Joined %s: %s.", weburl.Display(t.Source), describeBundle(t))
			if collector := t.Policy.Log.Endpoint; collector != "" {
				detail := "no command or value"
				if t.Policy.Log.Summaries {
					detail = "each command or path, with its credentials redacted"
				}
				say(cmd, "This policy sends ov's log, earlier records too, to %s. "+
					"The log names projects, tools and rules, and holds %s.", weburl.Display(collector), detail)
			}
			warnIfExpired(cmd, t)
			return nil
		},
	}
	cmd.Flags().StringArrayVar(&keyTexts, "key", nil,
		"a `PUBLIC-KEY` that may sign the bundle, or its file; repeat it to pin several")
	cmd.Flags().StringVar(&tokenFile, "token-file", "",
		"a `FILE` that holds the URL's bearer token, or - for standard input")
	return cmd
}

func readPublicKeys(texts []string) ([]minisign.PublicKey, error) {
	if len(texts) == 0 {
		return nil, withHint(errors.New("--key is missing"), "Ask whoever signs your team's policy for its public key.")
	}
	var keys []minisign.PublicKey
	for _, text := range texts {
		key, err := bundle.PublicKey([]byte(text))
		if err != nil {
			file, unreadable := readSmall(text)
			if unreadable != nil {
				return nil, fmt.Errorf("--key: %w\nTaken as a path: %w", err, unreadable)
			}
			key, err = bundle.PublicKey(file)
		}
		if err != nil {
			return nil, fmt.Errorf("--key: %w", err)
		}
		keys = append(keys, key)
	}
	return keys, nil
}

func readToken(cmd *cobra.Command, path string) (token string, err error) {
	switch path {
	case "":
		return "", nil
	case "-":
		token, err = askSecret(cmd, "Bearer token: ", "")
	default:
		var content []byte
		content, err = readSmall(path)
		token = string(content)
	}
	token = strings.TrimPrefix(strings.Trim(token, "\ufeff \t\r\n"), "Bearer ")
	if err == nil && token == "" {
		err = errors.New("the token is empty")
	}
	if err != nil {
		return "", fmt.Errorf("--token-file: %w", err)
	}
	return token, nil
}

func describeBundle(t *membership.Team) string {
	return fmt.Sprintf("%s, serial %d, expires %s", t.Policy.Summary(), t.Bundle.Serial,
		t.Bundle.Expires.Format(time.DateOnly))
}

func warnIfExpired(cmd *cobra.Command, t *membership.Team) {
	if t.Bundle.Expired() {
		warn(cmd, "this bundle has expired. It stays in force; ask your team to sign a new one.")
	}
}

func policySyncCommand() *cobra.Command {
	var background bool
	cmd := &cobra.Command{
		Use:   "sync",
		Short: "Fetch the team's newest bundle now",
		Long: "Fetch the team's bundle, as each session does in the background.\n" +
			"If it is refused, the last good one stays in force.",
		Example: "  ov policy sync",
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			home, err := networkHome(background)
			if err != nil {
				return err
			}
			t, changed, err := team.Sync(home)
			switch {
			case t == nil:
				return withHint(err, joinHint)
			case err != nil && t.Policy != nil:
				return withHint(err, fmt.Sprintf("The last good bundle, serial %d, stays in force.", t.Bundle.Serial))
			case t.Policy == nil && t.Source == "":
				return withHint(t.Fault, "Run `"+t.Mend+"`.")
			case t.Policy == nil:
				return withHint(cmp.Or(err, t.Fault), "There is no valid bundle on this machine. "+
					"Try again, or tell whoever publishes your team's policy.")
			case changed:
				say(cmd, "Updated: %s.", describeBundle(t))
			default:
				say(cmd, "Up to date: %s.", describeBundle(t))
			}
			warnIfExpired(cmd, t)
			return nil
		},
	}
	backgroundFlag(cmd, &background)
	return cmd
}

func policyLeaveCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "leave",
		Short:   "Stop following the team's policy",
		Long:    "Forget the team's source, keys, token and bundle. Your own policy stays.",
		Example: "  ov policy leave",
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			home, err := dirs.UserHome()
			if err != nil {
				return err
			}
			switch err := team.Leave(home); {
			case errors.Is(err, membership.ErrNotJoined):
				say(cmd, "You have not joined a team, so there is nothing to leave.")
			case err != nil:
				return err
			default:
				say(cmd, "Left the team. Its policy no longer applies.")
			}
			return nil
		},
	}
}
