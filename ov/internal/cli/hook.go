package cli

import (
	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/installer"
)

const hookHelp = `Add ov to an agent's hooks, or remove it. To add the vault's server too, see ov install.

Once it is installed, the agent makes these calls. Each reads one JSON
envelope on stdin, and prints one JSON reply or, with no objection, nothing.

  ov hook claude-code pre-tool-use         judge a tool call before it runs
  ov hook claude-code post-tool-use        redact a tool's result
  ov hook claude-code user-prompt-submit   stop a prompt that brings a credential
  ov hook claude-code session-start        cover failed commands, check MCP servers, refresh policy
  ov hook claude-code outgoing             redact other text on its way to the model
  ov hook claude-code config-change        refuse settings that would switch ov off
  ov hook claude-code permission-request   have a model answer a prompt (see ov review)

Other agents make those that they can, under their own names.
Each takes --block-at LEVEL, --guards LIST and --monitor, as install does.`

func hookCommand() *cobra.Command {
	install := narrowCommand(installer.Request{Hooks: true})
	install.Short = "Add ov's hooks to an agent's settings"
	install.Long = install.Short + ".\n\nInstalling again replaces ov's older entries, and keeps the rest of the file."
	install.Example = "  ov hook install claude-code\n" +
		"  ov hook install codex --monitor\n" +
		"  ov hook install claude-code --scope project --guards secrets,files --dry-run"

	uninstall := narrowCommand(installer.Request{Hooks: true, Remove: true})
	uninstall.Short = "Remove ov's hooks from an agent's settings"
	uninstall.Example = "  ov hook uninstall claude-code\n  ov hook uninstall claude-code --scope project --dry-run"

	cmd := parent("hook", "Add ov to an agent's hooks, or remove it")
	cmd.Long = hookHelp
	cmd.Example = "  ov hook install claude-code\n  ov hook claude-code pre-tool-use < envelope.json"
	cmd.AddCommand(install, uninstall)
	return cmd
}
