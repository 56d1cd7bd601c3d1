package review

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/ov/internal/agents"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
)

// pending is a call that awaits permission.
type pending struct {
	*facts.Call
	arguments map[string]any
}

// reserved settles the prompts that are the user's alone. The client does not
// say why it prompts, so each of its reasons that matters is worked out again here.
func reserved(c Prompt) (Outcome, bool) {
	if c.Truncated || len(c.RawInput) > maxPendingCall {
		return leave("too-large", "the call is too large to show to the model whole"), true
	}
	// The prompt shows the masked call, so what a guard or a rule asked about may be gone from it.
	if c.Privacy.MayHaveMasked(c.Event) {
		return leave(ruleGuard, "a policy has masked part of the call"), true
	}
	p := pending{Call: c.Call}
	if err := json.Unmarshal(c.RawInput, &p.arguments); err != nil {
		return failure(err), true
	}
	for _, r := range [...]struct {
		applies      func() bool
		rule, reason string
	}{
		{p.isForTheUser, "for-the-user", "questions, plans and tools that ov does not know are yours to answer"},
		{func() bool { return p.LeavesSandbox }, "sandbox", "the call asks to leave the sandbox"},
		{p.usesVault, "vault", "the call uses the vault, or ov itself"},
		{p.installsServer, "mcp-install", "the call installs an MCP server"},
		{p.changesSettings, "settings", "the call may change settings, or a file that runs code by itself"},
		{p.isOpaque, "opaque", "ov cannot tell which programs the call runs, or where it writes"},
	} {
		if r.applies() {
			return leave(r.rule, r.reason), true
		}
	}

	rules, err := agents.AskRules(p.Agent, p.Place)
	if err != nil {
		return leave("ask-rule", "your permissions.ask rules cannot be read: "+err.Error()), true
	}
	if i := slices.IndexFunc(rules, p.isCaughtBy); i >= 0 {
		return leave("ask-rule", "a permissions.ask rule in "+rules[i].Path+" applies"), true
	}
	return Outcome{}, false
}

func (p pending) runs(match func(effect.Command) bool) bool {
	return slices.ContainsFunc(p.Effects().Commands, match)
}

// isForTheUser takes every tool without known actions, so a new way to ask the user is safe from its first day.
func (p pending) isForTheUser() bool {
	return p.Planning || len(p.Actions) == 0 && p.Class != event.WebSearchTool
}

func (p pending) usesVault() bool {
	return p.Runs(installer.Name) ||
		slices.ContainsFunc(p.Actions, func(a event.Action) bool {
			return a.Server == installer.Name || strings.HasPrefix(a.ServerTool, "vault_")
		})
}

// installsServer knows a command that adds or installs and speaks of MCP, in one word or two,
// as agents, editors, registries and package managers do. Writes of .mcp.json are settings.
func (p pending) installsServer() bool {
	return p.runs(func(c effect.Command) bool {
		var adds, server bool
		serverWords := []string{"mcp", "fastmcp", "mcpm", "modelcontextprotocol", "smithery"}
		isNoLetter := func(r rune) bool { return r < 'a' || r > 'z' }
		for _, word := range c.Texts() {
			if strings.ContainsAny(word, " \n") {
				continue // A message, or a script whose commands are listed too.
			}
			for part := range strings.FieldsFuncSeq(strings.ToLower(word), isNoLetter) {
				adds = adds || part == "add" || part == "install" || word == "i"
				server = server || slices.Contains(serverWords, part)
			}
		}
		return adds && server && c.Program != "git"
	})
}

func (p pending) isOpaque() bool {
	// Such a path may be that of the settings, or one that an ask rule names.
	anywhere := func(path string) bool { return strings.HasPrefix(path, "/"+effect.Unknown) }
	return p.Does(event.RunOther) || !p.Effects().KnownExceptLocalScripts() ||
		slices.ContainsFunc(p.paths(effect.Write), anywhere)
}

func (p pending) changesSettings() bool {
	protected := func(path string) bool { return policy.Protected(path, p.Place) }
	changed := p.paths(effect.Write, effect.Delete, effect.Chmod)
	if p.runs(isAnAgent) || p.runs(setsGitConfig) || slices.ContainsFunc(changed, protected) {
		return true
	}
	// What an unknown program or server does with a path is unknown, so naming the agent's settings is enough.
	namesSettings := func(t event.Text) bool { return policy.NamesSettings(t.Value, p.Place) }
	return p.Does(event.Run, event.CallServer) && slices.ContainsFunc(p.Input, namesSettings)
}

// isAnAgent finds an agent's own command line, which changes settings and installs plugins.
func isAnAgent(c effect.Command) bool {
	isPackage := func(word string) bool { return strings.HasPrefix(word, "@") && agent.ByProgram(word) != nil }
	return agent.ByProgram(c.Program) != nil || slices.ContainsFunc(c.Texts(), isPackage)
}

// setsGitConfig finds the command that writes .git/config and .gitconfig.
func setsGitConfig(c effect.Command) bool {
	words := c.Texts()
	readers := []string{"--get", "get", "--list", "list", "-l"}
	onlyReads := func(word string) bool { return slices.Contains(readers, word) }
	return c.Program == "git" && slices.Contains(words, "config") && !slices.ContainsFunc(words, onlyReads)
}

// paths lists every name of the files on which the call has an effect of those kinds.
func (p pending) paths(kinds ...effect.Kind) []string {
	var paths []string
	for _, e := range p.Effects().Effects {
		if e.Path != "" && slices.Contains(kinds, e.Kind) {
			paths = append(paths, p.Locate(e).Names()...)
		}
	}
	return paths
}
