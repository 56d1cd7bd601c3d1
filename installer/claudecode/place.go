package claudecode

import (
	"cmp"
	"path/filepath"
	"runtime"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/settings"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
)

// place is where Claude Code is started, which decides the files that it loads.
type place struct {
	home dirs.Home
	dir  string
	// configDir is CLAUDE_CONFIG_DIR, or "".
	configDir string
	// managedDir holds the administrator's settings.
	managedDir string
}

func (i Installer) at(at event.Place) place {
	p := place{home: at.Home, dir: at.Launch, managedDir: i.System + "/etc/claude-code"}
	if runtime.GOOS == "darwin" {
		p.managedDir = i.System + "/Library/Application Support/ClaudeCode"
	}
	if at.Getenv(agent.ClaudeCode.FolderVariable) != "" {
		p.configDir = agent.ClaudeCode.Folder(at)
	}
	return p
}

// in returns the same user's place in another directory.
func (p place) in(dir string) place {
	p.dir = dir
	return p
}

func (p place) projectRoot() string { return p.home.ProjectRoot(p.dir) }

func (p place) userDir() string { return cmp.Or(p.configDir, filepath.Join(string(p.home), ".claude")) }

// stateFile holds Claude Code's own state, and the MCP servers of the user and local scopes.
func (p place) stateFile() settings.File {
	file := settings.At(installer.User, cmp.Or(p.configDir, string(p.home)), ".claude.json")
	file.Locked = true
	return file
}

// settingsFile returns the file in which ov keeps its hooks for a scope.
func (p place) settingsFile(scope installer.Scope) settings.File {
	switch scope {
	case installer.Project:
		return settings.At(scope, p.dir, ".claude", "settings.json")
	case installer.Local:
		return settings.At(scope, p.dir, ".claude", "settings.local.json")
	default:
		return settings.At(scope, p.userDir(), "settings.json")
	}
}

// settingsFiles lists the settings files, each once, the weakest first.
func (p place) settingsFiles() []settings.File {
	return settings.Distinct(append([]settings.File{
		p.settingsFile(installer.User),
		p.settingsFile(installer.Project),
		// Started below a Git root, Claude Code loads the root's local settings but not its shared ones.
		p.in(p.projectRoot()).settingsFile(installer.Local),
		p.settingsFile(installer.Local),
		settings.At(installer.Managed, p.managedDir, "managed-settings.json"),
	}, settings.AllIn(installer.Managed, p.managedDir, "managed-settings.d")...))
}
