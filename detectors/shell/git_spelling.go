package shell

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
)

// Git tells what only a repository's settings can.
type Git interface {
	// Alias returns what a subcommand stands for in a directory, or "".
	Alias(dir, name string) string
	// Submodules returns the work trees of the submodules of the one at root.
	Submodules(root string) []string
}

// gitCommands are the common ones of Git's own, which no alias can replace.
const gitCommands = "add am apply archive bisect blame branch cat-file check-ignore checkout cherry cherry-pick " +
	"clean clone commit config count-objects describe diff diff-tree fetch filter-branch filter-repo for-each-ref " +
	"format-patch fsck gc grep hash-object help init lfs log ls-files ls-remote ls-tree merge merge-base mv prune " +
	"pull push range-diff read-tree rebase reflog remote reset restore rev-list rev-parse revert rm shortlog show " +
	"show-ref sparse-checkout stage stash status submodule switch symbolic-ref tag update-index update-ref version " +
	"worktree"

// gitAlias returns the shell script that an alias runs, or "".
func (s *session) gitAlias(name string, global arguments) string {
	if name == "" || !known(name) || words.Among(name, gitCommands) {
		return ""
	}
	alias, key := "", "alias."+name
	if s.Git != nil && s.machine == effect.Local {
		alias = s.Git.Alias(s.dir, name)
	}
	for _, earlier := range s.recentGit() {
		if at := slices.Index(earlier.args, key); earlier.verb == "config" && at >= 0 && at+1 < len(earlier.args) {
			alias = earlier.args[at+1]
		}
	}
	for _, setting := range global.values("-c") {
		if given, ok := strings.CutPrefix(setting, key+"="); ok {
			alias = given
		}
	}
	if script, isShell := strings.CutPrefix(alias, "!"); isShell {
		s.dir = s.workTree()
		return script + ` "$@"`
	}
	if alias == "" {
		return ""
	}
	return "git " + alias + ` "$@"`
}

// longOptions returns those that any guard reads of a subcommand, and any that starts one of them.
func longOptions(verb string) string {
	const everywhere = "--force --dry-run --patch --interactive --pathspec-from-file --recurse-submodules "
	switch verb {
	case "add", "stage":
		return everywhere + "--all --update --chmod"
	case "commit":
		return everywhere + "--all --amend --include --message --file --author --date --reuse-message " +
			"--reedit-message --template --fixup --squash --trailer --cleanup"
	case "push":
		return everywhere + "--force-with-lease --all --branches --mirror --prune --tags --delete --push-option --repo"
	case "reset", "checkout", "switch":
		return everywhere + "--hard --soft --discard-changes --force-create --ours --theirs --orphan"
	case "restore", "rm":
		return everywhere + "--staged --worktree --source --ours --theirs --cached"
	case "clean":
		return everywhere + "--exclude"
	case "branch":
		return "--force --delete --remotes --move --copy"
	case "worktree", "submodule":
		return "--force"
	case "stash":
		return "--include-untracked --all --message --patch --staged --pathspec-from-file"
	case "merge", "rebase", "cherry-pick", "revert", "am":
		return "--continue --exec"
	}
	return ""
}

// spellOutGitOptions completes the long options that are cut short, as Git does. It mends the command's record
// too, of which args are the last words.
func (s *session) spellOutGitOptions(verb string, args []string) []string {
	options, recorded := longOptions(verb), s.script.Commands[s.by-1].Words
	args = slices.Clone(args)
	for i, arg := range args {
		if arg == "--" {
			break
		}
		name, _, _ := strings.Cut(arg, "=")
		if !strings.HasPrefix(name, "--") || words.Among(name, options) {
			continue
		}
		// If several start so, Git refuses the command, and any of them will do.
		if at := strings.Index(options, name); at >= 0 {
			full, _, _ := strings.Cut(options[at:], " ")
			args[i] = full + arg[len(name):]
			recorded[len(recorded)-len(args)+i].Text = plain(args[i])
		}
	}
	return args
}

// submodules returns a shell in each submodule of the work tree, and with deep in theirs too.
func (s *session) submodules(deep bool) (shells []*session) {
	if s.Git == nil || s.machine != effect.Local || !s.descend() {
		return nil
	}
	defer s.ascend()
	for _, dir := range s.Git.Submodules(s.workTree()) {
		in := s.subshell()
		in.dir = dir
		if shells = append(shells, in); deep && s.spend(statementCost) {
			shells = append(shells, in.submodules(true)...)
		}
	}
	return shells
}
