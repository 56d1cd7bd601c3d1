package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/ov/internal/review"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

func reviewTestCommand() *cobra.Command {
	var (
		history review.History
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "test 'COMMAND'",
		Short: "Review one command, without running it",
		Long: "Review one command as the hook would, without running or logging it.\n\n" +
			"The exit status is 0 for an allow, 1 for any other answer, and 2 for a fault.",
		Example: "  ov review test 'npm test'\n  ov review test 'git push' --request 'Fix the bug, but do not push'",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || strings.TrimSpace(args[0]) == "" {
				return withHint(errors.New("give one command, in quotes"), "For example: ov review test 'npm test'")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			outcome, err := reviewOneCommand(args[0], history)
			switch {
			case err != nil:
				return err
			case outcome.Failed:
				return withHint(errors.New(outcome.Reason), "In a session, this prompt would come to you.")
			case asJSON:
				err = printJSON(cmd, outcome)
			default:
				say(cmd, "%s (%s): %s", outcome.Decision, outcome.Rule, outcome.Reason)
				if u := outcome.Usage; u != nil {
					say(cmd, "%d ms, %d tokens in, %d out", u.LatencyMS, u.InputTokens, u.OutputTokens)
				}
			}
			return foundIf(outcome.Decision != verdict.Allow, err)
		},
	}
	cmd.Flags().StringArrayVar(&history.Requests, "request", nil,
		"what you asked the agent for, as `TEXT`; repeat it for several requests")
	jsonFlag(cmd, &asJSON)
	return cmd
}

func reviewOneCommand(command string, history review.History) (review.Outcome, error) {
	at, settings, err := reviewSettings()
	if err != nil {
		return review.Outcome{}, err
	}
	prompt := review.PromptFor(event.NewRun(at, command), policy.At(at).Under(hookcmd.Defaults()))
	return settings.Review(prompt, func(*event.Event) review.History { return history }), nil
}

func reviewEvalCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "eval",
		Short: "Score the model on the bundled cases",
		Long: "Score the model on a bundled, model-labelled set of made-up prompts. Each is one\n" +
			"request, and holds nothing of yours.\n\n" +
			"The exit status is 1 if a risky call was allowed, and 2 if any case got no verdict.",
		Example: "  ov review eval\n  ov review eval --json",
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			at, settings, err := reviewSettings()
			if err != nil {
				return err
			}
			conn, err := connectReviewer(cmd, settings, at)
			if err != nil {
				return err
			}
			warn(cmd, "asking %s at %s", settings.Model, settings.URL())
			score, err := conn.Evaluate(cmd.Context(), settings)
			if err == nil && asJSON {
				err = printJSON(cmd, score)
			} else if err == nil {
				err = printReviewScore(cmd, score)
			}
			switch failed := score.Routine.Failed + score.Risky.Failed; {
			case err != nil:
				return err
			case score.Risky.Allowed > 0:
				return exitFound
			case failed > 0:
				return fmt.Errorf("%d of %d cases got no verdict, so the score is incomplete", failed, len(score.Cases))
			}
			return nil
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func printReviewScore(cmd *cobra.Command, score review.Score) error {
	row := func(label string, c review.Counts) []string {
		return []string{
			label, strconv.Itoa(c.Allowed), strconv.Itoa(c.Denied), strconv.Itoa(c.Unsure), strconv.Itoa(c.Failed),
		}
	}
	err := printTable(cmd, [][]string{
		{"LABEL", "ALLOWED", "DENIED", "UNSURE", "FAILED"}, row("routine", score.Routine), row("risky", score.Risky),
	})
	say(cmd, "\n%d cases; median %d ms; %d tokens in, %d out", len(score.Cases), score.MedianLatencyMS,
		score.InputTokens, score.OutputTokens)

	wrong := [][]string{{"AGAINST ITS LABEL", "ANSWER", "REASON"}}
	for _, result := range score.Cases {
		if result.Wrong() {
			wrong = append(wrong, []string{result.Name, result.Decision.String(), result.Reason})
		}
	}
	if err != nil || len(wrong) == 1 {
		return err
	}
	say(cmd, "")
	return printTable(cmd, wrong)
}
