package cli

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/shell"
	"github.com/ov-guard/ov/ov/internal/judge"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/runtime/guard"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

func checkCommand() *cobra.Command {
	var chosen checkedCall
	var asJSON, replaying bool
	options := hookcmd.Defaults()
	cmd := &cobra.Command{
		Use:   "check {COMMAND | --read PATH | --write PATH | --fetch URL | --replay TRANSCRIPT...}",
		Short: "Say what the guards make of a command, without running it",
		Long: "Check prints the verdict on a call, the rules that it breaks and the effects behind them.\n" +
			"It runs nothing. A COMMAND of - is read from standard input.\n\n" +
			"The exit status is 0 if the call would go ahead, and 1 if it would be stopped.",
		Example: "  ov check 'git push --force'\n  ov check --read .env\n  ov check --fetch http://10.0.0.1/\n" +
			"  ov check --replay ~/.claude/projects",
		RunE: func(cmd *cobra.Command, args []string) error {
			if replaying {
				return replay(cmd, args, options, asJSON)
			}
			call, err := chosen.call(cmd, args)
			if err != nil {
				return err
			}
			return check(cmd, call, options, asJSON)
		},
	}
	cmd.Flags().StringVar(&chosen.read, "read", "", "check a Read of the file at `PATH`")
	cmd.Flags().StringVar(&chosen.write, "write", "", "check a Write to the file at `PATH`")
	cmd.Flags().StringVar(&chosen.fetch, "fetch", "", "check a WebFetch of `URL`")
	cmd.Flags().BoolVar(&replaying, "replay", false, "report what would have been stopped in agents' past transcripts")
	cmd.MarkFlagsMutuallyExclusive("read", "write", "fetch", "replay")
	guardsFlag(cmd, &options.Guards)
	blockAtFlag(cmd, &options.BlockAt)
	jsonFlag(cmd, &asJSON)
	return cmd
}

// checkReport is the answer of "ov check".
type checkReport struct {
	Decision verdict.Decision `json:"decision"`
	// Rule is the one that decides.
	Rule     string          `json:"rule,omitempty"`
	Verdicts []checkVerdict  `json:"verdicts"`
	Programs []string        `json:"programs"`
	Effects  []checkedEffect `json:"effects"`
	Problem  effect.Problem  `json:"problem,omitempty"`
}

type checkVerdict struct {
	Decision  verdict.Decision `json:"decision"`
	Guard     string           `json:"guard"`
	Rule      string           `json:"rule"`
	Layer     string           `json:"layer"`
	Monitored bool             `json:"monitored,omitempty"`
	Reason    string           `json:"reason,omitempty"`
	Notice    string           `json:"notice,omitempty"`
}

type checkedEffect struct {
	effect.Effect
	Rules []string `json:"rules,omitempty"`
}

// checkedCall is the flags that name a call other than a command.
type checkedCall struct{ read, write, fetch string }

func (c checkedCall) call(cmd *cobra.Command, args []string) (*event.Event, error) {
	at, err := here()
	if err != nil {
		return nil, err
	}
	named := slices.Concat(args, []string{c.read, c.write, c.fetch})
	named = slices.DeleteFunc(named, func(text string) bool { return text == "" })
	if len(named) != 1 {
		return nil, withHint(errors.New("check takes one command, path or URL"),
			"Quote a command as a whole: ov check 'git push --force'")
	}
	switch {
	case c.read != "":
		return event.NewRead(at, c.read), nil
	case c.write != "":
		return event.NewWrite(at, c.write, ""), nil
	case c.fetch != "":
		return event.NewFetch(at, c.fetch), nil
	case named[0] != "-":
		return event.NewRun(at, named[0]), nil
	}
	// One byte past the limit is enough to get the verdict on a command that is too large.
	text, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), shell.MaxSize+1))
	return event.NewRun(at, strings.TrimPrefix(string(text), "\ufeff")), err
}

func check(cmd *cobra.Command, call *event.Event, options hookcmd.Options, asJSON bool) (err error) {
	report := reportOn(facts.Of(call), policy.At(call.Place).Under(options))
	if asJSON {
		err = printJSON(cmd, report)
	} else {
		err = printCheck(cmd, report)
	}
	if err == nil && report.Decision >= verdict.Ask {
		return exitFound
	}
	return err
}

func reportOn(c *facts.Call, rules policy.Rules) checkReport {
	verdicts, settings := judge.Check(c, rules), rules.Tunings(c)[0].Settings
	scanner := settings.Scanner(c.Place)
	scanner.Known = c.Secrets
	hide := scanner.Redact
	deciding, script := verdict.Strictest(verdicts), c.Effects()
	report := checkReport{
		Decision: deciding.Decision, Rule: deciding.Rule, Problem: script.Problem,
		Verdicts: []checkVerdict{}, Programs: []string{}, Effects: []checkedEffect{},
	}
	for _, v := range verdicts {
		report.Verdicts = append(report.Verdicts, checkVerdict{
			v.Decision, v.Guard, v.Rule, cmp.Or(v.Layer, "built-in"), v.Monitored, v.Explanation(), v.Notice,
		})
	}
	slices.SortStableFunc(report.Verdicts, func(a, b checkVerdict) int { return cmp.Compare(b.Decision, a.Decision) })
	for _, command := range script.Commands {
		report.Programs = append(report.Programs, hide(command.Program))
	}
	for _, e := range script.Effects {
		broken := guard.Breaks(c, settings, e)
		e.Path, e.Host, e.From.Name = hide(e.Path), hide(e.Host), hide(e.From.Name)
		e.Matching, e.From.Matching = hide(e.Matching), hide(e.From.Matching)
		report.Effects = append(report.Effects, checkedEffect{e, broken})
	}
	return report
}

func printCheck(cmd *cobra.Command, report checkReport) error {
	if !slices.ContainsFunc(report.Verdicts, func(v checkVerdict) bool { return !v.Monitored && v.Rule != "" }) {
		say(cmd, "%s", report.Decision)
	}
	for _, v := range report.Verdicts {
		if v.Rule != "" {
			monitored := ""
			if v.Monitored {
				monitored = ", only monitored"
			}
			say(cmd, "%s: %s (%s guard, %s%s)", v.Decision, printable(v.Rule), v.Guard, v.Layer, monitored)
		}
		reason := strings.TrimPrefix(v.Reason, "ov ("+v.Rule+"): ")
		for line := range strings.Lines(strings.TrimSpace(reason + "\n" + v.Notice)) {
			say(cmd, "  %s", strings.TrimSpace(line))
		}
	}
	var rows [][]string
	if len(report.Programs) > 0 {
		rows = append(rows, []string{"  run", strings.Join(report.Programs, ", ")})
	}
	if report.Problem != "" {
		rows = append(rows, []string{"  stop", "the command is " + string(report.Problem)})
	}
	for _, e := range report.Effects {
		row := []string{"  " + string(e.Kind), e.Object()}
		if len(e.Rules) > 0 {
			row[1] += "  <- " + strings.Join(e.Rules, ", ")
		}
		recent := rows[max(0, len(rows)-8):]
		if !slices.ContainsFunc(recent, func(earlier []string) bool { return slices.Equal(earlier, row) }) {
			rows = append(rows, row)
		}
	}
	if len(rows) > 0 {
		say(cmd, "effects:")
	}
	return printTable(cmd, rows)
}
