package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/detectors/mcpsource"
	"github.com/ov-guard/ov/ov/internal/mcp/report"
)

// mcpResult is a report as it is printed.
type mcpResult struct {
	Server string        `json:"server,omitempty"`
	Scope  string        `json:"scope,omitempty"`
	Status report.Status `json:"status"`
	Score  int           `json:"score"`
	report.Report
}

func (f *mcpFlags) print(cmd *cobra.Command, results []mcpResult) error {
	if f.asJSON {
		return printJSON(cmd, results)
	}
	if len(results) == 0 {
		say(cmd, "There is no MCP server to vet.")
	}
	for i, r := range results {
		if i > 0 {
			say(cmd, "")
		}
		name := r.Target
		if r.Server != "" {
			name = r.Server + " (" + name + ")"
		}
		say(cmd, "%s: %s, score %d/100", name, r.Status, r.Score)
		if r.Digest != "" {
			say(cmd, "  %s", strings.TrimSpace(r.Release+" "+r.Digest))
		}
		if r.Abilities != nil {
			printMCPAbilities(cmd, *r.Abilities)
		}
		printMCPProblems(cmd, r.Report)
		for _, note := range r.Notes {
			say(cmd, "  %s", note)
		}
	}
	return nil
}

func printMCPAbilities(cmd *cobra.Command, can mcpsource.Abilities) {
	hosts := slices.Clone(can.Hosts)
	if can.OtherHosts {
		hosts = append(hosts, "hosts chosen as it runs")
	}
	say(cmd, "  Contacts: %s.", cmp.Or(strings.Join(hosts, ", "), "no host seen"))
	answer := map[bool]string{true: "yes", false: "no"}
	say(cmd, "  Runs commands: %s. Reads the environment: %s. Reads files: %s. Writes files: %s.",
		answer[can.RunsCommands], answer[can.ReadsEnvironment], answer[can.ReadsFiles], answer[can.WritesFiles])
}

func printMCPProblems(cmd *cobra.Command, r report.Report) {
	decided := func(d report.Decision) string {
		if d == "" {
			return ""
		}
		return fmt.Sprintf(" [%s]", d)
	}
	for _, f := range r.Findings {
		place := f.File
		if f.Line > 0 {
			place += ":" + strconv.Itoa(f.Line)
		}
		say(cmd, "  %s  %s  %s  %s%s\n    %s\n    %s",
			f.ID, f.Severity, f.Category, f.Title, decided(f.Decision), place, f.Remedy)
	}
	for _, gap := range r.Gaps {
		say(cmd, "  The %s check could not run: %s.%s", gap.Check, gap.Reason, decided(gap.Decision))
	}
}

// mcpExit puts findings before gaps, since they are the surer answer.
func mcpExit(results []mcpResult, err error) error {
	if err != nil {
		return err
	}
	for _, r := range results {
		if len(r.Blocking()) > 0 {
			return exitFound
		} else if len(r.OpenGaps()) > 0 {
			err = exitError
		}
	}
	return err
}
