package cli

import (
	"runtime"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/installer"
	release "github.com/ov-guard/ov/installer/version"
)

func version() string { return release.Number }

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print ov's version",
		Example: "  ov version",
		Args:    noArgs,
		Run:     func(cmd *cobra.Command, _ []string) { say(cmd, "ov %s", version()) },
	}
}

// refuseWindows runs before every command. On Windows it lets through only those that tell about ov.
func refuseWindows(cmd *cobra.Command, _ []string) error {
	if runtime.GOOS != "windows" || cmd.HasSubCommands() || cmd.Name() == "version" || cmd.Name() == "help" {
		return nil
	}
	return installer.ErrWindows
}
