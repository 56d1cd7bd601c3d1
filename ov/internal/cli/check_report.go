package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/ov/internal/judge"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/runtime/guard"
	"github.com/ov-guard/ov/shared/verdict"
)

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
		broken := slices.DeleteFunc(guard.Breaks(c, settings, e), func(rule string) bool {
			return !slices.ContainsFunc(verdicts, func(v verdict.Verdict) bool { return v.Rule == rule })
		})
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
