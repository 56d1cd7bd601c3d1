package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/runtime/allowance"
	"github.com/ov-guard/ov/runtime/audit"
	"github.com/ov-guard/ov/runtime/guard"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

type allowOptions struct{ always, yes, asJSON bool }

func allowCommand() *cobra.Command {
	var o allowOptions
	var list bool
	var remove string
	cmd := &cobra.Command{
		Use:   "allow [ID | FILE:LINE]",
		Short: "Let a stopped call through, or accept a value that is no credential",
		Long: "Lift a stop in this project: the last one, one from `ov log`, or a finding of `ov scan`.\n" +
			"A value is accepted for good. A call passes once within ten minutes, or with --always for good.\n" +
			"A team's rules and the catastrophes cannot be lifted.",
		Example: "  ov allow\n  ov allow 3f9c1a7be204 --always\n  ov allow testdata/login.json:12\n" +
			"  ov allow --list\n  ov allow --remove 3f9c1a7be204",
		Args: takesBetween(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			at, err := here()
			if err != nil {
				return err
			}
			set := allowance.Of(at.Home, at.Project)
			removing := cmd.Flags().Changed("remove")
			switch {
			case len(args) > 0 && (list || removing):
				return withHint(errors.New("--list and --remove take no further argument"), helpHint(cmd))
			case list:
				return listAllowances(cmd, set, o.asJSON)
			case removing:
				return removeAllowances(cmd, set, remove)
			}
			record, err := recordToAllow(at, set, strings.Join(args, ""))
			if err != nil {
				return err
			}
			return o.allow(cmd, at, set, record)
		},
	}
	cmd.Flags().BoolVar(&o.always, "always", false, "let the call through every time")
	cmd.Flags().BoolVarP(&o.yes, "yes", "y", false, "do not ask first")
	cmd.Flags().BoolVar(&list, "list", false, "list this project's allowances")
	cmd.Flags().StringVar(&remove, "remove", "", "withdraw the allowance with this `ID` or fingerprint")
	jsonFlag(cmd, &o.asJSON)
	cmd.MarkFlagsMutuallyExclusive("list", "remove", "always")
	return cmd
}

func (o allowOptions) allow(cmd *cobra.Command, at event.Place, set *allowance.Set, record audit.Record) error {
	what, rules := countOf(len(record.Fingerprints), "value"), valueRule(record)
	report := map[string]any{"id": record.ID, "rule": rules, "values": len(record.Fingerprints)}
	add := func() error { return set.Add(record.ID, rules, record.Fingerprints) }
	if record.Call != "" {
		call := allowance.Call{Summary: record.Summary, Rules: stoppingRules(record)}
		if !o.always {
			call.Expires = time.Now().Add(allowance.OnceLife).UTC().Truncate(time.Second)
		}
		what, rules = describeCall(call), strings.Join(call.Rules, ", ")
		report["call"], report["rule"], report["values"] = call, record.Rule, 0
		add = func() error { return set.AddCall(record.ID, record.Call, call) }
	}
	grant := printable(fmt.Sprintf("%s (%s) in %s", what, rules, at.Project))
	if !o.yes && isTerminalFile(os.Stdin) && !confirmed(cmd, "Allow "+grant+"?") {
		warn(cmd, "nothing was allowed")
		return exitFound
	}
	if err := add(); err != nil {
		return err
	}
	if o.asJSON {
		return printJSON(cmd, report)
	}
	say(cmd, "Allowed %s. Undo it with `ov allow --remove %s`.", grant, record.ID)
	if record.Call == "" && len(stoppingRules(record)) > 1 {
		warn(cmd, "another rule stopped the call too; if it does so again, `ov log ID` has the ways on")
	}
	return nil
}

// valueRule returns the rule that found a record's values, which need not be the one that decided.
func valueRule(record audit.Record) string {
	for _, r := range record.Rulings() {
		if _, aboutCall := guard.RuleByID(r.Rule); !aboutCall && r.Guard != policy.Guard {
			return r.Rule
		}
	}
	return record.Rule
}

func stoppingRules(record audit.Record) []string {
	var rules []string
	for _, r := range record.Rulings() {
		if r.Decision >= verdict.Ask && !r.Monitored {
			rules = append(rules, r.Rule)
		}
	}
	return rules
}
