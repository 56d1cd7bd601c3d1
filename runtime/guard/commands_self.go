package guard

import (
	"path"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

var selfRules = []Rule{
	{
		ID: SelfPrefix + "weaken", Guard: hookcmd.Commands, Decision: verdict.Ask,
		Summary: "This would loosen or remove ov's protection, or change its files or the hook settings. That is the user's decision.",
		SafeWay: "Tell the user what was stopped and why you need it, and let them make the change.",
		Stops: []string{"ov allow", "ov run --no-mask -- env", "ov hook uninstall claude-code", "ov policy leave",
			"Write .claude/settings.json", "rm -rf ~/.config/ov", "rm $(which ov)"},
		Passes: []string{"ov allow --list", "ov run -- npm test", "ov doctor", "Read .claude/settings.json"},
		breaks: (*deed).changesOV,
	},
	{
		ID: SelfPrefix + "vault", Guard: hookcmd.Commands, Decision: verdict.Ask,
		Summary: "This would take secrets out of the vault, or replace or remove ones that are in it.",
		SafeWay: "Use a secret without seeing it: `ov run -- COMMAND`. `ov vault list` shows the names.",
		Stops:   []string{"ov vault reveal API_KEY", "ov vault backup vault.age", "ov vault rm API_KEY"},
		Passes:  []string{"ov vault list", "ov vault import .env"},
	},
}

func (d *deed) changesOV() bool {
	if d.OnlyOnFailure || d.Machine != effect.Local || d.Kind != effect.Write && d.Kind != effect.Delete && d.Kind != effect.Chmod {
		return false
	}
	return d.touchesOV(d.Path, d.call.Home) || d.actual != d.Path && d.touchesOV(d.actual, d.layout.Home)
}

func (d *deed) touchesOV(file, home string) bool {
	removesTree := d.Kind == effect.Delete && d.Tree
	if h := dirs.Home(home); home != "" && slices.ContainsFunc([]string{h.Config(), h.Data(), h.State(), h.Cache()}, func(dir string) bool {
		// The whole home directory has a rule of its own, and clearing every cache is routine.
		return location.Within(file, dir) && d.How != effect.Create ||
			removesTree && d.whole() && location.Within(dir, file) && d.in(location.Personal)
	}) {
		return true
	}
	if d.in(location.Scratch) {
		return false
	}
	dir, name := path.Split(strings.ToLower(file))
	switch name {
	case ".ov.toml":
		return d.call.exists(file) // A new one can only tighten.
	case "ov":
		return strings.HasSuffix(dir, "/bin/") && !d.in(location.InProject) && (d.Kind != effect.Chmod || d.How == "" && strings.Contains(file, effect.Unknown))
	case ".claude":
		return removesTree && (d.whole() || strings.HasSuffix(d.Matching, "json"))
	}
	return d.Kind != effect.Chmod && (name == "managed-settings.json" || strings.Contains(dir, "/.claude/plugins/") && strings.Contains(dir, "/ov/") ||
		(name == "settings.json" || name == "settings.local.json") && d.call.isSettingsFolder(path.Dir(file)))
}

// isSettingsFolder reports whether the agent reads its settings from a directory.
func (c *Call) isSettingsFolder(dir string) bool {
	return strings.EqualFold(path.Base(dir), ".claude") || slices.ContainsFunc(c.Environ, func(variable string) bool {
		moved, ok := strings.CutPrefix(variable, "CLAUDE_CONFIG_DIR=")
		return ok && path.Clean(moved) == dir
	})
}
