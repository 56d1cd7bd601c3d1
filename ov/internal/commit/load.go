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
	"github.com/ov-guard/ov/shared/wildcard"
)

// load is what the steps in one repository would take, in the order in which they run.
type load struct {
	ctx  context.Context
	root string
	env  []string

	// staged holds the names that a step adds from the work tree, and unstaged the paths that one takes out again.
	staged   map[string]bool
	unstaged []string
	// files and blobs are bound for a commit, and pushed for a remote. Their names start at root.
	files         map[string]bool
	blobs, pushed []git.Blob
	// sources has the paths from which some of the files are yet to be copied.
	sources map[string]string
	// pushedTips are the revisions that are pushed.
	pushedTips []string

	// tip is where HEAD stands, without the commits that the steps make, and merged are the revisions that join it.
	tip    string
	merged []string
	// Once a step has taken the branch rewound back to the commit base, the index is compared with that.
	rewound, base       string
	committed, switched bool
	// guessed is set when more may have been counted than the steps take.
	guessed bool
}

func (l *load) repo(dir string) git.Repo { return git.Repo{Dir: dir, Env: l.env} }

func (l *load) follow(s step) error {
	switch s.verb {
	case "add":
		return l.add(s)
	case "commit":
		return l.commit(s)
	case "push":
		return l.push(s)
	case "reset":
		l.reset(s)
	case "rm":
		l.unstage(s.dir, s.pathspecs())
	case "restore":
		if s.has("S", "--staged") {
			l.unstage(s.dir, s.pathspecs())
		}
	case "switch", "checkout":
		l.switchTo(s)
	case "merge", "cherry-pick":
		l.merged = append(l.merged, s.operands...)
	}
	return nil
}

func (l *load) add(s step) error {
	specs := s.pathspecs()
	onlyTracked := s.has("u", "--update", "p", "--patch")
	if s.vague || len(specs) == 0 && (onlyTracked || s.has("A", "--all")) {
		specs, l.guessed = []string{":/"}, l.guessed || s.vague
	}
	if len(specs) == 0 {
		return nil
	}
	var excludes []string
	if !s.has("f", "--force") || s.vague {
		excludes = append(s.before.excludes(l.root), "--exclude-standard")
	}
	options := excludes
	if !onlyTracked {
		options = append([]string{"--others"}, excludes...)
	}
	if err := l.list(l.staged, s, options, specs); err != nil {
		return err
	}
	if !onlyTracked {
		l.addCopies(s, specs)
	}
	return l.restage(s, excludes, specs)
}

// addCopies stages the files that do not exist yet, but whose content does.
func (l *load) addCopies(s step, specs []string) {
	var paths []string
	for _, spec := range specs {
		if spec == ":/" {
			spec = l.root
		} else if strings.HasPrefix(spec, ":") {
			return // Only Git can read such a pathspec, and only for files that exist.
		}
		paths = append(paths, location.Join(s.dir, spec))
	}
	for name, source := range s.before.copies(l.root) {
		ignored, _ := l.repo(l.root).Ask(l.ctx, "check-ignore", "--", name)
		if ignored == "" && l.isBelow(paths, name) && !s.before.mayIgnore(l.root, name) {
			l.staged[name], l.sources[name] = true, source
		}
	}
}

// restage takes back what an earlier step has unstaged, which Git still sees in the index.
func (l *load) restage(s step, excludes, specs []string) error {
	if len(l.unstaged) == 0 {
		return nil
	}
	blobs, err := l.indexed(s.dir, specs)
	ignored := map[string]bool{}
	if excludes != nil {
		err = errors.Join(err, l.lsFiles(ignored, s.dir, append([]string{"--cached", "--ignored"}, excludes...), specs))
	}
	for _, b := range blobs {
		if !ignored[b.Name] && l.isBelow(l.unstaged, b.Name) {
			l.staged[b.Name] = true
		}
	}
	l.dropDeleted(l.staged, s)
	return err
}

// list adds to names the files that differ from the index when a step runs, and others as the options say.
func (l *load) list(names map[string]bool, s step, options, specs []string) error {
	found := map[string]bool{}
	err := l.lsFiles(found, s.dir, append([]string{"--modified"}, options...), specs)
	l.dropDeleted(found, s)
	maps.Copy(names, found)
	return err
}

func (l *load) dropDeleted(names map[string]bool, s step) {
	deleted := s.before.deleted(l.root)
	maps.DeleteFunc(names, func(name string, _ bool) bool { return l.isBelow(deleted, name) })
}

func (l *load) lsFiles(names map[string]bool, dir string, options, specs []string) error {
	args := slices.Concat([]string{"ls-files", "-z", "--full-name"}, options, []string{"--"}, specs)
	out, err := l.repo(dir).Ask(l.ctx, args...)
	for _, name := range git.Fields(out) {
		names[name] = true
	}
	return err
}

func (l *load) reset(s step) {
	paths := s.pathspecs()
	if len(paths) == 1 && l.rewind(paths[0]) {
		paths = nil
	}
	paths = slices.DeleteFunc(paths, func(operand string) bool { return operand == head })
	if len(paths) == 0 && !s.vague {
		paths = []string{l.root}
	}
	if !s.has("--soft") {
		l.unstage(s.dir, paths)
	}
}

func (l *load) unstage(dir string, paths []string) {
	for _, path := range paths {
		l.unstaged = append(l.unstaged, location.Join(dir, path))
	}
	maps.DeleteFunc(l.staged, func(name string, _ bool) bool { return l.isBelow(l.unstaged, name) })
}

// isBelow reports whether one of the absolute paths, in which Git lets a * stand for any text, covers a name.
func (l *load) isBelow(paths []string, name string) bool {
	file := filepath.Join(l.root, name)
	covers := func(path string) bool { return location.Within(file, path) || wildcard.Match(path, file) }
	return slices.ContainsFunc(paths, covers)
}

func (l *load) commit(s step) error {
	if s.has("--amend") {
		l.rewind(head + "^@")
	}
	l.committed = true
	if specs := s.pathspecs(); len(specs) > 0 {
		err := l.list(l.files, s, nil, specs)
		// An amendment keeps the other files of the commit that it replaces.
		if err != nil || !s.has("i", "--include", "--amend") {
			return errors.Join(err, l.fromIndex(s.dir, specs))
		}
	} else if s.has("a", "--all") {
		if err := l.list(l.files, s, nil, []string{":/"}); err != nil {
			return err
		}
		maps.DeleteFunc(l.files, func(name string, _ bool) bool { return l.isBelow(l.unstaged, name) })
	}
	maps.Copy(l.files, l.staged)
	return l.fromIndex(s.dir, nil)
}

// fromIndex takes what is staged already, unless a step replaces or unstages it.
func (l *load) fromIndex(dir string, specs []string) error {
	blobs, err := l.indexed(dir, specs)
	replaced := func(b git.Blob) bool { return l.files[b.Name] || l.isBelow(l.unstaged, b.Name) }
	l.blobs = append(l.blobs, slices.DeleteFunc(blobs, replaced)...)
	return err
}

// indexed lists what the index would add to the next commit's parent.
func (l *load) indexed(dir string, specs []string) ([]git.Blob, error) {
	args := slices.Concat([]string{"diff", "--cached"}, git.RawChanges(), strings.Fields(l.base), []string{"--"}, specs)
	out, err := l.repo(dir).Ask(l.ctx, args...)
	if err != nil {
		return nil, err
	}
	return git.Blobs(out)
}
