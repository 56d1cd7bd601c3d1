package policy

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
)

// runByThemselves are the files that an agent always asks about, because a shell,
// Git or an editor runs what is in them.
var runByThemselves = [...]string{
	".git", ".gitconfig", ".gitmodules", ".husky", ".vscode", ".idea", ".devcontainer", ".ripgreprc", ".envrc",
	".profile", ".bashrc", ".bash_profile", ".bash_login", ".zshrc", ".zshenv", ".zprofile", ".zlogin", "config.fish",
}

// Protected reports whether a path holds settings, or code that runs by itself. Approval in bulk never reaches these.
func Protected(path string, at event.Place) bool {
	return NamesSettings(path, at) || hasName(path, runByThemselves[:]...)
}

// NamesSettings reports whether a path or a command names the settings of an agent or of ov.
func NamesSettings(text string, at event.Place) bool {
	ours := []string{dirs.ProjectPolicy}
	for _, folder := range at.Home.Folders() {
		ours = append(ours, strings.TrimPrefix(folder, string(at.Home)+"/"))
	}
	return hasName(text, ours...) || agent.NamesSettings(text, at)
}

func hasName(text string, names ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(names, func(name string) bool { return agent.HasName(text, name) })
}
