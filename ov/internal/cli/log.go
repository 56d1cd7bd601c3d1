package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/runtime/audit"
	"github.com/ov-guard/ov/shared/verdict"
)

// followInterval is how often --follow looks for new records.
const followInterval = 200 * time.Millisecond

func logCommand() *cobra.Command {
	var (
		filter                               audit.Filter
		last                                 int
		thisProject, summary, follow, asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "log [ID]",
		Short: "Show what ov decided",
		Long:  "Show the decision log, oldest first. With an ID, show that decision's reason and the ways on.",
		Example: "  ov log --here --last 10\n  ov log 3f9c1a7be204\n" +
			"  ov log --since 7d --summary\n  ov log --follow --json",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 && strings.Trim(args[0], "0123456789abcdefABCDEF") == "" && args[0] != "" {
				return nil
			}
			return noUnknownCommand(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			at, err := here()
			if err != nil {
				return err
			}
			if last < 0 {
				return errors.New("--last takes a count of 1 or more")
			}
			if thisProject {
				filter.Project = at.Project
			}
			log := audit.Of(at.Home)
			if len(args) == 1 {
				return showRecord(cmd, at.Home, args[0], asJSON)
			}
			records, cursor, err := log.Newest(cmp.Or(last, math.MaxInt), filter)
			if err != nil {
				return err
			}
			if summary {
				return printSummary(cmd, records, asJSON)
			}
			if len(records) == 0 && !follow && !asJSON {
				warn(cmd, "no decisions to show")
			}
			for headed := false; ; time.Sleep(followInterval) {
				if err := printRecords(cmd, records, asJSON, !headed); err != nil || !follow {
					return err
				}
				headed = headed || len(records) > 0
				if records, cursor, err = log.Select(cursor, filter); err != nil {
					return err
				}
			}
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&thisProject, "here", false, "only this project")
	flags.StringVar(&filter.Session, "session", "", "only the agent's session with this `ID`")
	flags.Func("agent", "only the agent with this `NAME`", func(name string) error {
		profile, err := agentNamed(name)
		if err == nil {
			filter.Agent = string(profile.ID)
		}
		return err
	})
	flags.StringVar(&filter.Tool, "tool", "", "only the tool with this `NAME`")
	flags.StringVar(&filter.Guard, "guard", "", "only the guard with this `NAME`")
	flags.StringVar(&filter.Rule, "rule", "", "only the rule with this `ID`")
	flags.Func("decision", "only this `DECISION`: deny, ask, rewrite, allow or log", func(name string) error {
		if filter.Decision.UnmarshalText([]byte(name)) != nil || filter.Decision == verdict.None {
			return errors.New("the log holds deny, ask, rewrite, allow and log")
		}
		return nil
	})
	const since = "only records newer than `WHEN`: an age such as 90m or 7d, or a date"
	flags.Func("since", since, func(when string) (err error) {
		filter.Since, err = parseSince(when, time.Now())
		return err
	})
	flags.IntVarP(&last, "last", "n", 0, "only the newest `N` records")
	flags.BoolVar(&summary, "summary", false, "count the records by rule")
	flags.BoolVarP(&follow, "follow", "f", false, "go on showing records as they are added")
	jsonFlag(cmd, &asJSON)
	cmd.MarkFlagsMutuallyExclusive("summary", "follow")
	cmd.SuggestionsMinimumDistance = 2
	cmd.AddCommand(logExportCommand())
	return cmd
}

func parseSince(when string, now time.Time) (time.Time, error) {
	if age, ok := parseSpan(when); ok {
		return now.Add(-age), nil
	}
	for _, layout := range []string{time.DateOnly, time.DateTime, time.RFC3339} {
		if date, err := time.ParseInLocation(layout, when, now.Location()); err == nil {
			return date, nil
		}
	}
	return time.Time{}, errors.New("give an age such as 90m or 7d, or a date such as " + now.Format(time.DateOnly))
}

// printRecords prints JSON Lines rather than an array, which --follow could never close.
func printRecords(cmd *cobra.Command, records []audit.Record, asJSON, heading bool) error {
	if asJSON {
		encoder := json.NewEncoder(cmd.OutOrStdout())
		for _, record := range records {
			if err := encoder.Encode(record); err != nil {
				return err
			}
		}
		return nil
	}
	var rows [][]string
	if heading && len(records) > 0 {
		rows = append(rows, []string{"ID", "TIME", "DECISION", "GUARD", "RULE", "TOOL", "PROJECT", "AGENT", "CALL"})
	}
	for _, r := range records {
		rule := r.Rule
		if len(r.Also) > 0 {
			rule += " +" + strconv.Itoa(len(r.Also))
		}
		decision := decisionText(r.Decision, r.Monitored)
		if r.Layer == audit.Lifted {
			decision = "lifted"
		}
		rows = append(rows, []string{
			r.ID, r.Time.Local().Format(time.DateTime), decision, r.Guard, rule,
			cmp.Or(r.Tool, "-"), r.Project, cmp.Or(string(r.Agent), "-"), r.Summary,
		})
	}
	return printTable(cmd, rows)
}

func decisionText(decision verdict.Decision, monitored bool) string {
	if monitored {
		return "would " + decision.String()
	}
	return decision.String()
}
