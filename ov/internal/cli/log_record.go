package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/policy/document"
	"github.com/ov-guard/ov/ov/internal/policy/membership"
	"github.com/ov-guard/ov/runtime/audit"
	"github.com/ov-guard/ov/runtime/guard"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/verdict"
)

// showRecord is "ov log ID".
func showRecord(cmd *cobra.Command, home dirs.Home, id string, asJSON bool) error {
	records, _, err := audit.Of(home).Newest(1, audit.Filter{ID: id})
	if err != nil {
		return err
	} else if len(records) == 0 {
		return errNoSuchRecord()
	}
	r := records[0]
	if asJSON {
		return printJSON(cmd, r)
	}
	var rows labelled
	rows.add("Time", r.Time.Local().Format(time.DateTime))
	rows.add("Project", r.Project)
	rows.add("Agent", string(r.Agent))
	rows.add("Session", r.Session)
	rows.add("Call", strings.TrimSpace(r.Tool+" "+r.Summary))
	for _, ruling := range r.Rulings() {
		decision, layer := decisionText(ruling.Decision, ruling.Monitored), cmp.Or(ruling.Layer, "built-in")
		rows.add("Rule", fmt.Sprintf("%s: %s (%s guard, %s)", ruling.Rule, decision, ruling.Guard, layer))
	}
	// A record of 0.1 has no reason.
	rule, _ := guard.RuleByID(r.Rule)
	rows.add("Reason", cmp.Or(strings.TrimPrefix(r.Reason, "ov ("+r.Rule+"): "), rule.Summary))
	rows.add("Ways on", waysOn(r, membership.Load(home)))
	return printTable(cmd, rows)
}

func waysOn(r audit.Record, team *membership.Team) string {
	var ways string
	switch {
	case r.Call != "":
		ways = "`ov allow " + r.ID + "` lets this call through once.\n"
		ways += "`ov allow " + r.ID + " --always` lets it through for good.\n"
	case len(r.Fingerprints) > 0:
		ways = "`ov allow " + r.ID + "` accepts the values, if they are no credentials.\n"
	case r.Decision >= verdict.Ask && !r.Monitored:
		return whyNotLifted(r)
	}
	isYoursToTune := r.Layer == "" && document.IsBuiltin(r.Rule) && (team == nil || !team.Enforcing)
	if r.Decision >= verdict.Rewrite && isYoursToTune {
		ways += "`" + r.Rule + ` = "off"` + "` under [builtin] in your policy switches the rule off."
	}
	return ways
}
