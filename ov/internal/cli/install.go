package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/ov/internal/doctor"
	"github.com/ov-guard/ov/shared/agent"
)

func installCommand() *cobra.Command {
	s := &setup{Request: installer.Request{Hooks: true, Server: true}}
	cmd := &cobra.Command{
		Use:   "install [AGENT...]",
		Short: "Protect the agents on this machine",
		Long: "Protect the agents on this machine.\n\n" +
			"It adds ov's hooks and the vault's MCP server to each agent that is on PATH or has a folder\n" +
			"of settings, or to those that you name, and ends with the doctor's verdict.\n\n" + agentsHint(),
		Example:   "  ov install\n  ov install claude-code codex --monitor\n  ov install --scope project --dry-run",
		ValidArgs: agentIDs(),
		RunE:      s.install,
	}
	s.addFlags(cmd)
	return cmd
}

func (s *setup) install(cmd *cobra.Command, args []string) error {
	host, profiles, err := hostAndAgents(args)
	if err != nil {
		return err
	}
	// What stands in the way of every agent is said once.
	if _, _, err := host.Program(s.Request); err != nil {
		return err
	}
	if len(args) == 0 {
		profiles = slices.DeleteFunc(slices.Clone(agent.All()), func(p *agent.Profile) bool { return !host.Has(p) })
	}
	if len(profiles) == 0 {
		return withHint(errors.New("no agent is on PATH or has a folder of settings"),
			"Name yours, as in `ov install "+agentIDs()[0]+"`. "+agentsHint())
	}
	_, err = s.forEach(cmd, host, profiles, len(args) > 0)
	if s.dryRun {
		return err
	}
	s.advise(cmd)
	say(cmd, "")
	report := doctor.Examine(cmd.Context(), host, profiles)
	report.Checks = slices.DeleteFunc(report.Checks, func(c installer.Check) bool { return c.Status == installer.OK })
	if printErr := printChecks(cmd, report); printErr != nil {
		return printErr
	}
	say(cmd, "%s", diagnosis(report))
	return err
}
