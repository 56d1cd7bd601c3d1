package cli

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/ov/internal/mcp/server"
)

func mcpCommand() *cobra.Command {
	install := narrowCommand(installer.Request{Server: true})
	install.Short = "Register the vault's MCP server with an agent"
	install.Example = "  ov mcp install claude-code\n  ov mcp install codex --scope project --dry-run"

	uninstall := narrowCommand(installer.Request{Server: true, Remove: true})
	uninstall.Short = "Remove the vault's MCP server from an agent; the secrets stay"
	uninstall.Example = "  ov mcp uninstall claude-code"

	cmd := parent("mcp", "Vet MCP servers, and serve the vault as one")
	cmd.Example = "  ov mcp install claude-code\n  ov mcp audit"
	addGroup(cmd, "Vet servers", mcpScanCommand(), mcpAuditCommand(), mcpAllowCommand(), mcpTriageCommand())
	addGroup(cmd, "Serve the vault", install, uninstall, mcpServeCommand())
	return cmd
}

func mcpServeCommand() *cobra.Command {
	return &cobra.Command{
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
	}
}
