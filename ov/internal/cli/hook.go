package cli

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	installer "github.com/ov-guard/ov/installer/claudecode"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/hookcmd"
)

const hookHelp = `Add ov to Claude Code's hooks, or remove it.

Once it is installed, Claude Code makes these calls. Each reads one JSON
envelope on stdin, and prints one JSON reply or, with no objection, nothing.

  ov hook claude-code pre-tool-use         judge a tool call before it runs
  ov hook claude-code post-tool-use        redact a tool's result
  ov hook claude-code user-prompt-submit   stop a prompt that brings a credential
  ov hook claude-code session-start        cover failed commands, check MCP servers, refresh policy
  ov hook claude-code permission-request   have a model answer a prompt (see ov review)

Each takes --block-at LEVEL, --guards LIST and --monitor, as install does.`

func hookCommand() *cobra.Command {
	cmd := parent("hook", "Add ov to Claude Code's hooks, or remove it")
	cmd.Long = hookHelp
	cmd.Example = "  ov hook install claude-code\n  ov hook claude-code pre-tool-use < envelope.json"
	cmd.AddCommand(hookInstallCommand(), hookUninstallCommand())
	return cmd
}

func hookInstallCommand() *cobra.Command {
	var options hookcmd.Options
	cmd := settingsCommand("install", "ov's hooks", func(host installer.Host, request installer.Request) (installer.Change, error) {
		return host.InstallHooks(request, options)
	}, func(cmd *cobra.Command, request installer.Request) {
		if options.Monitor {
			say(cmd, "Monitor mode stops nothing: `ov log` shows what it would have stopped. Install again without --monitor to enforce.")
		}
		say(cmd, "Next: `ov mcp install claude-code%s` gives the agent the vault, and `ov doctor` checks the whole.", request.Flags())
	})
	cmd.Short = "Add ov's hooks to Claude Code's settings"
	cmd.Long = cmd.Short + ".\n\nInstalling again replaces ov's older entries. The rest of the file keeps its values and their order."
	cmd.Example = "  ov hook install claude-code\n" +
		"  ov hook install claude-code --monitor\n" +
		"  ov hook install claude-code --scope project --guards secrets,files --dry-run"
	blockAtFlag(cmd, &options.BlockAt)
	guardsFlag(cmd, &options.Guards)
	cmd.Flags().BoolVar(&options.Monitor, "monitor", false, "log what the guards would do, and stop nothing")
	return cmd
}

func hookUninstallCommand() *cobra.Command {
	cmd := settingsCommand("uninstall", "ov's hooks", installer.Host.UninstallHooks, nil)
	cmd.Short = "Remove ov's hooks from Claude Code's settings"
	cmd.Example = "  ov hook uninstall claude-code\n  ov hook uninstall claude-code --scope project --dry-run"
	return cmd
}

// settingsCommand returns a command that installs or uninstalls something in an
// agent's settings, as verb says. After an install, next says what to do then.
func settingsCommand(verb, what string,
	carryOut func(installer.Host, installer.Request) (installer.Change, error),
	next func(*cobra.Command, installer.Request),
) *cobra.Command {
	var request installer.Request
	cmd := &cobra.Command{
		Use:       verb + " " + string(agent.ClaudeCode.ID),
		ValidArgs: []string{string(agent.ClaudeCode.ID)},
		Args:      namesTheAgent,
		RunE: func(cmd *cobra.Command, _ []string) error {
			host, err := thisHost()
			if err != nil {
				return err
			}
			change, err := carryOut(host, request)
			if err != nil {
				return err
			}
			if err := reportChange(cmd, what, request, change); err != nil {
				return err
			}
			if next != nil && !request.DryRun {
				next(cmd, request)
			}
			return nil
		},
	}
	requestFlags(cmd, &request)
	return cmd
}

func namesTheAgent(cmd *cobra.Command, args []string) error {
	if len(args) == 1 && args[0] == string(agent.ClaudeCode.ID) {
		return nil
	}
	return withHint(fmt.Errorf("name one agent; the only one that ov supports is %s", string(agent.ClaudeCode.ID)),
		"Run `"+cmd.CommandPath()+" "+string(agent.ClaudeCode.ID)+"`.")
}

// requestFlags adds --scope, --dry-run and --allow-root.
func requestFlags(cmd *cobra.Command, request *installer.Request) {
	request.Scope = installer.User
	cmd.Flags().Func("scope", "the `SCOPE` to change: user (default), project (this directory, for everyone) or local (this directory, for you)",
		func(name string) (err error) {
			request.Scope, err = installer.ParseScope(name)
			return err
		})
	_ = cmd.RegisterFlagCompletionFunc("scope", cobra.FixedCompletions([]string{"user", "project", "local"}, cobra.ShellCompDirectiveNoFileComp))
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "print ov's entries, and change nothing")
	cmd.Flags().BoolVar(&request.AllowRoot, "allow-root", false, "run as root, as in a container")
}

func thisHost() (installer.Host, error) {
	at, err := here()
	if err != nil {
		return installer.Host{}, err
	}
	return installer.ThisHost(at.Home, at.Dir)
}

// reportChange tells what became of the entries that the user knows as what.
func reportChange(cmd *cobra.Command, what string, request installer.Request, change installer.Change) error {
	for _, warning := range change.Warnings {
		warn(cmd, "%s", warning)
	}
	would, did, unchanged := "would write this to", "Installed %s in %s.", "Nothing to change: %[2]s already has %[1]s."
	if change.Removal {
		would, did, unchanged = "would remove this from", "Removed %s from %s.", "Nothing to remove: %[2]s does not have %[1]s."
	}
	switch {
	case request.DryRun && change.Changed:
		warn(cmd, "dry run: %s %s", would, change.Path)
		return printJSON(cmd, json.RawMessage(change.Fragment))
	case change.Changed:
		say(cmd, did+"\nRestart Claude Code for the change to take effect.", what, change.Path)
	default:
		say(cmd, unchanged, what, change.Path)
	}
	return nil
}
