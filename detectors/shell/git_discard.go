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
	if !s.stashed() {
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
		case strings.HasPrefix(word, ":!"), strings.HasPrefix(word, ":^"), s.stashed():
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

func (s *session) moveRef(operation effect.Operation, ref, revision string) {
	if revision != "" && revision != ref {
		move := ref + "\n" + plain(revision)
		s.emit(effect.Effect{Kind: effect.Operate, Operation: operation, Path: s.dir, Detail: move})
	}
}

// recentCommands is how far back a Git command looks for the one that prepared it.
const recentCommands = 16

// recentGit returns the arguments of the last few Git commands, in order.
func (a *analysis) recentGit() (commands []string) {
	for _, c := range a.script.Commands[max(0, len(a.script.Commands)-recentCommands):] {
		if c.Program != "git" {
			continue
		}
		var args []string
		for _, word := range c.Words[1:min(len(c.Words), 4)] {
			args = append(args, word.Text)
		}
		commands = append(commands, strings.Join(args, "+"))
	}
	return commands
}

// stashed reports whether the command line has put all changes in a stash, and left them there.
func (a *analysis) stashed() (stashed bool) {
	for _, command := range a.recentGit() {
		if strings.HasPrefix(command, "stash") {
			stashed = words.Like(command, "stash stash+push stash+save* stash+-u* stash+--include-untracked* "+
				"stash+-m* stash+push+-m stash+push+-u")
		}
	}
	return stashed
}

// listedChanges reports whether the command line has had Git list changed or new files.
func (a *analysis) listedChanges() bool {
	return slices.ContainsFunc(a.recentGit(), func(command string) bool {
		return words.Like(command, "diff*--name* status+--porcelain* status+-s* status+--short* ls-files*")
	})
}
