package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/ov/internal/agents"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
)

// setup is a request to change agents' settings, as the command line gives it.
type setup struct {
	installer.Request
	dryRun bool
}

// addFlags adds --scope, --dry-run and --allow-root, and for an install of hooks their options.
func (s *setup) addFlags(cmd *cobra.Command) {
	s.Scope = installer.User
	const scopeUsage = "the `SCOPE` to change: user (default), project (this directory, for everyone)\n" +
		"or local (this directory, for you; Claude Code only)"
	cmd.Flags().Func("scope", scopeUsage, func(name string) (err error) {
		s.Scope, err = installer.ParseScope(name)
		return err
	})
	scopes := cobra.FixedCompletions([]string{"user", "project", "local"}, cobra.ShellCompDirectiveNoFileComp)
	_ = cmd.RegisterFlagCompletionFunc("scope", scopes)
	cmd.Flags().BoolVar(&s.dryRun, "dry-run", false, "print ov's entries, and change nothing")
	cmd.Flags().BoolVar(&s.AllowRoot, "allow-root", false, "run as root, as in a container")
	if s.Hooks && !s.Remove {
		blockAtFlag(cmd, &s.Options.BlockAt)
		guardsFlag(cmd, &s.Options.Guards)
		cmd.Flags().BoolVar(&s.Options.Monitor, "monitor", false, "log what the guards would do, and stop nothing")
	}
}

func (s *setup) verb() string {
	if s.Remove {
		return "uninstall"
	}
	return "install"
}

// narrowCommand returns the command that installs or removes one part of ov for one agent.
func narrowCommand(request installer.Request) *cobra.Command {
	s := &setup{Request: request}
	cmd := &cobra.Command{
		Use:       s.verb() + " AGENT",
		ValidArgs: agentIDs(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return withHint(errors.New("name one agent of "+strings.Join(agentIDs(), ", ")),
					"Run `"+cmd.CommandPath()+" "+agentIDs()[0]+"`, or `ov "+s.verb()+"` for every agent.")
			}
			host, named, err := hostAndAgents(args)
			if err != nil {
				return err
			}
			changes, err := agents.Installer(named[0].ID).Plan(host, s.Request)
			if err != nil {
				return err
			}
			if err := s.carryOut(cmd, named[0], changes...); err != nil {
				return err
			}
			s.advise(cmd)
			if s.Hooks && !s.Remove && !s.dryRun {
				server := installer.Request{Server: true, Scope: s.Scope, AllowRoot: s.AllowRoot}
				say(cmd, "Next: %s gives the agent the vault, and `ov doctor` checks the whole.",
					server.Command(named[0].ID))
			}
			return nil
		},
	}
	s.addFlags(cmd)
	return cmd
}

func agentIDs() []string {
	var ids []string
	for _, profile := range agent.All() {
		ids = append(ids, string(profile.ID))
	}
	return ids
}

func agentsHint() string { return "The agents are " + strings.Join(agentIDs(), ", ") + "." }

// agentNamed finds an agent by its id or its program.
func agentNamed(name string) (*agent.Profile, error) {
	profile := cmp.Or(agent.ByID(event.Agent(name)), agent.ByProgram(name))
	if profile == nil {
		return nil, withHint(fmt.Errorf("ov knows no agent %q", name), agentsHint())
	}
	return profile, nil
}

// hostAndAgents returns this machine, and the agents that a command's arguments name, each once.
func hostAndAgents(args []string) (installer.Host, []*agent.Profile, error) {
	var named []*agent.Profile
	for _, name := range args {
		profile, err := agentNamed(name)
		if err != nil {
			return installer.Host{}, nil, err
		}
		if !slices.Contains(named, profile) {
			named = append(named, profile)
		}
	}
	at, err := here()
	if err != nil {
		return installer.Host{}, nil, err
	}
	host, err := installer.ThisHost(at)
	return host, named, err
}

// carryOut applies one agent's changes, or in a dry run shows them, and says what the user must do then.
func (s *setup) carryOut(cmd *cobra.Command, profile *agent.Profile, changes ...installer.Change) error {
	var warnings []string
	for _, change := range changes {
		for _, warning := range change.Warnings {
			if !slices.Contains(warnings, warning) {
				warn(cmd, "%s", warning)
			}
			warnings = append(warnings, warning)
		}
		if err := s.apply(cmd, change); err != nil {
			return err
		}
	}
	if s.dryRun {
		return nil
	}
	if slices.ContainsFunc(changes, isChanged) {
		say(cmd, "Restart %s for the change to take effect.", profile.Title)
	}
	for _, change := range changes {
		if change.Step != "" {
			say(cmd, "One step is yours: %s", change.Step)
		}
	}
	return nil
}

func isChanged(change installer.Change) bool { return change.Changed }

func (s *setup) apply(cmd *cobra.Command, change installer.Change) error {
	would, did, unchanged := "would write this to", "Installed %s in %s.", "Nothing to change: %[2]s already has %[1]s."
	if s.Remove {
		would, did = "would remove this from", "Removed %s from %s."
		unchanged = "Nothing to remove: %[2]s does not have %[1]s."
	}
	switch {
	case !change.Changed && s.dryRun:
		warn(cmd, unchanged, change.What, change.Path)
	case !change.Changed:
		say(cmd, unchanged, change.What, change.Path)
	case s.dryRun && len(change.Fragment) == 0:
		warn(cmd, "dry run: would change %s in %s", change.What, change.Path)
	case s.dryRun:
		warn(cmd, "dry run: %s %s", would, change.Path)
		_, err := cmd.OutOrStdout().Write(change.Fragment)
		return err
	default:
		if err := change.Apply(); err != nil {
			return err
		}
		say(cmd, did, change.What, change.Path)
	}
	return nil
}

// advise says what holds for every agent after an install.
func (s *setup) advise(cmd *cobra.Command) {
	if s.Remove || s.dryRun {
		return
	}
	if s.Options.Monitor {
		say(cmd, "Monitor mode stops nothing: `ov log` shows what it would have stopped. "+
			"Install again without --monitor to enforce.")
	}
	if s.Server {
		say(cmd, "No tool is approved in advance. vault_run runs commands, so keep it out of your allow rules.")
	}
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
