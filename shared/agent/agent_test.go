package agent

import (
	"testing"

	"github.com/ov-guard/ov/shared/event"
)

var somewhere = event.Place{Home: "/home/dev", Launch: "/home/dev/shop", Environ: []string{"CODEX_HOME=/srv/profile/"}}

func TestHookFilesAndFolders(t *testing.T) {
	for file, want := range map[string]bool{
		"/home/dev/.codex/hooks.json":               true,
		"/home/dev/shop/.Gemini/Settings.json":      true,
		"/home/dev/.copilot/hooks/ov.json":          true,
		"/home/dev/.config/opencode/plugins/ov.js":  true,
		"/a/.claude/skills/ov-06a602bf/hooks/ov.js": true,
		"/a/.claude/skills/ov-tips/SKILL.md":        false,
		"/srv/profile/hooks.json":                   true,
		"/srv/profile2/hooks.json":                  false,
		"/home/dev/shop/.claude/commands/ship.md":   false,
		"/home/dev/shop/.vscode/settings.json":      false,
	} {
		if HoldsHooks(file, somewhere) != want {
			t.Errorf("HoldsHooks(%s) is not %v", file, want)
		}
	}
	for dir, want := range map[string]bool{
		"/home/dev/shop/.claude":          true,
		"/home/dev/.copilot/hooks":        true,
		"/home/dev/shop/.github/hooks":    true,
		"/a/.claude/skills/ov-06a602bf":   true,
		"/a/.claude/skills/deploy":        false,
		"/a/.claude/plugins/other":        false,
		"/srv/profile":                    true,
		"/home/dev/shop/.github":          false,
		"/home/dev/.config":               false,
		"/home/dev/shop/.claude/commands": false,
	} {
		if IsHookFolder(dir, somewhere) != want {
			t.Errorf("IsHookFolder(%s) is not %v", dir, want)
		}
	}
}

func TestNamesSettings(t *testing.T) {
	for text, want := range map[string]bool{
		"tool --out ~/.Cursor/x":       true,
		"tool /srv/profile/x":          true,
		"/a/.claude/worktrees/b/c.txt": false,
		"db.cursor()":                  false,
	} {
		if NamesSettings(text, somewhere) != want {
			t.Errorf("NamesSettings(%s) is not %v", text, want)
		}
	}
}

func TestByProgram(t *testing.T) {
	for name, want := range map[string]*Profile{
		"claude": &ClaudeCode, "claude-code@latest": &ClaudeCode, "@openai/codex@1": &Codex, "code": nil,
	} {
		if ByProgram(name) != want {
			t.Errorf("%s is taken for %+v", name, ByProgram(name))
		}
	}
}
