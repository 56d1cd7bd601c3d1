package event

import (
	"cmp"
	"path/filepath"

	"github.com/ov-guard/ov/shared/dirs"
)

// Place is where a call happens.
type Place struct {
	// Home is the user's home directory. It is empty when there is none.
	Home dirs.Home
	// Dir is the working directory, which follows the agent's cd.
	Dir string
	// Launch is the directory in which the agent was started, and Project the root of the project around that.
	Launch, Project string
	// Environ is the environment that the agent's commands inherit, as NAME=value.
	Environ []string
}

// In returns the place of a call made in dir, which may be relative or empty, with Launch and Project filled in.
func (p Place) In(dir string) Place {
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(p.Dir, dir)
	}
	p.Dir = filepath.Clean(dir)
	p.Launch = cmp.Or(p.Launch, p.Dir)
	p.Project = p.Home.ProjectRoot(p.Launch)
	return p
}

// Absolute resolves a path as an agent's tools do. The empty path is the working directory.
func (p Place) Absolute(path string) string { return p.Home.Absolute(p.Dir, path) }

// Getenv returns the value of one of the agent's variables, or "".
func (p Place) Getenv(name string) string {
	for _, variable := range p.Environ {
		if len(variable) > len(name) && variable[len(name)] == '=' && variable[:len(name)] == name {
			return variable[len(name)+1:]
		}
	}
	return ""
}
