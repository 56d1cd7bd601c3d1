//go:build unix

package cli

import (
	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/relay"
)

// relayCommands holds the command that the script before an agent's shell command runs.
func relayCommands() []*cobra.Command {
	return []*cobra.Command{{
		Use:                "relay SHELL LINE SESSION HOOK...",
		Short:              "Run a line of shell, with its output passing through a hook",
		Hidden:             true,
		DisableFlagParsing: true,
		Args:               cobra.MinimumNArgs(4),
		RunE: func(_ *cobra.Command, args []string) error {
			status, err := relay.Shell{Program: args[0], Line: args[1], Session: args[2], Hook: args[3:]}.Run()
			if err != nil {
				return err
			}
			return exitStatus(status)
		},
	}}
}
