package cli

import (
	"cmp"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/ov/internal/agents"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/dirs"
)

func uninstallCommand() *cobra.Command {
	s := &setup{Request: installer.Request{Hooks: true, Server: true, Remove: true}}
	cmd := &cobra.Command{
		Use:   "uninstall [AGENT...]",
		Short: "Remove ov from every agent; your data stays",
		Long: "Remove ov's hooks and server from every agent, or from those that you name, in one scope.\n" +
			"Your vault, policy and log stay, and it says where.",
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
