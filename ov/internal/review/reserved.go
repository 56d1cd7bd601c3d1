package review

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"

	installer "github.com/ov-guard/ov/installer/claudecode"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/runtime/guard"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
)

// pending is a call that awaits permission.
type pending struct {
	*guard.Call
	arguments map[string]any
	place     installer.Place
}

// reserved settles the prompts that are the user's alone. The client does not
// say why it prompts, so each of its reasons that matters is worked out again here.
func reserved(c *guard.Call, privacy policy.Privacy) (Outcome, bool) {
	if c.Truncated || len(c.RawInput) > maxPendingCall {
		return leave("too-large", "the call is too large to show to the model whole"), true
	}
	// The prompt shows the masked call, so what a guard or a rule asked about may be gone from it.
	if privacy.MayHaveMasked(c.Event) {
		return leave(ruleGuard, "a policy has masked part of the call"), true
	}
	p := pending{Call: c, place: installer.InHook(dirs.Home(c.Home), c.Dir)}
	if err := json.Unmarshal(c.RawInput, &p.arguments); err != nil {
		return failure(err), true
	}
	for _, r := range [...]struct {
		applies      func() bool
		rule, reason string
	}{
		{p.isForTheUser, "for-the-user", "questions, plans and tools that ov does not know are yours to answer"},
		{p.leavesSandbox, "sandbox", "the call asks to leave the sandbox"},
		{p.usesVault, "vault", "the call uses the vault, or ov itself"},
		{p.installsServer, "mcp-install", "the call installs an MCP server"},
		{p.changesSettings, "settings", "the call may change settings, or a file that runs code by itself"},
		{p.isOpaque, "opaque", "ov cannot tell which programs the call runs, or where it writes"},
	} {
		if r.applies() {
			return leave(r.rule, r.reason), true
		}
	}

	rules, err := p.askRules()
	if err != nil {
		return leave("ask-rule", "your permissions.ask rules cannot be read: "+err.Error()), true
	}
	if i := slices.IndexFunc(rules, p.isCaughtBy); i >= 0 {
		return leave("ask-rule", "a permissions.ask rule in "+rules[i].Path+" applies"), true
	}
	return Outcome{}, false
}

func (p pending) does(kinds ...event.Kind) bool {
	return slices.ContainsFunc(p.Actions, func(a event.Action) bool { return slices.Contains(kinds, a.Kind) })
}

func (p pending) runs(match func(effect.Command) bool) bool {
	return slices.ContainsFunc(p.Effects().Commands, match)
}

// isForTheUser takes every tool without known actions, so a new way to ask the user is safe from its first day.
func (p pending) isForTheUser() bool {
	return p.Planning || len(p.Actions) == 0 && p.Tool != "WebSearch"
}

func (p pending) leavesSandbox() bool {
	flag := p.arguments["dangerouslyDisableSandbox"]
	return flag != nil && flag != false
}

func (p pending) usesVault() bool {
	return p.runs(func(c effect.Command) bool { return c.Program == "ov" }) ||
		slices.ContainsFunc(p.Actions, func(a event.Action) bool {
			return a.Server == installer.ServerName || strings.HasPrefix(a.ServerTool, "vault_")
		})
}

// installsServer knows a command that adds or installs and speaks of MCP, in one word or two,
// as agents, editors, registries and package managers do. Writes of .mcp.json are settings.
func (p pending) installsServer() bool {
	return p.runs(func(c effect.Command) bool {
		var adds, server bool
		for _, word := range texts(c.Words) {
			if strings.ContainsAny(word, " \n") {
				continue // A message, or a script whose commands are listed too.
			}
			for part := range strings.FieldsFuncSeq(strings.ToLower(word), func(r rune) bool { return r < 'a' || r > 'z' }) {
				adds = adds || part == "add" || part == "install" || word == "i"
				server = server || part == "mcp" || part == "fastmcp" || part == "mcpm" || part == "modelcontextprotocol" || part == "smithery"
			}
		}
		return adds && server && c.Program != "git"
	})
}

func (p pending) isOpaque() bool {
	return p.does(event.RunOther) || !p.Effects().KnownExceptLocalScripts() ||
		// Such a path may be that of the settings, or one that an ask rule names.
		slices.ContainsFunc(p.paths(effect.Write), func(path string) bool { return strings.HasPrefix(path, "/"+effect.Unknown) })
}

func (p pending) changesSettings() bool {
	if p.runs(isTheClient) || p.runs(setsGitConfig) || slices.ContainsFunc(p.paths(effect.Write, effect.Delete, effect.Chmod), p.isProtected) {
		return true
	}
	// What an unknown program or server does with a path is unknown, so naming the agent's settings is enough.
	return p.does(event.Run, event.CallServer) && slices.ContainsFunc(p.Input, func(t event.Text) bool { return p.namesSettings(t.Value) })
}

// isTheClient finds Claude Code's own command line, which changes settings and installs plugins.
func isTheClient(c effect.Command) bool {
	return c.Program == "claude" || slices.ContainsFunc(texts(c.Words), func(word string) bool { return strings.HasPrefix(word, "@anthropic-ai/claude-code") })
}

// setsGitConfig finds the command that writes .git/config and .gitconfig.
func setsGitConfig(c effect.Command) bool {
	words := texts(c.Words)
	return c.Program == "git" && slices.Contains(words, "config") &&
		!slices.ContainsFunc(words, func(word string) bool { return slices.Contains([]string{"--get", "get", "--list", "list", "-l"}, word) })
}

// paths lists the files on which the call has an effect of those kinds: as named, with globs expanded and with links followed.
func (p pending) paths(kinds ...effect.Kind) []string {
	var paths []string
	for _, e := range p.Effects().Effects {
		if e.Path != "" && slices.Contains(kinds, e.Kind) {
			matches, _ := filepath.Glob(e.Path) // A malformed glob is a plain name.
			for _, path := range append(matches, e.Path) {
				paths = append(paths, path, p.RealPath(path))
			}
		}
	}
	return paths
}

func (p pending) isProtected(path string) bool {
	return p.namesSettings(path) || policy.Protected(path)
}

// namesSettings reports whether a path or a command names the settings of Claude Code or of ov.
func (p pending) namesSettings(text string) bool {
	home := dirs.Home(p.Home)
	ours := func(dir string) string { return strings.TrimPrefix(dir, p.Home) + "/" }
	for _, dir := range []string{p.place.ConfigDir, p.place.ManagedDir, ours(home.Config()), ours(home.Data()), ours(home.State())} {
		if dir != "" && strings.Contains(text+"/", dir) {
			return true
		}
	}
	return policy.NamesSettings(text)
}

func texts(words []effect.Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
	}
	return texts
}
