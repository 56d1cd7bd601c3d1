package cli

import (
	"fmt"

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
		Short: "List the rules for commands, files and fetches, with examples",
		Long: "Rules lists the built-in rules of the files, commands and fetch guards.\n" +
			"`ov detectors` lists what the secrets guard finds, and `ov policy show` what a policy changes.",
		Example: "  ov rules\n  ov rules git-force-push",
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			var ids []cobra.Completion
			for _, rule := range guard.Rules() {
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
				say(cmd, "  %s\n  %s", rule.Summary, rule.SafeWay)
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

// chosenRules returns the rules with the given ids, or all of them.
func chosenRules(ids []string) ([]listedRule, error) {
	var rules []guard.Rule
	for _, id := range ids {
		rule, ok := guard.RuleByID(id)
		if !ok {
			return nil, withHint(fmt.Errorf("there is no built-in rule %q", id), "`ov rules` lists them all.")
		}
		rules = append(rules, rule)
	}
	if len(ids) == 0 {
		rules = guard.Rules()
	}
	listed := make([]listedRule, len(rules))
	for i, r := range rules {
		listed[i] = listedRule{r.ID, r.Guard.String(), r.Decision, r.Summary, r.SafeWay, r.Stops, r.Passes}
	}
	return listed, nil
}
