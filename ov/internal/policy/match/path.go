package match

import (
	"errors"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Path matches files much as a .gitignore line does: a bare name matches at any
// depth, a folder covers all that is in it, and ** crosses folders. A leading
// / is the root, ~/ the home directory, and any other pattern with a / starts at the project.
type Path string

// ParsePath reads a path pattern that is not empty.
func ParsePath(source string) (Path, error) {
	switch {
	case !doublestar.ValidatePattern(source):
		return "", errors.New("a [ or { is not closed, or the pattern ends in a backslash")
	case source[0] == '!':
		return "", errors.New("a pattern cannot be negated")
	case strings.HasPrefix(source, "$HOME") || strings.Contains(source, "${"):
		return "", errors.New("variables are not expanded; write ~/ for the home directory")
	}
	return Path(source), nil
}

// Roots are the folders that patterns start from. Home is empty when there is none.
type Roots struct{ Home, Project string }

// anchor returns the folder that the pattern starts from and the glob below it.
// A floating pattern fits at any depth; its root is the project.
func (p Path) anchor(roots Roots) (root, glob string, floating bool) {
	root, glob = roots.Project, strings.TrimRight(string(p), "/")
	switch {
	case glob == "~" || strings.HasPrefix(glob, "~/"):
		root, glob = roots.Home, glob[1:]
	case p[0] == '/':
		root = "/"
	case strings.HasPrefix(glob, "**/"):
		return root, glob, true
	case glob != "." && glob != ".." && !strings.Contains(glob, "/"):
		return root, "**/" + glob, true
	}
	glob = path.Clean(strings.TrimLeft(glob, "/"))
	for glob == ".." || strings.HasPrefix(glob, "../") {
		root, glob = path.Dir(root), path.Clean("."+glob[2:])
	}
	return root, glob, false
}

// below returns the part of file under root, which is empty for root itself.
func below(root, file string) (string, bool) {
	rest, ok := strings.CutPrefix(file, strings.TrimSuffix(root, "/"))
	return strings.TrimPrefix(rest, "/"), ok && root != "" && (rest == "" || rest[0] == '/')
}

func within(glob, relative string) bool {
	if glob == "." {
		return true
	}
	return doublestar.MatchUnvalidated(glob, relative) || doublestar.MatchUnvalidated(glob+"/**", relative)
}

// MatchForAllow reports whether the pattern names the clean, absolute path file. It is
// the test for allowing, so a floating pattern reaches no further than the project.
func (p Path) MatchForAllow(file string, roots Roots) bool {
	root, glob, _ := p.anchor(roots)
	relative, ok := below(root, file)
	return ok && within(glob, relative)
}

// MatchForDeny is Covers for the rules that restrict: a floating pattern also fits outside the project.
func (p Path) MatchForDeny(file string, roots Roots) bool {
	root, glob, floating := p.anchor(roots)
	relative, ok := below(root, file)
	if floating && !ok {
		relative, ok = below("/", file)
	}
	return ok && within(glob, relative)
}

// Folder returns the deepest path that all of the pattern's files are at or under, or "" if it floats.
func (p Path) Folder(roots Roots) string {
	root, glob, floating := p.anchor(roots)
	if floating || root == "" {
		return ""
	}
	fixed, _ := doublestar.SplitPattern(glob + "/")
	return path.Join(root, fixed)
}
