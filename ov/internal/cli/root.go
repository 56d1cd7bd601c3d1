// Package cli is ov's command line for people. Each command is a thin file that
// reads flags, calls one package and prints; hook calls never come through here.
package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
)

// Main runs the command that args name and returns the exit status.
func Main(args []string) int {
	root := Root()
	root.SetArgs(args)
	err := root.Execute()
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	_, _ = fmt.Fprintln(os.Stderr, "ov:", printableLines(err.Error()))
	return int(exitError)
}

// Root builds the command tree.
func Root() *cobra.Command {
	root := parent("ov", "Make coding agents safe to leave alone")
	root.Example = "  ov install\n  ov doctor\n  ov check 'git push --force'"
	root.Version = version()
	root.PersistentPreRunE = refuseWindows
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return withHint(err, helpHint(cmd))
	})

	addGroup(root, "Set up", installCommand(), uninstallCommand(), doctorCommand())
	addGroup(root, "Adjust", hookCommand(), mcpCommand(), policyCommand(), reviewCommand())
	addGroup(root, "Use secrets", vaultCommand(), runCommand())
	addGroup(root, "Check", scanCommand(), checkCommand(), rulesCommand(), detectorsCommand())
	addGroup(root, "After a block", logCommand(), allowCommand())
	addGroup(root, "After a mistake", undoCommand())
	root.AddCommand(versionCommand())
	root.AddCommand(relayCommands()...)
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

// parent returns a command that only holds others. Cobra alone would print the
// help and exit 0 for a mistyped subcommand.
func parent(use, short string) *cobra.Command {
	return &cobra.Command{
		Use:                        use,
		Short:                      short,
		Args:                       noUnknownCommand,
		SuggestionsMinimumDistance: 2,
		RunE:                       func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
}

func noUnknownCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	hint := helpHint(cmd)
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		hint = "Did you mean " + strings.Join(near, " or ") + "?"
	}
	return withHint(fmt.Errorf("%s has no command %q", cmd.CommandPath(), args[0]), hint)
}
