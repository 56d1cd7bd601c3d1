package commit

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/ov/internal/git"
)

// load is what the steps in one repository would take, in the order in which they run.
type load struct {
	ctx     context.Context
	root    string
	env     []string
	ignores []string

	// staged holds the names that a step adds from the work tree, and unstaged the paths that one takes out again.
	staged   map[string]bool
	unstaged []string
	// files and blobs are bound for a commit, and pushed for a remote. Their names start at root.
	files         map[string]bool
	blobs, pushed []git.Blob
	// unshared are the arguments that name the pushed commits.
	unshared []string
	// guessed is set when more may have been counted than the steps take.
	guessed bool
}

func (l *load) repo(dir string) git.Repo { return git.Repo{Dir: dir, Env: l.env} }

func (l *load) follow(s step) error {
	switch s.verb {
	case "add", "stage":
		return l.add(s)
	case "commit":
		return l.commit(s)
	case "push":
		return l.push(s)
	case "rm", "reset", "restore":
		l.unstage(s)
	}
	return nil
}

func (l *load) add(s step) error {
	specs := s.pathspecs()
	if s.vague || len(specs) == 0 && s.has("A", "--all", "u", "--update", "p", "--patch") {
		specs, l.guessed = []string{":/"}, l.guessed || s.vague
	}
	if len(specs) == 0 {
		return nil
	}
	var options []string
	if !s.has("u", "--update", "p", "--patch") {
		options = append(options, "--others")
	}
	if !s.has("f", "--force") || s.vague {
		options = append(options, "--exclude-standard")
		for _, pattern := range l.ignores {
			options = append(options, "--exclude="+pattern)
		}
	}
	return l.list(l.staged, s.dir, options, specs)
}

// list adds to names the files that differ from the index, and others as the options say.
func (l *load) list(names map[string]bool, dir string, options, specs []string) error {
	args := slices.Concat([]string{"ls-files", "-z", "--full-name", "--modified"}, options, []string{"--"}, specs)
	out, err := l.repo(dir).Ask(l.ctx, args...)
	for _, name := range git.Fields(out) {
		names[name] = true
	}
	return err
}

func (l *load) unstage(s step) {
	if s.verb == "restore" && !s.has("S", "--staged") || s.has("--soft") {
		return
	}
	paths := slices.DeleteFunc(s.pathspecs(), func(operand string) bool { return operand == "HEAD" })
	if len(paths) == 0 && s.verb == "reset" && !s.vague {
		paths = []string{l.root}
	}
	for _, path := range paths {
		l.unstaged = append(l.unstaged, location.Join(s.dir, path))
	}
	maps.DeleteFunc(l.staged, func(name string, _ bool) bool { return l.isUnstaged(name) })
}

func (l *load) isUnstaged(name string) bool {
	file := filepath.Join(l.root, name)
	return slices.ContainsFunc(l.unstaged, func(path string) bool { return location.Within(file, path) })
}

func (l *load) commit(s step) error {
	if specs := s.pathspecs(); len(specs) > 0 {
		err := l.list(l.files, s.dir, nil, specs)
		if err != nil || !s.has("i", "--include") {
			return errors.Join(err, l.fromIndex(s.dir, specs))
		}
	} else if s.has("a", "--all") {
		if err := l.list(l.files, s.dir, nil, []string{":/"}); err != nil {
			return err
		}
		maps.DeleteFunc(l.files, func(name string, _ bool) bool { return l.isUnstaged(name) && !l.staged[name] })
	}
	maps.Copy(l.files, l.staged)
	return l.fromIndex(s.dir, nil)
}

// fromIndex takes what is staged already, unless a step replaces or unstages it.
func (l *load) fromIndex(dir string, specs []string) error {
	args := slices.Concat([]string{"diff", "--cached"}, git.RawChanges(), []string{"--"}, specs)
	out, err := l.repo(dir).Ask(l.ctx, args...)
	if err != nil {
		return err
	}
	blobs, err := git.Blobs(out)
	replaced := func(b git.Blob) bool { return l.files[b.Name] || l.isUnstaged(b.Name) }
	l.blobs = append(l.blobs, slices.DeleteFunc(blobs, replaced)...)
	return err
}

// push takes every version of a file in the commits that no remote has.
func (l *load) push(s step) error {
	if s.has("d", "--delete") {
		return nil
	}
	var tips []string
	for _, refspec := range s.operands[min(1, len(s.operands)):] {
		if source, _, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":"); source != "" {
			tips = append(tips, source)
		}
	}
	switch {
	case s.has("--all", "--branches", "--mirror"):
		tips = append(tips, "--branches")
	case s.has("--tags"):
		tips = append(tips, "--tags")
	case len(s.operands) < 2 || s.vague:
		tips = append(tips, "HEAD")
	default:
		// A branch that this very command makes starts at HEAD.
		if _, err := l.repo(s.dir).Ask(l.ctx, slices.Concat([]string{"rev-parse"}, tips, []string{"--"})...); err != nil {
			tips = append(tips, "HEAD")
		}
	}
	unshared := slices.Concat([]string{"--ignore-missing"}, tips, []string{"--not", "--remotes", "--"})
	out, err := l.repo(s.dir).Ask(l.ctx, slices.Concat([]string{"log", "--format=", "--root"}, git.RawChanges(), unshared)...)
	if err != nil || out == "" {
		return err
	}
	blobs, err := git.Blobs(out)
	l.pushed, l.unshared = append(l.pushed, blobs...), unshared
	return err
}
