package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/judge"
	"github.com/ov-guard/ov/ov/internal/scan"
	"github.com/ov-guard/ov/runtime/allowance"
	"github.com/ov-guard/ov/runtime/audit"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

func allowCommand() *cobra.Command {
	var list, asJSON bool
	var remove string
	cmd := &cobra.Command{
		Use:   "allow [ID | FILE:LINE]",
		Short: "Accept values that were wrongly taken for credentials",
		Long: "Accept, in this project, exactly the values behind a decision in `ov log`, or those that `ov scan` finds on a line.\n" +
			"With no argument it takes this project's last denial. Only keyed fingerprints are stored, outside the repository.",
		Example: "  ov allow\n  ov allow 3f9c1a7be204\n  ov allow testdata/login.json:12\n  ov allow --list\n  ov allow --remove 3f9c1a7be204",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			at, err := here()
			if err != nil {
				return err
			}
			set := allowance.Of(at.Home, at.Project)
			removing := cmd.Flags().Changed("remove")
			switch {
			case len(args) > 0 && (list || removing):
				return withHint(errors.New("--list and --remove take no further argument"), "See `ov allow --help`.")
			case list:
				return listAllowances(cmd, set, asJSON)
			case removing:
				return removeAllowances(cmd, set, remove)
			}
			record, err := recordToAllow(at, set, strings.Join(args, ""))
			if err == nil {
				err = set.Add(record.ID, record.Rule, record.Fingerprints)
			}
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd, map[string]any{"id": record.ID, "rule": record.Rule, "values": len(record.Fingerprints)})
			}
			say(cmd, "Allowed %s (%s) in %s. Undo it with `ov allow --remove %s`.", countOf(len(record.Fingerprints), "value"), record.Rule, at.Project, record.ID)
			return nil
		},
	}
	cmd.Flags().BoolVar(&list, "list", false, "list this project's allowances")
	cmd.Flags().StringVar(&remove, "remove", "", "withdraw the allowance with this `ID` or fingerprint")
	jsonFlag(cmd, &asJSON)
	cmd.MarkFlagsMutuallyExclusive("list", "remove")
	return cmd
}

// recordToAllow finds the values that the argument names. Errors do not repeat it, in case it is the value itself.
func recordToAllow(at event.Place, set *allowance.Set, argument string) (audit.Record, error) {
	if strings.Contains(argument, ":") {
		return recordOfLine(at, set, argument)
	}
	filter := audit.Filter{ID: argument}
	if argument == "" {
		filter = audit.Filter{Project: at.Project, Decision: verdict.Deny}
	}
	records, _, err := audit.Of(at.Home).Newest(1, filter)
	if err != nil {
		return audit.Record{}, err
	}
	if len(records) > 0 {
		record := records[0]
		switch {
		case dirs.ProjectKey(record.Project) != dirs.ProjectKey(at.Project):
			return record, withHint(errors.New("that decision was made in another project"), "Run `ov allow` in "+record.Project+".")
		case len(record.Fingerprints) == 0:
			return record, withHint(fmt.Errorf("decision %s (%s) has no value to accept", record.ID, record.Rule),
				"Name another from `ov log --here`, or change the rule in your policy (`ov policy init`). A team's rule is the team's to change.")
		}
		return record, nil
	}
	if argument == "" {
		return audit.Record{}, withHint(errors.New("nothing has been denied in "+at.Project), "Run it in the project where the block happened, or name a decision from `ov log`.")
	}
	return audit.Record{}, withHint(errors.New("the log has no decision with that id"), "Take the id from `ov log --here`.")
}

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
	rows := [][]string{{"ID", "ALLOWED", "RULE", "FINGERPRINT"}}
	for _, a := range allowances {
		rows = append(rows, []string{a.ID, a.Time.Local().Format(time.DateTime), a.Rule, a.Fingerprint})
	}
	return printTable(cmd, rows)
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
	say(cmd, "Removed the allowance of %s.", countOf(len(allowances), "value"))
	return nil
}

// recordOfLine stands in for a denial of the values that start at FILE:LINE, which a column may follow.
func recordOfLine(at event.Place, set *allowance.Set, position string) (audit.Record, error) {
	const hint = "Give FILE:LINE as `ov scan` prints it."
	parts := regexp.MustCompile(`^(.+?):(\d+)(:\d+)?:?$`).FindStringSubmatch(position)
	if parts == nil {
		return audit.Record{}, withHint(errors.New("the argument is neither an id nor FILE:LINE"), hint)
	}
	line, _ := strconv.Atoi(parts[2])
	scanner, err := judge.Scanner(at)
	if err != nil {
		return audit.Record{}, err
	}
	scanner.BlockAt = verdict.Medium
	v := verdict.Verdict{Decision: verdict.Deny}
	var keyErr error
	file, err := os.Open(parts[1])
	if err == nil {
		defer func() { _ = file.Close() }()
		err = scan.Values(file, scanner.Findings, func(f scan.Finding, value string) {
			if f.Line == line && scanner.Allowable(f.Detector) {
				var fingerprint string
				fingerprint, keyErr = set.Fingerprint(value)
				v.Rule, v.Fingerprints = f.Detector, append(v.Fingerprints, fingerprint)
			}
		})
	}
	switch {
	case err != nil:
		return audit.Record{}, withHint(fmt.Errorf("cannot read the file: %w", cmp.Or(errors.Unwrap(err), err)), hint)
	case len(v.Fingerprints) == 0:
		return audit.Record{}, withHint(errors.New("that line has no finding, or it is allowed already, or only your team can allow it"), hint)
	}
	record, _ := audit.NewRecord(&event.Event{Place: at}, []verdict.Verdict{v})
	return record, keyErr
}
