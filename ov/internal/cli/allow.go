package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/runtime/allowance"
	"github.com/ov-guard/ov/runtime/audit"
	"github.com/ov-guard/ov/runtime/guard"
	"github.com/ov-guard/ov/shared/dirs"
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
		Args: cobra.MaximumNArgs(1),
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
	what, rules := countOf(len(record.Fingerprints), "value"), record.Rule
	report := map[string]any{"id": record.ID, "rule": record.Rule, "values": len(record.Fingerprints)}
	add := func() error { return set.Add(record.ID, record.Rule, record.Fingerprints) }
	if record.Call != "" {
		call := allowance.Call{Summary: record.Summary, Rules: stoppingRules(record)}
		if !o.always {
			call.Expires = time.Now().Add(allowance.OnceLife).UTC().Truncate(time.Second)
		}
		what, rules = describeCall(call), strings.Join(call.Rules, ", ")
		report["call"], report["values"] = call, 0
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
	return nil
}

// confirmed asks a question on the terminal. Anything but a yes is a no.
func confirmed(cmd *cobra.Command, question string) bool {
	_, _ = fmt.Fprint(cmd.ErrOrStderr(), question+" [y/N] ")
	answer, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n')
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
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

// recordToAllow finds the stop that the argument names. Errors do not repeat it, in case it is a value.
func recordToAllow(at event.Place, set *allowance.Set, argument string) (audit.Record, error) {
	if strings.Contains(argument, ":") {
		return recordOfLine(at, set, argument)
	}
	filter := audit.Filter{ID: argument}
	if argument == "" {
		filter = audit.Filter{Project: at.Project, Test: isStop}
	}
	records, _, err := audit.Of(at.Home).Newest(1, filter)
	switch {
	case err != nil:
		return audit.Record{}, err
	case len(records) == 0 && argument == "":
		return audit.Record{}, withHint(errors.New("nothing has been denied or asked about in "+at.Project),
			"Run it in the project where the stop happened, or name a decision from `ov log`.")
	case len(records) == 0:
		return audit.Record{}, errNoSuchRecord()
	}
	record := records[0]
	if dirs.ProjectKey(record.Project) != dirs.ProjectKey(at.Project) {
		return record, withHint(errors.New("that decision was made in another project"),
			"Run `ov allow` in "+record.Project+".")
	}
	if record.Call == "" && len(record.Fingerprints) == 0 {
		err := fmt.Errorf("decision %s (%s) cannot be lifted", record.ID, record.Rule)
		return record, withHint(err, whyNotLifted(record))
	}
	return record, nil
}

// isStop passes over the question that is asked when the agent itself runs this command.
func isStop(r audit.Record) bool {
	aboutAllowing := r.Rule == guard.SelfPrefix+"weaken" && strings.Contains(r.Summary, "ov allow")
	return r.Decision >= verdict.Ask && !aboutAllowing
}

func errNoSuchRecord() error {
	return withHint(errors.New("the log has no decision with that id"), "Take the id from `ov log --here`.")
}

// whyNotLifted explains a record that has neither a call nor a value to accept.
func whyNotLifted(r audit.Record) string {
	rule, _ := guard.RuleByID(r.Rule)
	switch {
	case r.Decision < verdict.Ask || r.Monitored:
		return "It stopped nothing."
	case rule.Lift == verdict.Never:
		return "ov never lets an agent do this. If you mean it, run the command yourself."
	case r.Guard == verdict.FailureGuard:
		return "The call could not be checked, so nobody knows what it would do."
	case slices.ContainsFunc(r.Rulings(), func(r audit.Ruling) bool { return r.Layer == string(policy.Team) }):
		return "A team's rule is the team's to change."
	}
	return "If your team governs the guards, it is theirs to change. Otherwise see `ov policy init`, or do it yourself."
}
