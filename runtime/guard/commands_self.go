package guard

import (
	"path"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// Weaken is the rule against loosening ov.
const Weaken = "ov-weaken"

var selfRules = []Rule{
	{
		ID: Weaken, Guard: hookcmd.Commands, Decision: verdict.Ask,
		Summary: "This would loosen or remove ov's protection, or change its files or the hook settings. That " +
			"is the user's decision.",
		SafeWay: "Tell the user what was stopped and why you need it, and let them make the change.",
		Stops: []string{"ov allow", "ov run --no-mask -- env", "ov hook uninstall claude-code", "ov policy leave",
			"Write .claude/settings.json", "Write ~/.codex/hooks.json", "Write ~/.gemini/settings.json",
			"Write ~/.copilot/hooks/ov.json", "rm -rf .opencode", "codex mcp remove ov", "rm -rf ~/.config/ov",
			"rm $(which ov)"},
		Passes: []string{"ov allow --list", "ov run -- npm test", "ov doctor", "Read .claude/settings.json"},
		breaks: touch.changesOV,
	},
	{
		ID: "ov-vault", Guard: hookcmd.Commands, Decision: verdict.Ask,
		Summary: "This would take secrets out of the vault, or replace or remove ones that are in it.",
		SafeWay: "Use a secret without seeing it: `ov run -- COMMAND`. `ov vault list` shows the names.",
		Stops:   []string{"ov vault reveal API_KEY", "ov vault backup vault.age", "ov vault rm API_KEY"},
		Passes:  []string{"ov vault list", "ov vault import .env"},
	},
}

func (t touch) changesOV() bool {
	if t.Machine != effect.Local || !t.Is(effect.Write, effect.Delete, effect.Chmod) {
		return false
	}
	if t.touchesOV(t.Path, t.call.Home) {
		return true
	}
	return t.Actual != t.Path && t.touchesOV(t.Actual, dirs.Home(t.Layout.Home))
}

func (t touch) touchesOV(file string, home dirs.Home) bool {
	removesTree := t.Kind == effect.Delete && t.Tree
	dir, name := path.Split(strings.ToLower(file))
	// The whole home directory has a rule of its own, and clearing every cache is routine.
	takesAllBelow := removesTree && t.Whole() && t.In(location.Personal)
	if takesAllBelow || name == "ov" || strings.Contains(dir, "/ov/") {
		for _, own := range home.Folders() {
			if location.Within(file, own) && t.How != effect.Create || takesAllBelow && location.Within(own, file) {
				return true
			}
		}
	}
	switch {
	case t.In(location.Scratch):
		return false
	case name == dirs.ProjectPolicy:
		return t.call.Disk.Exists(file) // A new one can only tighten.
	case name == "ov" && strings.HasSuffix(dir, "/bin/"):
		mayDisable := t.Kind != effect.Chmod || t.How == "" && strings.Contains(file, effect.Unknown)
		return mayDisable && !t.In(location.InProject)
	case removesTree && agent.IsHookFolder(file, t.call.Place):
		return t.Whole() || strings.HasSuffix(t.Matching, "json")
	}
	return t.Kind != effect.Chmod && t.How != effect.Create && agent.HoldsHooks(file, t.call.Place)
}
