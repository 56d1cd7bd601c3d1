package scan

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Exclusions are the paths that a scan leaves out. The zero value leaves out none.
type Exclusions struct {
	// names match a file or a directory at any depth, and paths match from the working directory, wd.
	names, paths []string
	wd           string
}

// ParseExclusions reads globs much as .gitignore does: one with a slash before its end is a path.
func ParseExclusions(globs []string) (Exclusions, error) {
	x := Exclusions{wd: realPath(".")}
	for _, glob := range globs {
		if strings.TrimSpace(glob) == "" || !doublestar.ValidatePattern(glob) {
			return x, fmt.Errorf("--exclude %q is not a glob such as vendor, '*.min.js' or 'docs/**/*.md'", glob)
		}
		if !strings.Contains(strings.TrimSuffix(glob, "/"), "/") {
			x.names = append(x.names, path.Clean(glob))
			continue
		}
		// "/build" is anchored, as in .gitignore, unless it spells out the working directory.
		if wd, err := os.Getwd(); err == nil {
			glob = strings.TrimPrefix(glob, filepath.ToSlash(wd)+"/")
		}
		x.paths = append(x.paths, path.Clean(strings.TrimPrefix(glob, "/")))
	}
	return x, nil
}

// Match reports whether a file or a directory is left out, by its own name or by that of a directory above it.
func (x Exclusions) Match(file string) bool {
	if len(x.names)+len(x.paths) == 0 {
		return false
	}
	if filepath.IsAbs(file) {
		if relative, err := filepath.Rel(x.wd, realPath(file)); err == nil {
			file = relative
		}
	}
	for at := filepath.ToSlash(file); at != path.Dir(at) && path.Base(at) != ".."; at = path.Dir(at) {
		if matchesAny(x.names, path.Base(at)) || matchesAny(x.paths, at) {
			return true
		}
	}
	return false
}

func matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
}
