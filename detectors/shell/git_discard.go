package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
)

// gitDiscard follows the subcommands that can throw away changes in the work tree, or commits.
func (s *session) gitDiscard(verb string, args []string, a arguments) {
	paths, dashes := afterDashes(args)
	if !dashes {
		paths = a.operands
	}
	forced := a.has("-f --force --discard-changes")
	switch verb {
	case "reset":
		if a.has("--hard") {
			s.discardAll()
			s.moveRef("git-discard", "HEAD", first(a.operands))
		}
	case "switch", "checkout":
		s.resetBranch(args)
		if forced && !dashes && !s.namesFiles(paths) {
			s.discardAll()
		} else if verb == "checkout" && !a.has("-b -B --orphan --ours --theirs -p --patch") {
			s.gitCheckout(paths, len(a.operands), dashes)
		}
	case "restore":
		staged := hasWord(args, "-S --staged")
		if !a.has("--ours --theirs -p --patch") && (a.has("-W --worktree") || !staged) {
			s.discardFiles(paths, !staged && !a.has("-s --source -S"))
		}
	case "rm":
		if forced && !a.has("--cached -n --dry-run") {
			s.discardFiles(paths, false)
		}
	case "clean":
		if !a.has("-n --dry-run -i --interactive") {
			s.gitClean(paths, a)
		}
	case "branch":
		s.gitBranch(a)
	}
}

// namesFiles reports whether the last operand of a checkout is a path, and not a branch.
func (s *session) namesFiles(operands []string) bool {
	return len(operands) > 0 && s.machine == effect.Local && s.Disk.Stat(s.resolve(last(operands))) != nil
}

func (s *session) gitCheckout(paths []string, operands int, dashes bool) {
	fromCommit := operands > len(paths)
	if !dashes && len(paths) > 0 && !s.namesFiles(paths[:1]) {
		switch {
		case len(paths) > 1:
			paths, fromCommit = paths[1:], true
		case !known(paths[0]) && !s.listedChanges():
			return // It is a branch.
		}
	}
	s.discardFiles(paths, !fromCommit)
}

func (s *session) discardAll() {
	root := s.repository()
	if !known(root) {
		root = s.dir
	}
	if s.stashed() == stashedNothing {
		s.operate("git-discard", root)
	}
}

func (s *session) discardFiles(paths []string, fromIndex bool) {
	discard := effect.Effect{Kind: effect.Operate}
	if fromIndex {
		discard.How = effect.Unstaged
	}
	emit := func(operation effect.Operation, file, matching string) {
		discard.Operation, discard.Path, discard.Matching = operation, file, matching
		s.emit(discard)
	}
	for _, word := range paths {
		dir, name := path.Split(word)
		switch {
		case strings.HasPrefix(word, ":!"), strings.HasPrefix(word, ":^"), s.stashed() != stashedNothing:
		case strings.HasPrefix(word, ":"):
			s.discardAll()
		case words.Among(plain(word), ". ./ *"):
			emit("git-discard", s.dir, "")
		case strings.Contains(name, "*"): // Git's own globs reach into every folder.
			emit("git-discard-file", s.resolve(dir+"."), plain(name))
		default:
			for _, t := range s.targets(word) {
				if at := strings.Index(t.path, effect.Unknown); at >= 0 {
					// A name that is computed may be any, below what is known of it.
					t.path, t.matching = path.Dir(t.path[:at]+"x"), effect.Unknown
					if t.path == "/" {
						t.path = s.dir
					}
				}
				emit("git-discard-file", t.path, t.matching)
			}
		}
	}
}

func (s *session) gitClean(paths []string, a arguments) {
	if s.stashed() == stashedUntracked && !a.has("-x -X") {
		return
	}
	var options []string
	for _, flag := range [...]string{"-d", "-x", "-X"} {
		if a.has(flag) {
			options = append(options, flag)
		}
	}
	for _, pattern := range a.values("-e --exclude") {
		options = append(options, "--exclude="+plain(pattern))
	}
	if len(paths) == 0 {
		paths = []string{""}
	}
	for _, word := range paths {
		clean := effect.Effect{Kind: effect.Operate, Operation: "git-clean", Path: s.dir}
		clean.Detail = strings.Join(options, "\n")
		// With a path, Git goes into folders unasked.
		if word != "" {
			clean.Detail = strings.Join(append(options, "-d"), "\n")
		}
		if word != "" && known(word) && word[0] != ':' {
			clean.Path = s.resolve(word)
		}
		s.emit(clean)
	}
}

func (s *session) gitBranch(a arguments) {
	forced := a.has("-f --force")
	switch {
	case a.has("-r --remotes"):
	case a.has("-D"), forced && a.has("-d --delete"):
		if len(a.operands) == 0 {
			s.operate("git-drop-saved", s.dir)
		}
		for _, branch := range a.operands {
			s.emit(effect.Effect{
				Kind: effect.Operate, Operation: "git-drop-saved", Path: s.dir, Detail: "refs/heads/" + plain(branch),
			})
		}
	case forced && len(a.operands) > 0 && !a.has("-m -M -c -C --move --copy"):
		s.moveRef("git-drop-saved", "refs/heads/"+plain(a.operands[0]), cmp.Or(first(a.operands[1:]), "@"))
	}
}

// resetBranch follows a checkout or switch that makes a branch anew, though one of that name may hold commits.
func (s *session) resetBranch(args []string) {
	const options = "-B -C --force-create"
	a := parseArguments(args, options, false)
	if a.has(options) && s.machine == effect.Local {
		s.moveRef("git-drop-saved", "refs/heads/"+plain(a.value(options)), cmp.Or(first(a.operands), "@"))
	}
}

func (s *session) moveRef(operation effect.Operation, ref, revision string) {
	if revision != "" && revision != ref {
		move := ref + "\n" + plain(revision)
		s.emit(effect.Effect{Kind: effect.Operate, Operation: operation, Path: s.dir, Detail: move})
	}
}

// recentCommands is how far back a Git command looks for the one that prepared it.
const recentCommands = 16

// recentGit returns the arguments of the last few Git commands, in order.
func (a *analysis) recentGit() (commands [][]string) {
	for _, c := range a.script.Commands[max(0, len(a.script.Commands)-recentCommands):] {
		if c.Program != "git" {
			continue
		}
		const mostArguments = 16
		var args []string
		for _, word := range c.Words[1:min(len(c.Words), mostArguments)] {
			args = append(args, word.Text)
		}
		commands = append(commands, args)
	}
	return commands
}

// stash is how much of the work tree a stash has taken.
type stash int

const (
	stashedNothing stash = iota
	stashedChanges
	stashedUntracked
)

// stashed says what the command line has put in a stash, and left there. A stash of some files counts for nothing.
func (a *analysis) stashed() (taken stash) {
	for _, args := range a.recentGit() {
		if first(args) != "stash" {
			continue
		}
		options := parseArguments(args[1:], "-m --message", false)
		verb := first(options.operands)
		pushesAll := verb == "" || verb == "save" || verb == "push" && len(options.operands) == 1
		switch {
		case verb == "list", verb == "show":
		case !pushesAll, options.has("-p --patch -S --staged --pathspec-from-file"):
			taken = stashedNothing
		case options.has("-u --include-untracked -a --all"):
			taken = stashedUntracked
		default:
			taken = stashedChanges
		}
	}
	return taken
}

// listedChanges reports whether the command line has had Git list changed or new files.
func (a *analysis) listedChanges() bool {
	return slices.ContainsFunc(a.recentGit(), func(args []string) bool {
		command := strings.Join(args, "+")
		return words.Like(command, "diff*--name* status+--porcelain* status+-s* status+--short* ls-files*")
	})
}
