package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/agents"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/ov/internal/policy/document"
)

// layerProblems lists what keeps a layer from being read, and its settings that have no effect.
func layerProblems(stack policy.Stack, l *policy.Layer) document.Problems {
	problems := document.Problems{}
	switch mistakes, inText := errors.AsType[document.Problems](l.Err); {
	case l.Err == nil:
	case stack.Team != nil && l.Owner == policy.Team:
		problems = document.Problems{{Message: l.Err.Error() + "; run `" + stack.Team.Mend + "`"}}
	case inText:
		problems = mistakes
	default:
		problems = document.Problems{{Message: l.Err.Error()}}
	}
	for _, setting := range stack.Ignored(l) {
		problems = append(problems, document.Problem{Message: setting + " has no effect: " + l.Limit()})
	}
	return problems
}

func sayProblems(cmd *cobra.Command, source string, problems document.Problems) {
	for _, p := range problems {
		if p.Line == 0 {
			say(cmd, "%s: %s", source, p.Message)
		} else {
			say(cmd, "%s: line %d: %s", source, p.Line, p.Message)
		}
	}
}

func policyCheckCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "check [FILE...]",
		Short: "Find the mistakes in a policy",
		Long: "Read each FILE, or every policy that applies here.\n" +
			"Exits 1 if one has a mistake or a setting with no effect.",
		Example: "  ov policy check\n  ov policy check team.toml",
		RunE: func(cmd *cobra.Command, args []string) error {
			_, stack, err := policyStack(args)
			if err != nil {
				return err
			}
			type checked struct {
				Source   string            `json:"source"`
				Problems document.Problems `json:"problems"`
			}
			report := []checked{}
			for _, l := range stack.Layers {
				report = append(report, checked{l.Source, layerProblems(stack, l)})
			}
			found := slices.ContainsFunc(report, func(c checked) bool { return len(c.Problems) > 0 })
			if asJSON {
				return foundIf(found, printJSON(cmd, report))
			}
			for i, c := range report {
				if len(c.Problems) == 0 {
					say(cmd, "%s: ok (%s)", c.Source, stack.Describe(stack.Layers[i]))
				}
				sayProblems(cmd, c.Source, c.Problems)
			}
			if len(report) == 0 {
				say(cmd, noPolicy)
			}
			return foundIf(found, nil)
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func policyTestCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "test [FILE...]",
		Short: "Run the examples of a policy's rules and detectors",
		Long: "Try each rule and detector on its own matches and ignores. No command is executed.\n" +
			"Exits 1 if an example fails.",
		Example: "  ov policy test\n  ov policy test team.toml",
		RunE: func(cmd *cobra.Command, args []string) error {
			at, stack, err := policyStack(args)
			if err != nil {
				return err
			}
			trials := []policy.Trial{}
			for _, l := range stack.Layers {
				if l.Err != nil {
					return withHint(fmt.Errorf("%s: %w", l.Source, l.Err), "`ov policy check` lists each problem.")
				}
				trials = append(trials, l.Test(at, agents.Describe)...)
			}
			failed := slices.DeleteFunc(slices.Clone(trials), func(trial policy.Trial) bool { return trial.Passed })
			if asJSON {
				return foundIf(len(failed) > 0, printJSON(cmd, trials))
			}
			for _, trial := range failed {
				say(cmd, "FAIL %s", trial)
			}
			if len(trials) == 0 {
				say(cmd, "There are no examples to run. Give a rule matches = [...] and ignores = [...].")
			} else {
				say(cmd, "%d of %d examples passed.", len(trials)-len(failed), len(trials))
			}
			return foundIf(len(failed) > 0, nil)
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}
