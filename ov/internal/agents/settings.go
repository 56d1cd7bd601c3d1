package agents

import (
	"errors"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/claudecode"
	"github.com/ov-guard/ov/installer/codex"
	"github.com/ov-guard/ov/installer/copilot"
	"github.com/ov-guard/ov/installer/cursor"
	"github.com/ov-guard/ov/installer/gemini"
	"github.com/ov-guard/ov/installer/opencode"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
)

// Installer returns the installer of an agent, or nil for an unknown id.
func Installer(id event.Agent) installer.Installer {
	switch id {
	case agent.ClaudeCode.ID:
		return claudecode.Installer{}
	case agent.Codex.ID:
		return codex.Installer{}
	case agent.Gemini.ID:
		return gemini.Installer{}
	case agent.Copilot.ID:
		return copilot.Installer{}
	case agent.OpenCode.ID:
		return opencode.Installer{}
	case agent.Cursor.ID:
		return cursor.Installer{}
	default:
		return nil
	}
}

// Reviewed returns the one agent whose permission prompts a model can answer.
func Reviewed() (*agent.Profile, installer.ReviewInstaller) {
	return &agent.ClaudeCode, claudecode.Installer{}
}

// installers returns an agent's installer, or with no id every agent's.
func installers(id event.Agent) []installer.Installer {
	var chosen []installer.Installer
	for _, profile := range agent.All() {
		if id == "" || id == profile.ID {
			chosen = append(chosen, Installer(profile.ID))
		}
	}
	return chosen
}

// Servers lists the MCP servers that an agent started at a place would run, or with no id those of every agent.
// The error names each file that could not be read; the others' servers are still returned.
func Servers(id event.Agent, at event.Place) ([]installer.Server, error) {
	var (
		all  []installer.Server
		errs []error
	)
	for _, lister := range installers(id) {
		servers, err := lister.Servers(at)
		all, errs = append(all, servers...), append(errs, err)
	}
	return all, errors.Join(errs...)
}

// ServerFiles lists, without opening any, the files in which a user defines those servers.
func ServerFiles(id event.Agent, at event.Place) []string {
	var files []string
	for _, lister := range installers(id) {
		files = append(files, lister.ServerFiles(at)...)
	}
	return files
}

// AskRules lists the user's rules that make an agent prompt.
func AskRules(id event.Agent, at event.Place) ([]installer.Rule, error) {
	if lister, ok := Installer(id).(installer.AskRuleLister); ok {
		return lister.AskRules(at)
	}
	return nil, nil
}
