package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/doctor"
)

func doctorCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor [AGENT...]",
		Short: "Check that your agents, started here, are protected",
		Long: "Check that your agents, started here, are protected.\n\n" +
			"For each agent on this machine, or each that you name, it reads the settings that the agent\n" +
			"would load, checks the binary and the client, and sends a canary through the installed hooks.\n" +
			"It also checks the vault and policy. It changes and logs nothing, but starts Claude Code\n" +
			"with no prompt, which runs your SessionStart hooks.\n\n" +
			"The exit status is 1 if a check fails.",
		Example:   "  ov doctor\n  ov doctor codex --json",
		ValidArgs: agentIDs(),
		RunE: func(cmd *cobra.Command, args []string) error {
			host, named, err := hostAndAgents(args)
			if err != nil {
				return err
			}
			report := doctor.Examine(cmd.Context(), host, named)
			if asJSON {
				return foundIf(!report.OK, printJSON(cmd, report))
			}
			say(cmd, "%s\n", diagnosis(report))
			return foundIf(!report.OK, printChecks(cmd, report))
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

// diagnosis is the doctor's answer in a line.
func diagnosis(report doctor.Report) string {
	var protected, exposed []string
	for _, a := range report.Agents {
		if a.Protected {
			protected = append(protected, a.Title)
		} else {
			exposed = append(exposed, a.Title)
		}
	}
	working := "The hooks work in " + strings.Join(protected, ", ") + "."
	switch {
	case protected == nil:
		return "Not protected."
	case exposed != nil:
		return "Not protected in " + strings.Join(exposed, ", ") + ". " + working
	case !report.OK:
		return "The hooks work, but a check failed."
	}
	return "Protected. " + working
}

// printChecks prints the findings of each agent under its name, and then those that hold for all.
func printChecks(cmd *cobra.Command, report doctor.Report) error {
	for _, section := range append(slices.Clone(report.Agents), doctor.Agent{Title: "Every agent"}) {
		var rows [][]string
		for _, check := range report.Checks {
			if check.Agent != section.ID {
				continue
			}
			rows = append(rows, []string{string(check.Status), check.Name, check.Detail})
			if check.Mend != "" {
				rows = append(rows, []string{"", "", "-> " + check.Mend})
			}
		}
		if rows == nil {
			continue
		}
		say(cmd, "%s:", section.Title)
		if err := printTable(cmd, rows); err != nil {
			return err
		}
		say(cmd, "")
	}
	return nil
}
