package shell

import (
	"cmp"
	"path"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
)

// gitOptions take a value in the subcommands that are read here.
const gitOptions = "-b -B -e -s -o -m -F -S -G -L -n --source --exclude --push-option --repo " +
	"--branch --depth --orphan --grep --author --output"

func (s *session) git(c invocation) string {
	global := c.leading()
	in := s.subshell()
	for _, dir := range global.values("-C --work-tree") {
		in.dir = in.resolve(dir)
	}
	verb, args := first(global.operands), rest(global.operands)
	if script := in.gitAlias(verb, global); script != "" {
		return in.inside(c).tryScript(script, args...)
	}
	args = s.spellOutGitOptions(verb, args)
	const losing = "reset checkout switch restore clean branch stash reflog gc filter-branch filter-repo"
	if in.inNewRepository() && words.Among(verb, losing) {
		return s.from(effect.Output, "git")
	}
	if out := in.lookUpOperations("git", global.operands); out != "" {
		return out
	}
	valued := gitOptions
	if words.Among(verb, "clean push rm add") {
		valued = "-e -o --exclude --push-option --repo"
	}
	a := parseArguments(args, valued, false)
	if a.has("--help -h") && verb != "grep" {
		return unknown
	}
	switch verb {
	case "rev-parse":
		if a.has("--show-toplevel") {
			return in.repository() + "\n"
		}
		if a.has("--git-dir --git-common-dir --absolute-git-dir") {
			return in.repository() + "/.git\n"
		}
	case "rebase":
		for _, script := range parseArguments(args, "-x --exec", false).values("-x --exec") {
			in.inside(c).runScript(script, nil)
		}
	case "ls-files":
		glob := path.Base(plain(cmp.Or(first(a.operands), unknown)))
		return in.mark(hole{names: target{path: in.dir, tree: true, matching: glob}}) + "\n"
	case "show", "diff", "log", "blame", "cat-file", "grep", "archive":
		return in.gitShow(verb, args, a)
	case "commit", "tag":
		// A message is kept for every clone, and printed back.
		a = parseArguments(args, "-m -F --message --file", false)
		message := strings.Join(a.values("-m --message"), "") + in.read(a.value("-F --file"), false)
		return in.derived(message) + s.from(effect.Output, "git")
	case "add":
		in.gitAdd(a)
	case "clone", "init", "worktree":
		in.gitCreate(verb, a)
	case "push":
		in.gitPush(a)
	case "submodule", "bisect":
		return in.gitRunForEach(c, parseArguments(args, "", true).operands)
	default:
		in.gitDiscard(verb, args, a)
	}
	return s.from(effect.Output, "git")
}

// gitRunForEach follows the command that "submodule foreach" or "bisect run" starts, and a forced update.
func (s *session) gitRunForEach(c invocation, args []string) string {
	verb, a := first(args), parseArguments(rest(args), "", true)
	var out strings.Builder
	switch {
	case words.Among(verb, "foreach run"):
		places := s.submodules(a.has("--recursive"))
		if verb == "run" || len(places) == 0 {
			places = []*session{s}
		}
		for _, in := range places {
			out.WriteString(in.inside(c).runScript(strings.Join(a.operands, " "), nil))
		}
	case verb == "update" && a.has("-f --force"):
		s.discardSubmodules(a.has("--recursive"))
	}
	return out.String() + s.from(effect.Output, "git")
}

// workTree is repository, or else the working directory.
func (s *session) workTree() string {
	if root := s.repository(); known(root) {
		return root
	}
	return s.dir
}

// repository returns the root of the work tree, as far as it is known.
func (s *session) repository() string {
	for dir := s.dir; s.machine == effect.Local && dir != path.Dir(dir); dir = path.Dir(dir) {
		if dir == s.Project || s.Disk.Stat(path.Join(dir, ".git")) != nil {
			return dir
		}
	}
	return unknown
}

func (s *session) gitPush(a arguments) {
	if a.has("-n --dry-run") {
		return
	}
	if remote := first(a.operands); strings.Contains(remote, ":") {
		s.connect(remote)
	}
	forced := a.has("-f --force --mirror --prune") || a.has("--force-with-lease") && a.has("--all --branches")
	for _, refspec := range rest(a.operands) {
		branch := strings.TrimPrefix(refspec[strings.IndexByte(refspec, ':')+1:], "refs/heads/")
		const lasting = "main master trunk develop dev production prod staging stable release release/* release-*"
		shared := words.Like(branch, lasting)
		replaces := a.has("--force-with-lease -d --delete") || strings.HasPrefix(refspec, ":")
		forced = forced || strings.HasPrefix(refspec, "+") || shared && replaces
	}
	if forced {
		s.operate("git-force-push", "")
	}
}

// gitShow returns the files whose content a subcommand prints by name.
func (s *session) gitShow(verb string, args []string, a arguments) string {
	s.searchFor(a.values("-S -G --grep")...)
	files := a.operands
	switch {
	case verb == "grep":
		a = parseArguments(args, "-e -f -A -B -C -m", false)
		return s.search(a, true)
	case verb == "archive":
		return s.output(a.value("-o --output"), s.from(effect.Output, "git"))
	case a.has("--stat --name-only --name-status --numstat --shortstat --quiet --no-patch -t"), hasWord(args, "-s -e"),
		verb == "log" && !a.has("-p --patch -u"):
		files = nil
	}
	var content strings.Builder
	content.WriteString(s.from(effect.Output, "git"))
	for _, file := range files {
		if !strings.HasPrefix(file, ":!") && !strings.HasPrefix(file, ":^") && !strings.HasPrefix(file, ":(") {
			content.WriteString(s.read(file[strings.IndexByte(file, ':')+1:], false))
		}
	}
	return s.derived(content.String())
}

// gitAdd notes the files that are named for the index, and so for every clone.
func (s *session) gitAdd(a arguments) {
	if a.has("-n --dry-run") {
		return
	}
	if len(a.operands) == 0 && a.has("-A --all") {
		a.operands = []string{s.repository()}
	}
	for _, file := range a.operands {
		for _, t := range s.targets(file) {
			// Only force takes in the ignored files of a folder.
			sweeps := a.has("-f --force") && s.isDir(t.path)
			s.emit(effect.Effect{Kind: effect.Operate, Operation: "git-add-credential", Path: t.path, Tree: sweeps})
		}
	}
}

func (s *session) gitCreate(verb string, a arguments) {
	switch operands := a.operands; {
	case verb == "worktree" && first(operands) == "remove" && a.has("-f --force"):
		if tree := s.resolve(last(operands)); !s.made[fileKey{s.machine, tree}] {
			s.emit(effect.Effect{
				Kind: effect.Operate, Operation: "git-discard-file", How: effect.Untracked, Path: tree,
			})
		}
	case verb == "worktree" && first(operands) == "add" && len(operands) > 1:
		s.makeDir(s.resolve(operands[1]))
	case verb == "clone" && len(operands) > 0:
		if strings.Contains(operands[0], ":") {
			s.connect(operands[0])
		}
		dir := cmp.Or(first(rest(operands)), "./"+strings.TrimSuffix(path.Base(operands[0]), ".git"))
		s.write(dir, effect.Create, "")
		s.makeDir(s.resolve(dir + "/.git"))
	case verb == "init":
		if len(operands) > 0 || s.made[fileKey{s.machine, s.dir}] {
			s.makeDir(s.resolve(cmp.Or(first(operands), ".") + "/.git"))
		}
	}
}

// inNewRepository reports whether the working directory is a repository that the command line itself has made,
// with nothing to lose.
func (s *session) inNewRepository() bool {
	gitDir := path.Join(s.dir, ".git")
	return s.made[fileKey{s.machine, gitDir}] && s.dir != s.Project && s.Disk.Stat(gitDir) == nil
}
