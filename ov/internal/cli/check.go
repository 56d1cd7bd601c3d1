package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/shell"
	"github.com/ov-guard/ov/ov/internal/judge"
	"github.com/ov-guard/ov/runtime/claudecode"
	"github.com/ov-guard/ov/runtime/guard"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

func checkCommand() *cobra.Command {
	var read, write, fetch string
	var asJSON, replaying bool
	options := hookcmd.Defaults()
	cmd := &cobra.Command{
		Use:   "check {COMMAND | --read PATH | --write PATH | --fetch URL | --replay TRANSCRIPT...}",
		Short: "Say what the guards make of a command, without running it",
		Long: "Check prints the verdict on a call, the rules that it breaks and the effects behind them.\n" +
			"It runs nothing. A COMMAND of - is read from standard input.\n\n" +
			"The exit status is 0 if the call would go ahead, and 1 if it would be stopped.",
		Example: "  ov check 'git push --force'\n  ov check --read .env\n  ov check --fetch http://10.0.0.1/\n  ov check --replay ~/.claude/projects",
		RunE: func(cmd *cobra.Command, args []string) error {
			if replaying {
				return replay(cmd, args, options, asJSON)
			}
			tool, field, value := "Bash", "command", strings.Join(args, "")
			for _, other := range [...]struct{ tool, field, value string }{
				{"Read", "file_path", read}, {"Write", "file_path", write}, {"WebFetch", "url", fetch},
			} {
				if other.value != "" {
					tool, field, value, args = other.tool, other.field, other.value, append(args, other.value)
				}
			}
			if len(args) != 1 || value == "" {
				return withHint(errors.New("check takes one command, path or URL"), "Quote a command as a whole: ov check 'git push --force'")
			}
			if tool == "Bash" && value == "-" {
				// One byte past the limit is enough to get the verdict on a command that is too large.
				text, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), shell.MaxSize+1))
				if err != nil {
					return err
				}
				value = strings.TrimPrefix(string(text), "\ufeff")
			}
			return check(cmd, tool, map[string]string{field: value}, options, asJSON)
		},
	}
	cmd.Flags().StringVar(&read, "read", "", "check a Read of the file at `PATH`")
	cmd.Flags().StringVar(&write, "write", "", "check a Write to the file at `PATH`")
	cmd.Flags().StringVar(&fetch, "fetch", "", "check a WebFetch of `URL`")
	cmd.Flags().BoolVar(&replaying, "replay", false, "report what would have been stopped in past Claude Code transcripts")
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

func check(cmd *cobra.Command, tool string, input map[string]string, options hookcmd.Options, asJSON bool) error {
	at, err := here()
	if err != nil {
		return err
	}
	arguments, err := json.Marshal(input)
	if err != nil {
		return err
	}
	e, err := claudecode.ToolCall(tool, arguments, claudecode.Place{Dir: at.dir, Home: at.home})
	if err != nil {
		return err
	}
	report := reportOn(&guard.Call{Event: e, Options: options, Rehearsal: true, Environ: os.Environ()})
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

func reportOn(c *guard.Call) checkReport {
	verdicts := judge.Call(c)
	deciding, script := verdict.Strictest(verdicts), c.Effects()
	report := checkReport{
		Decision: deciding.Decision, Rule: deciding.Rule, Problem: script.Problem,
		Verdicts: []checkVerdict{}, Programs: []string{}, Effects: []checkedEffect{},
	}
	for _, v := range verdicts {
		report.Verdicts = append(report.Verdicts, checkVerdict{v.Decision, v.Guard, v.Rule, cmp.Or(v.Layer, "built-in"), v.Monitored, v.Reason, v.Notice})
	}
	slices.SortStableFunc(report.Verdicts, func(a, b checkVerdict) int { return cmp.Compare(b.Decision, a.Decision) })
	for _, command := range script.Commands {
		report.Programs = append(report.Programs, c.Redact(command.Program))
	}
	for _, e := range script.Effects {
		rules := c.Breaks(e)
		e.Path, e.Host, e.From.Name = c.Redact(e.Path), c.Redact(e.Host), c.Redact(e.From.Name)
		e.Matching, e.From.Matching = c.Redact(e.Matching), c.Redact(e.From.Matching)
		report.Effects = append(report.Effects, checkedEffect{e, rules})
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
		for line := range strings.Lines(strings.TrimSpace(strings.TrimPrefix(v.Reason, "ov ("+v.Rule+"): ") + "\n" + v.Notice)) {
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
		if !slices.ContainsFunc(rows[max(0, len(rows)-8):], func(earlier []string) bool { return slices.Equal(earlier, row) }) {
			rows = append(rows, row)
		}
	}
	if len(rows) > 0 {
		say(cmd, "effects:")
	}
	return printTable(cmd, rows)
}
