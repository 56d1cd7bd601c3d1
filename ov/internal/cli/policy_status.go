package cli

import (
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/doctor"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/ov/internal/policy/bundle"
	"github.com/ov-guard/ov/ov/internal/policy/membership"
	"github.com/ov-guard/ov/ov/internal/weburl"
	"github.com/ov-guard/ov/shared/dirs"
)

// teamStatus is the answer to "ov policy status --json".
type teamStatus struct {
	Joined   bool           `json:"joined"`
	Source   string         `json:"source,omitempty"`
	Keys     []string       `json:"keys,omitempty"`
	SignedBy string         `json:"signed_by,omitempty"`
	Serial   int64          `json:"serial,omitempty"`
	Mode     string         `json:"mode,omitempty"`
	Expires  time.Time      `json:"expires,omitzero"`
	Expired  bool           `json:"expired"`
	LastSync time.Time      `json:"last_sync,omitzero"`
	Issues   []policy.Issue `json:"issues,omitempty"`
}

func statusOf(home dirs.Home, t *membership.Team) teamStatus {
	status := teamStatus{
		Joined:   true,
		Source:   weburl.Display(t.Source),
		Serial:   t.Serial,
		LastSync: membership.LastAttempt(home).Time,
	}
	for _, key := range t.Keys {
		status.Keys = append(status.Keys, bundle.KeyID(key.ID()))
	}
	if t.Policy != nil {
		status.SignedBy, status.Serial, status.Mode = t.Bundle.KeyID, t.Bundle.Serial, string(t.Policy.Mode)
		status.Expires, status.Expired = t.Bundle.Expires, t.Bundle.Expired()
	}
	health := doctor.PolicyHealth(home, policy.TeamStack(t))
	status.Issues = slices.Concat(health.Problems, health.Warnings)
	return status
}

func policyStatusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show the team's bundle and the last sync",
		Long: "Show the team's bundle and the last sync, with no use of the network.\n" +
			"Exits 1 if there is no valid bundle, or it has expired.",
		Example: "  ov policy status\n  ov policy status --json",
		Args:    noArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			home, err := dirs.UserHome()
			if err != nil {
				return err
			}
			var status teamStatus
			t := membership.Load(home)
			if t != nil {
				status = statusOf(home, t)
			}
			switch {
			case asJSON:
				err = printJSON(cmd, status)
			case t == nil:
				say(cmd, "You have not joined a team. "+joinHint)
			default:
				err = printStatus(cmd, t, status)
			}
			return foundIf(t != nil && (t.Policy == nil || status.Expired), err)
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func printStatus(cmd *cobra.Command, t *membership.Team, status teamStatus) error {
	rows := [][]string{{"Source", status.Source}, {"Pinned keys", strings.Join(status.Keys, ", ")}}
	if t.Policy != nil {
		rows = append(rows, []string{"Bundle", describeBundle(t)}, []string{"Signed by", status.SignedBy})
	}
	if !status.LastSync.IsZero() {
		rows = append(rows, []string{"Last sync", status.LastSync.Local().Format(time.DateTime)})
	}
	err := printTable(cmd, rows)
	for _, issue := range status.Issues {
		say(cmd, "\nWarning: %v", issue)
	}
	return err
}
