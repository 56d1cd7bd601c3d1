package cli

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/mcp/server"
)

func mcpServeCommands() []*cobra.Command {
	return []*cobra.Command{{
		Use:   "serve",
		Short: "Serve this project's vault over stdio",
		Long: "Serve this project's vault as an MCP server on stdin and stdout. The agent starts it.\n" +
			"No tool returns a secret's value.",
		Example: "  ov mcp install claude-code\n  claude mcp add ov -- ov mcp serve",
		Args:    takes(0, "It serves the project in the working directory."),
		RunE: func(cmd *cobra.Command, _ []string) error {
			at, err := here()
			if err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			return server.Serve(ctx, at.Home, at.Dir, version())
		},
	}}
}
