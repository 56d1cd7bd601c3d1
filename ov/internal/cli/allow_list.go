package cli

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/runtime/allowance"
)

func listAllowances(cmd *cobra.Command, set *allowance.Set, asJSON bool) error {
	allowances, err := set.List()
	switch {
	case err != nil:
		return err
	case asJSON:
		return printJSON(cmd, allowances)
	case len(allowances) == 0:
		warn(cmd, "nothing is allowed in this project")
		return nil
	}
	rows := [][]string{{"ID", "ALLOWED", "RULE", "FINGERPRINT", "WHAT"}}
	for _, a := range allowances {
		rows = append(rows, []string{a.ID, a.Time.Local().Format(time.DateTime), a.Rule, a.Fingerprint, allowed(a)})
	}
	return printTable(cmd, rows)
}

func allowed(a allowance.Allowance) string {
	if a.Call == nil {
		return "a value"
	}
	return describeCall(*a.Call)
}

func describeCall(call allowance.Call) string {
	what := "the call"
	if call.Summary != "" {
		what = "`" + call.Summary + "`"
	}
	if call.Expires.IsZero() {
		return what + " for good"
	}
	return what + " once, until " + call.Expires.Local().Format("15:04")
}

func removeAllowances(cmd *cobra.Command, set *allowance.Set, id string) error {
	allowances, err := set.List()
	if err != nil {
		return err
	}
	allowances = slices.DeleteFunc(allowances, func(a allowance.Allowance) bool {
		return !strings.EqualFold(a.ID, id) && !strings.EqualFold(a.Fingerprint, id)
	})
	if len(allowances) == 0 {
		return withHint(errors.New("this project has no allowance with that id"), "See `ov allow --list`.")
	}
	for _, a := range allowances {
		if err := set.Remove(a); err != nil {
			return err
		}
	}
	what := countOf(len(allowances), "value")
	if allowances[0].Call != nil {
		what = allowed(allowances[0])
	}
	say(cmd, "Removed the allowance of %s.", printable(what))
	return nil
}
