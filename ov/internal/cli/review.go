package cli

import (
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/ov/internal/agents"
	"github.com/ov-guard/ov/ov/internal/review"
	"github.com/ov-guard/ov/ov/internal/review/model"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
)

func reviewCommand() *cobra.Command {
	cmd := parent("review", "Let a model answer routine permission prompts")
	cmd.Long = cmd.Short + ".\n\nReview is off until you enable it. The local guards go first, and whenever the\n" +
		"model is unsure or fails, you are asked as before."
	cmd.Example = "  ov review enable --shadow\n  ov review test 'npm test'\n  ov review status"
	cmd.AddCommand(reviewEnableCommand(), reviewDisableCommand(), reviewStatusCommand(), reviewTestCommand(),
		reviewEvalCommand())
	return cmd
}

func reviewEnableCommand() *cobra.Command {
	var (
		request setup
		given   = review.Defaults()
	)
	cmd := &cobra.Command{
		Use:   "enable",
		Short: "Choose a model, and add the hook that asks it",
		Long: "Choose a model, and add the hook that asks it.\n\n" +
			"Enabling again keeps the settings that you do not name, except --shadow.\n" +
			"Another --backend starts without the old one's model and address.",
		Example: "  ov review enable\n" +
			"  ov review enable --shadow --backend compatible --base-url http://localhost:11434 --model MODEL\n" +
			"  ov review enable --backend bedrock --region us-east-1 --model MODEL " +
			"--credential-command 'aws configure export-credentials --format process'",
		Args: noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return enableReview(cmd, request, given)
		},
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&given.Backend), "backend", string(given.Backend),
		"the `KIND` of server: anthropic, bedrock, or compatible for another with the Messages API")
	flags.StringVar(&given.Model, "model", "",
		"the model's `ID` (default "+given.Backend.DefaultModel()+" for anthropic)")
	flags.StringVar(&given.BaseURL, "base-url", "", "the server's `URL`, in place of the backend's own")
	flags.StringVar(&given.Proxy, "proxy", "", "reach the server through the proxy at this `URL`")
	flags.StringVar(&given.Region, "region", "", "Bedrock's `REGION` (default $AWS_REGION as it is now)")
	flags.StringVar(&given.CredentialCommand, "credential-command", "",
		"a shell `COMMAND` that prints AWS keys for Bedrock")
	flags.BoolVar(&given.Shadow, "shadow", false, "log the model's verdicts, and apply none")
	flags.IntVar(&given.MaxCalls, "max-calls", given.MaxCalls, "ask the model at most `N` times in a session")
	timeoutUsage := "the `TIME` to wait for a verdict, in seconds or as in 1m (default " +
		given.Timeout().String() + ")"
	flags.Func("timeout", timeoutUsage, func(text string) error {
		span, err := time.ParseDuration(text)
		if err != nil {
			span, err = time.ParseDuration(text + "s")
		}
		if err != nil {
			return errors.New("give a time such as 20s")
		}
		given.TimeoutSeconds = int(math.Ceil(span.Seconds()))
		return nil
	})
	request.addFlags(cmd)
	return cmd
}

func enableReview(cmd *cobra.Command, request setup, given review.Settings) error {
	at, err := here()
	if err != nil {
		return err
	}
	// Falling back to the defaults could send to a server that the user had chosen not to use.
	settings, err := review.LoadSettings(at.Home)
	if err != nil && !errors.Is(err, review.ErrNotSetUp) {
		return withHint(err, "Mend that file, or delete it to start again.")
	}
	settings = mergeReviewFlags(settings, given, cmd.Flags().Changed)
	if err := settings.Check(); err != nil {
		return err
	}

	profile, change, err := planReview(at, request.Request, settings.HookTimeout())
	if err != nil {
		return err
	}
	if request.dryRun {
		warn(cmd, "%s", reviewDisclosure(settings))
		return request.carryOut(cmd, profile, change)
	}
	if err := settings.Save(at.Home); err != nil {
		return withHint(err, "Mend that, and enable review again.")
	}
	say(cmd, "Review is %s.\n%s", reviewState(settings), reviewDisclosure(settings))
	if conn, err := connectReviewer(cmd, settings, at); err != nil {
		warn(cmd, "every prompt will come to you until this is mended: %v", err)
	} else {
		say(cmd, "Key for that server: %s.", conn.KeySource)
	}
	usesProxy := cmp.Or(os.Getenv("HTTPS_PROXY"), os.Getenv("https_proxy")) != ""
	if usesProxy && settings.Proxy == "" && settings.BaseURL == "" {
		warn(cmd, "review does not read HTTPS_PROXY, which a project could set; give --proxy if you need one")
	}
	if err := request.carryOut(cmd, profile, change); err != nil {
		return err
	}
	say(cmd, "Next: `ov review test 'npm test'` tries the model, and `ov review eval` scores it.")
	return nil
}

// planReview works out the change to the hooks of the agent whose prompts are reviewed.
func planReview(
	at event.Place, request installer.Request, timeout time.Duration,
) (*agent.Profile, installer.Change, error) {
	host, err := installer.ThisHost(at)
	if err != nil {
		return nil, installer.Change{}, err
	}
	profile, reviewer := agents.Reviewed()
	change, err := reviewer.PlanReview(host, request, timeout)
	return profile, change, err
}

// mergeReviewFlags returns the stored settings with the flags that were given.
func mergeReviewFlags(s, given review.Settings, changed func(flag string) bool) review.Settings {
	if changed("backend") && given.Backend != s.Backend {
		s.Config = model.Config{Backend: given.Backend}
	}
	for flag, apply := range map[string]func(){
		"model":              func() { s.Model = given.Model },
		"base-url":           func() { s.BaseURL = given.BaseURL },
		"proxy":              func() { s.Proxy = given.Proxy },
		"region":             func() { s.Region = given.Region },
		"credential-command": func() { s.CredentialCommand = given.CredentialCommand },
		"max-calls":          func() { s.MaxCalls = given.MaxCalls },
		"timeout":            func() { s.TimeoutSeconds = given.TimeoutSeconds },
	} {
		if changed(flag) {
			apply()
		}
	}
	s.Enabled, s.Shadow, s.Model = true, given.Shadow, cmp.Or(s.Model, s.Backend.DefaultModel())
	if s.Backend == model.Bedrock {
		s.Region = cmp.Or(s.Region, os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"))
	}
	return s
}

func reviewDisclosure(s review.Settings) string {
	return "For each prompt that the local checks pass, ov will send this to " + s.Model + " at " + s.URL() + ":\n" +
		"  - the pending tool call, with any file content in it, and the directory\n" +
		"  - your recent requests and the agent's recent tool calls\n" +
		"Credentials are redacted first, and tool results are never sent."
}

func reviewState(s review.Settings) string {
	switch {
	case !s.Enabled:
		return "off"
	case s.Shadow:
		return "on in shadow mode: verdicts are only logged"
	}
	return "on"
}

func connectReviewer(cmd *cobra.Command, settings review.Settings, at event.Place) (*review.Connection, error) {
	ctx, cancel := context.WithTimeout(cmd.Context(), settings.Timeout())
	defer cancel()
	return review.Connect(ctx, settings.Config, at.Home, at.Project)
}

func reviewDisableCommand() *cobra.Command {
	request := setup{Request: installer.Request{Remove: true}}
	cmd := &cobra.Command{
		Use:     "disable",
		Short:   "Turn review off everywhere, and remove its hook from a scope",
		Example: "  ov review disable",
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			at, err := here()
			if err != nil {
				return err
			}
			// This goes first, and stops running sessions too. Settings that do not load are off already.
			if settings, err := review.LoadSettings(at.Home); err == nil && !request.dryRun {
				settings.Enabled = false
				if err := settings.Save(at.Home); err != nil {
					return err
				}
				say(cmd, "Review is off. Its settings are kept for `ov review enable`.")
			}
			profile, change, err := planReview(at, request.Request, 0)
			if err != nil {
				return err
			}
			return request.carryOut(cmd, profile, change)
		},
	}
	request.addFlags(cmd)
	return cmd
}
