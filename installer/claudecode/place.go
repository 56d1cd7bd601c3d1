package claudecode

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/installer/internal/rewrite"
	"github.com/ov-guard/ov/shared/dirs"
)

// Scope says whom a setting applies to.
type Scope string

// The scopes. ov writes only to the first three.
const (
	// User is this user, in every project.
	User Scope = "user"
	// Project is everyone who works in this project.
	Project Scope = "project"
	// Local is this user, in this project.
	Local Scope = "local"
	// Managed is set by the machine's administrator.
	Managed Scope = "managed"
	// Plugin comes with an enabled plugin.
	Plugin Scope = "plugin"
)

// ParseScope reads the value of --scope.
func ParseScope(name string) (Scope, error) {
	if !slices.Contains([]Scope{User, Project, Local}, Scope(name)) {
		return "", errors.New("the scope must be user, project or local")
	}
	return Scope(name), nil
}

// Place is where Claude Code is started, which decides the files that it loads.
type Place struct {
	Home dirs.Home
	// Dir is the directory in which Claude Code is started.
	Dir string
	// ConfigDir is CLAUDE_CONFIG_DIR, or "".
	ConfigDir string
	// ManagedDir holds the administrator's settings.
	ManagedDir string
}

// At returns the place of a Claude Code started in dir with this process's environment.
func At(home dirs.Home, dir string) Place {
	place := Place{Home: home, Dir: dir, ConfigDir: os.Getenv("CLAUDE_CONFIG_DIR"), ManagedDir: "/etc/claude-code"}
	if runtime.GOOS == "darwin" {
		place.ManagedDir = "/Library/Application Support/ClaudeCode"
	}
	if place.ConfigDir != "" && !filepath.IsAbs(place.ConfigDir) {
		place.ConfigDir = filepath.Join(dir, place.ConfigDir)
	}
	return place
}

func (p Place) userDir() string { return cmp.Or(p.ConfigDir, filepath.Join(string(p.Home), ".claude")) }

// stateFile holds Claude Code's own state, and the MCP servers of the user and local scopes.
func (p Place) stateFile() string {
	return filepath.Join(cmp.Or(p.ConfigDir, string(p.Home)), ".claude.json")
}

// projectKey is this project's name in the state file.
func (p Place) projectKey() string { return dirs.ProjectKey(p.Home.ProjectRoot(p.Dir)) }

// settingsFile returns the file in which ov keeps its hooks for a scope.
func (p Place) settingsFile(scope Scope) string {
	switch scope {
	case Project:
		return filepath.Join(p.Dir, ".claude", "settings.json")
	case Local:
		return filepath.Join(p.Dir, ".claude", "settings.local.json")
	default:
		return filepath.Join(p.userDir(), "settings.json")
	}
}

// Source is a file that Claude Code loads.
type Source struct {
	Scope Scope  `json:"scope"`
	Path  string `json:"path"`
}

// settingsSources lists the settings files, each once, the weakest first.
func (p Place) settingsSources() []Source {
	all := []Source{
		{User, p.settingsFile(User)},
		{Project, p.settingsFile(Project)},
		// Started below a Git root, Claude Code loads the root's local settings but not its shared ones.
		{Local, Place{Dir: p.Home.ProjectRoot(p.Dir)}.settingsFile(Local)},
		{Local, p.settingsFile(Local)},
		{Managed, filepath.Join(p.ManagedDir, "managed-settings.json")},
	}
	dropIns := filepath.Join(p.ManagedDir, "managed-settings.d")
	names, _ := os.ReadDir(dropIns)
	for _, name := range names {
		if filepath.Ext(name.Name()) == ".json" && name.Name()[0] != '.' {
			all = append(all, Source{Managed, filepath.Join(dropIns, name.Name())})
		}
	}
	var sources []Source
	for _, source := range all {
		if !slices.ContainsFunc(sources, func(s Source) bool { return s.Path == source.Path || sameFile(s.Path, source.Path) }) {
			sources = append(sources, source)
		}
	}
	return sources
}

// load reads a JSON file, or only the given paths of keys in it. One that does not exist is an empty object.
func load(path string, only ...[]string) (*jsonedit.Document, error) {
	content, err := rewrite.Read(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	doc, err := jsonedit.Parse(content, only...)
	return doc, fileError(path, err)
}

// fileError names the file in an error, if there is one, and does so once.
func fileError(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*os.PathError](err); ok && filepath.Dir(pathErr.Path) == filepath.Dir(path) {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
