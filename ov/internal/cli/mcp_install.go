package cli

import (
	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/installer"
)

func mcpInstallCommands() []*cobra.Command {
	install := narrowCommand(installer.Request{Server: true})
	install.Short = "Register the vault's MCP server with an agent"
	install.Example = "  ov mcp install claude-code\n  ov mcp install codex --scope project --dry-run"

	uninstall := narrowCommand(installer.Request{Server: true, Remove: true})
	uninstall.Short = "Remove the vault's MCP server from an agent; the secrets stay"
	uninstall.Example = "  ov mcp uninstall claude-code"
	return []*cobra.Command{install, uninstall}
}
