// Package policy lets people tune the guards. It stacks up to three kinds of
// layer, the team's, the user's and the project's, and governs a call under them.
//
// The highest layer that enforces, team or user, owns the built-in guards and
// may loosen them. Every layer below it can only tighten. Rules never cancel
// each other: all that match give a verdict, and the strictest is applied.
package policy

import (
	_ "embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/ov-guard/ov/ov/internal/policy/document"
	"github.com/ov-guard/ov/ov/internal/policy/membership"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/ov/internal/weburl"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
)

// Starter is the policy that "ov policy init" writes.
//
//go:embed starter.toml
var Starter string

// UserFile returns the path of a user's policy.
func UserFile(home dirs.Home) string { return filepath.Join(home.Config(), "policy.toml") }

// Owner says whose a layer is.
type Owner string

// The owners, highest first.
const (
	Team    Owner = "team"
	User    Owner = "user"
	Project Owner = "project"
)

// Layer is one policy and where it came from.
type Layer struct {
	Owner Owner
	// Source is a file, or the address of a team's bundle.
	Source string
	// Policy is empty, never nil, when Err says why it could not be read.
	Policy *document.Policy
	Err    error
}

func newLayer(owner Owner, source string, policy *document.Policy, err error) *Layer {
	if err != nil {
		policy = &document.Policy{Mode: document.Enforce}
	}
	return &Layer{owner, source, policy, err}
}

// ReadFile reads a policy file as a layer of the given owner.
func ReadFile(owner Owner, path string) *Layer {
	source, err := statefile.Read(path, document.MaxSize)
	if unreadable, ok := errors.AsType[*fs.PathError](err); ok {
		return newLayer(owner, path, nil, unreadable.Err)
	}
	policy, err := document.Parse(source)
	return newLayer(owner, path, policy, err)
}

func (l *Layer) monitors() bool { return l.Policy.Mode == document.Monitor }

// Stack is the layers that apply in one place, highest first.
type Stack struct {
	Layers []*Layer
	// Team is nil unless the user has joined one.
	Team *membership.Team
}

// At reads the layers for a working directory and its project. Home may be
// empty. Where there is no policy it costs one failed stat for each folder that it looks in.
func At(at event.Place) Stack {
	var s Stack
	home := at.Home
	if home != "" && exists(home.Config()) {
		if t := membership.Load(home); t != nil {
			s = TeamStack(t)
		}
		// A link to nowhere, or a file that cannot be looked at, is a broken policy and not a missing one.
		if _, err := os.Lstat(UserFile(home)); !statefile.Absent(err) || dangles(home.Config()) {
			s.Layers = append(s.Layers, ReadFile(User, UserFile(home)))
		}
	}
	for _, file := range projectFiles(at.Dir, at.Project) {
		s.Layers = append(s.Layers, ReadFile(Project, file))
	}
	return s
}

// TeamStack returns the stack that has only the team's layer.
func TeamStack(t *membership.Team) Stack {
	l := newLayer(Team, weburl.Display(t.Source), t.Policy, t.Fault)
	if t.Fault != nil && !t.Enforcing {
		l.Policy.Mode = document.Monitor
	}
	return Stack{[]*Layer{l}, t}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// dangles reports whether a path that exists is a link to nothing, as into dotfiles that have moved.
func dangles(path string) bool {
	_, err := os.Stat(path)
	return err != nil
}

// projectFiles looks in and above both folders, so that neither a cd nor a
// submodule escapes a project's rules. More files can only mean more protection.
func projectFiles(dir, project string) []string {
	var files, seen []string
	for _, at := range [...]string{project, dir} {
		for ; filepath.IsAbs(at) && !slices.Contains(seen, at); at = filepath.Dir(at) {
			seen = append(seen, at)
			if file := filepath.Join(at, dirs.ProjectPolicy); exists(file) && (at == project || !dirs.IsCommunal(at)) {
				files = append(files, file)
			}
		}
	}
	return files
}

// layer returns the team's or the user's layer, or nil.
func (s Stack) layer(owner Owner) *Layer {
	if i := slices.IndexFunc(s.Layers, func(l *Layer) bool { return l.Owner == owner }); i >= 0 {
		return s.Layers[i]
	}
	return nil
}

// teamGoverns reports whether the built-in guards are the team's, and so out of the user's hands.
func (s Stack) teamGoverns() bool { return s.Team != nil && !s.layer(Team).monitors() }

// userMonitors reports whether the user's file is in monitor mode.
func (s Stack) userMonitors() bool {
	user := s.layer(User)
	return user != nil && user.monitors()
}
