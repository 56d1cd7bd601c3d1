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
	if a.has("--pathspec-from-file") {
		paths, dashes = []string{unknown}, true
	}
	forced := a.has("-f --force --discard-changes")
	switch verb {
	case "reset":
		if a.has("--hard") {
			s.resetHard(first(a.operands))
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
	case "stash":
		if first(a.operands) == "drop" {
			s.dropStash(cmp.Or(first(a.operands[1:]), "0"))
		} else if first(a.operands) == "clear" {
			s.dropStash("")
		}
	case "apply":
		s.unapplyDiff(a)
	}
	if a.has("--recurse-submodules") && (forced || a.has("--hard") || verb == "restore") {
		s.discardSubmodules(true)
	}
}

func (s *session) resetHard(revision string) {
	k := s.kept()
	leavesCommit := k.committed != nothing && !words.Among(cmp.Or(revision, "HEAD"), "HEAD @")
	switch {
	case leavesCommit:
		s.discardWorkTree(k.committed)
		revision = beforeCommit(revision)
	case k.staged == newFilesToo && k.stashed == nothing:
		s.discardWorkTree(newFilesToo) // The index has made them Git's to remove.
	default:
		s.discardAll()
	}
	s.moveRef("git-discard", "HEAD", revision)
}

// beforeCommit returns the name that a revision has until the command line makes its own commit.
func beforeCommit(revision string) string {
	if words.Among(revision, "HEAD~ HEAD~1 HEAD^") {
		return "HEAD"
	}
	return revision
}

func (s *session) discardSubmodules(deep bool) {
	for _, in := range s.submodules(deep) {
		in.discardWorkTree(changes)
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
	if s.kept().safe() == nothing {
		s.discardWorkTree(changes)
	}
}

func (s *session) discardWorkTree(lost extent) {
	s.operate("git-discard", s.workTree())
	if lost == newFilesToo {
		s.emit(effect.Effect{Kind: effect.Operate, Operation: "git-clean", Path: s.workTree(), Detail: "-d"})
	}
}

func (s *session) discardFiles(paths []string, fromIndex bool) {
	if s.kept().safe() != nothing {
		return
	}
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
		case strings.HasPrefix(word, ":!"), strings.HasPrefix(word, ":^"):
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
	if s.kept().safe() == newFilesToo && !a.has("-x -X") {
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

// dropStash follows the dropping of the stash that a revision names, or with none of all.
func (s *session) dropStash(revision string) {
	made, found := s.lastStash()
	isNewest := words.Among(revision, "0 stash@{0}")
	switch verb := first(made.operands); {
	case !found:
	case verb == "apply" && isNewest && len(made.operands) == 1:
		return // That is a pop.
	case words.Among(verb, "push save") || verb == "":
		s.discardWorkTree(stashed(made, false)) // With no changes to stash, an earlier one is dropped.
	default:
		revision = "" // The numbers have moved.
	}
	if words.IsNumber(revision) {
		revision = "stash@{" + revision + "}"
	}
	if !known(revision) || !strings.HasPrefix(revision, "stash@{") {
		revision = effect.AllStashes
	}
	s.emit(effect.Effect{Kind: effect.Operate, Operation: "git-drop-saved", Path: s.dir, Detail: revision})
}

// unapplyDiff follows a patch that is applied in reverse, if it comes straight from Git and so is kept nowhere.
func (s *session) unapplyDiff(a arguments) {
	diff, piped := s.pipedFromGit("diff")
	if !piped || !a.has("-R --reverse") || a.has("--check --cached --dry-run") {
		return
	}
	paths := slices.DeleteFunc(diff.operands, func(word string) bool { return word == "HEAD" })
	if len(paths) == 0 {
		s.discardAll()
	}
	s.discardFiles(paths, false)
}
