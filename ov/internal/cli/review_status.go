package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/ov/internal/agents"
	"github.com/ov-guard/ov/ov/internal/review"
	"github.com/ov-guard/ov/shared/event"
)

type reviewStatus struct {
	review.Settings
	URL       string             `json:"url"`
	KeySource string             `json:"key_source"`
	Hooks     []installer.Source `json:"hooks"`
	Activity  review.Activity    `json:"activity"`
	// Problems keep an enabled review from answering.
	Problems []string `json:"problems"`
}

func reviewStatusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show review's settings and what it has decided",
		Long: "Show review's settings and what it has decided. Nothing is sent.\n\n" +
			"The exit status is 1 if review is on but cannot answer.",
		Example: "  ov review status\n  ov review status --json",
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			at, settings, err := reviewSettings()
			switch {
			case errors.Is(err, review.ErrNotSetUp) && asJSON:
				return printJSON(cmd, map[string]bool{"enabled": false})
			case errors.Is(err, review.ErrNotSetUp):
				say(cmd, "Review is off. `ov review enable` turns it on.")
				return nil
			case err != nil:
				return err
			}
			status, err := inspectReview(cmd, settings, at)
			if err == nil && asJSON {
				err = printJSON(cmd, status)
			} else if err == nil {
				err = printTable(cmd, status.rows())
			}
			return foundIf(len(status.Problems) > 0, err)
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func reviewSettings() (event.Place, review.Settings, error) {
	at, err := here()
	if err != nil {
		return at, review.Settings{}, err
	}
	settings, err := review.LoadSettings(at.Home)
	if errors.Is(err, review.ErrNotSetUp) {
		return at, settings, withHint(err, "Run `ov review enable`, with --shadow to try it without effect.")
	} else if err != nil {
		return at, settings, withHint(err, "Mend that file, or delete it and run `ov review enable`.")
	}
	return at, settings, nil
}

func inspectReview(cmd *cobra.Command, settings review.Settings, at event.Place) (reviewStatus, error) {
	s := reviewStatus{Settings: settings, URL: settings.URL(), Problems: []string{}}
	s.CredentialCommand = "" // It may spell out a key.
	_, reviewer := agents.Reviewed()
	s.Hooks = append([]installer.Source{}, reviewer.ReviewSources(at)...)
	if settings.Enabled {
		if conn, err := connectReviewer(cmd, settings, at); err != nil {
			s.Problems = append(s.Problems, err.Error())
		} else {
			s.KeySource = conn.KeySource
		}
		if len(s.Hooks) == 0 {
			s.Problems = append(s.Problems, "no settings file for this directory has the hook; run `ov review enable`")
		}
	}
	var err error
	s.Activity, err = review.ReadActivity(at.Home)
	return s, err
}

func (s reviewStatus) rows() [][]string {
	var rows labelled
	rows.add("Review", reviewState(s.Settings))
	rows.add("Model", fmt.Sprintf("%s (%s) at %s", s.Model, s.Backend, s.URL))
	rows.add("Proxy", s.Proxy)
	rows.add("Key", s.KeySource)
	rows.add("Limits", fmt.Sprintf("%d calls a session, %v each", s.MaxCalls, s.Timeout()))
	for _, hook := range s.Hooks {
		rows.add("Hook", hook.Path)
	}
	a := s.Activity
	rows.add("Answered", fmt.Sprintf("%d allowed, %d denied", a.Allowed, a.Denied))
	var left []string
	for _, rule := range slices.Sorted(maps.Keys(a.Left)) {
		left = append(left, fmt.Sprintf("%d %s", a.Left[rule], rule))
	}
	rows.add("Left to you", strings.Join(left, ", "))
	if a.Calls > 0 {
		rows.add("Model calls", fmt.Sprintf("%d, of %d ms on average; %d tokens in, %d out", a.Calls,
			a.LatencyMS/int64(a.Calls), a.InputTokens, a.OutputTokens))
	}
	for _, problem := range s.Problems {
		rows.add("Problem", problem)
	}
	return rows
}
