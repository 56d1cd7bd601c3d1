package cli

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/ov/internal/agents"
	"github.com/ov-guard/ov/ov/internal/doctor"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/dirs"
)

func installCommand() *cobra.Command {
	s := &setup{Request: installer.Request{Hooks: true, Server: true}}
	cmd := &cobra.Command{
		Use:   "install [AGENT...]",
		Short: "Protect the agents on this machine",
		Long: "Protect the agents on this machine.\n\n" +
			"It adds ov's hooks and the vault's MCP server to each agent that is on PATH or has a folder\n" +
			"of settings, or to those that you name, and ends with the doctor's verdict.\n\n" +
			"The agents are " + strings.Join(agentIDs(), ", ") + ".",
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
			"Name yours, as in `ov install "+agentIDs()[0]+"`. The agents are "+strings.Join(agentIDs(), ", ")+".")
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

// forEach carries the request out for each agent. One agent's refusal leaves it as it was, and stops no other.
func (s *setup) forEach(
	cmd *cobra.Command, host installer.Host, profiles []*agent.Profile, named bool,
) (changed bool, failure error) {
	for _, profile := range profiles {
		changes, err := agents.Installer(profile.ID).Plan(host, s.Request)
		if s.Remove {
			idle := func(c installer.Change) bool { return !c.Changed && c.Warnings == nil }
			changes = slices.DeleteFunc(changes, idle)
		}
		if err == nil {
			changed = changed || slices.ContainsFunc(changes, isChanged)
			err = s.carryOut(cmd, profile, changes...)
		}
		unsuited := errors.Is(err, installer.ErrNoLocalScope) && !named
		if err == nil || unsuited && s.Remove {
			continue
		}
		warn(cmd, "%s: %v", profile.Title, err)
		if !unsuited {
			failure = exitError
		}
	}
	return changed, failure
}

func uninstallCommand() *cobra.Command {
	s := &setup{Request: installer.Request{Hooks: true, Server: true, Remove: true}}
	cmd := &cobra.Command{
		Use:       "uninstall [AGENT...]",
		Short:     "Remove ov from every agent; your data stays",
		Example:   "  ov uninstall\n  ov uninstall codex --scope project --dry-run",
		ValidArgs: agentIDs(),
		RunE:      s.uninstall,
	}
	s.addFlags(cmd)
	return cmd
}

func (s *setup) uninstall(cmd *cobra.Command, args []string) error {
	host, profiles, err := hostAndAgents(args)
	if err != nil {
		return err
	}
	if err := host.Admit(s.Request); err != nil {
		return err
	}
	if len(args) == 0 {
		profiles = agent.All()
	}
	changed, err := s.forEach(cmd, host, profiles, len(args) > 0)
	if !changed && err == nil {
		say(cmd, "Nothing to remove in the %s scope.", s.Scope)
	}
	if s.dryRun {
		return err
	}
	for _, profile := range profiles {
		for _, left := range agents.Installer(profile.ID).Inspect(cmd.Context(), host).Live {
			say(cmd, "%s still runs ov here, from the %s scope: %s", profile.Title, left.Scope, left.Path)
			if again := s.Request; left.Scope.Writable() && left.Scope != s.Scope {
				again.Scope = left.Scope
				say(cmd, "%s removes that.", again.Command(profile.ID))
			}
		}
	}
	return cmp.Or(printKeptData(cmd, host.Home), err)
}

func printKeptData(cmd *cobra.Command, home dirs.Home) error {
	rows := slices.DeleteFunc([][]string{
		{home.Data(), "the vault and allowances; the vault's key may be in your keychain"},
		{home.Config(), "your policy and settings"},
		{home.State(), "the log, and what ov remembers between calls"},
		{home.Cache(), "what can be fetched or computed again"},
	}, func(row []string) bool {
		_, err := os.Stat(row[0])
		return err != nil
	})
	if len(rows) == 0 {
		say(cmd, "ov has stored no data.")
		return nil
	}
	say(cmd, "Your data stays, until you delete it:")
	return printTable(cmd, rows)
}
