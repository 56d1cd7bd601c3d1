package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/runtime/guard"
	"github.com/ov-guard/ov/shared/verdict"
)

type listedRule struct {
	ID       string           `json:"id"`
	Guard    string           `json:"guard"`
	Decision verdict.Decision `json:"decision"`
	Summary  string           `json:"summary"`
	SafeWay  string           `json:"safe_way"`
	Stops    []string         `json:"stops"`
	Passes   []string         `json:"passes"`
}

func rulesCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "rules [ID...]",
		Short: "List the built-in rules, with examples",
		Long: "List the built-in rules, by the ids that the log and a policy use.\n" +
			"`ov detectors` lists what the secrets guard finds, and `ov policy show` what a policy changes.",
		Example: "  ov rules\n  ov rules git-force-push",
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			var ids []cobra.Completion
			for _, rule := range builtinRules() {
				ids = append(ids, cobra.CompletionWithDesc(rule.ID, rule.Summary))
			}
			return ids, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, ids []string) error {
			rules, err := chosenRules(ids)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd, rules)
			}
			for i, rule := range rules {
				if i > 0 {
					say(cmd, "")
				}
				say(cmd, "%s: %s (%s guard)", rule.ID, rule.Decision, rule.Guard)
				say(cmd, "  %s", strings.TrimSpace(rule.Summary+"\n  "+rule.SafeWay))
				for _, example := range rule.Stops {
					say(cmd, "    stops   %s", example)
				}
				for _, example := range rule.Passes {
					say(cmd, "    passes  %s", example)
				}
			}
			return nil
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func builtinRules() []listedRule {
	var all []listedRule
	for _, r := range guard.Rules() {
		all = append(all, listedRule{r.ID, r.Guard.String(), r.Decision, r.Summary, r.SafeWay, r.Stops, r.Passes})
	}
	for _, r := range verdict.CodedRules() {
		all = append(all, listedRule{r.ID, r.Guard, r.Decision, r.Summary, "", []string{}, []string{}})
	}
	return all
}

// chosenRules returns the rules with the given ids, or all of them.
func chosenRules(ids []string) ([]listedRule, error) {
	all := builtinRules()
	if len(ids) == 0 {
		return all, nil
	}
	var chosen []listedRule
	for _, id := range ids {
		i := slices.IndexFunc(all, func(rule listedRule) bool { return rule.ID == id })
		if i < 0 {
			return nil, withHint(fmt.Errorf("there is no built-in rule %q", id),
				"`ov rules` lists them all, and `ov detectors` the kinds of credential.")
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}
