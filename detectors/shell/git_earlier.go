package shell

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/internal/words"
)

// recentCommands is how far back a Git command looks for the one that prepared it.
const recentCommands = 16

// gitCall is a Git command that has been followed.
type gitCall struct {
	dir, verb string
	args      []string
}

func (g gitCall) parse() arguments { return parseArguments(g.args, "-m -F --message --file", false) }

// recentGit returns the last few Git commands, in order.
func (a *analysis) recentGit() (calls []gitCall) {
	for _, c := range a.script.Commands[max(0, len(a.script.Commands)-recentCommands):] {
		if c.Program != "git" {
			continue
		}
		const mostArguments = 16
		var args []string
		for _, word := range c.Words[1:min(len(c.Words), mostArguments)] {
			args = append(args, word.Text)
		}
		calls = append(calls, gitCall{c.Dir, first(args), rest(args)})
	}
	return calls
}

// extent is how much of the work tree's unsaved work something takes in.
type extent int

const (
	nothing extent = iota
	changes
	newFilesToo
)

// keeping is what the command line has put in the index, in a stash and in a commit.
type keeping struct{ staged, stashed, committed extent }

// safe is how much a discard cannot lose.
func (k keeping) safe() extent { return max(k.stashed, k.committed) }

// earlierGit is recentGit without the command that is running.
func (a *analysis) earlierGit() []gitCall {
	calls := a.recentGit()
	if commands := a.script.Commands; len(calls) > 0 && commands[len(commands)-1].Program == "git" {
		return calls[:len(calls)-1]
	}
	return calls
}

// kept follows the Git commands before the running one. What takes only some files counts for nothing.
func (s *session) kept() (k keeping) {
	for _, g := range s.earlierGit() {
		a := g.parse()
		partial := a.has("-p --patch -S --staged --pathspec-from-file --dry-run")
		switch {
		case g.dir != s.dir:
		case g.verb == "add" && !partial:
			k.staged = max(k.staged, s.added(a))
		case g.verb == "commit" && !partial && len(a.operands) == 0:
			if k.committed = max(k.committed, k.staged); a.has("-a --all") {
				k.committed = max(k.committed, changes)
			}
			k.staged = nothing
		case g.verb == "stash" && !words.Among(first(a.operands), "list show"):
			k.stashed = stashed(a, partial)
		case words.Among(g.verb, "reset restore rm"):
			k.staged, k.committed = nothing, nothing
		}
	}
	return k
}

func (s *session) added(a arguments) extent {
	whole := len(a.operands) == 0 && a.has("-A --all -u --update")
	whole = whole || len(a.operands) == 1 && s.resolve(a.operands[0]) == s.repository()
	switch {
	case !whole || a.has("-n"):
		return nothing
	case a.has("-u --update"):
		return changes
	}
	return newFilesToo
}

func stashed(a arguments, partial bool) extent {
	verb := first(a.operands)
	pushesAll := verb == "" || verb == "save" || verb == "push" && len(a.operands) == 1
	switch {
	case !pushesAll || partial:
		return nothing
	case a.has("-u --include-untracked -a --all"):
		return newFilesToo
	}
	return changes
}

// lastStash returns the arguments of the last stash command before the running one, but for those that only look.
func (a *analysis) lastStash() (arguments, bool) {
	for _, g := range slices.Backward(a.earlierGit()) {
		if g.verb == "stash" && !words.Among(first(g.args), "list show") {
			return g.parse(), true
		}
	}
	return arguments{}, false
}

// pipedFromGit returns the arguments of the Git command just before the running one, if that has the given verb.
func (s *session) pipedFromGit(verb string) (arguments, bool) {
	commands := s.script.Commands
	if !s.piped || len(commands) < 2 || commands[len(commands)-2].Program != "git" {
		return arguments{}, false
	}
	calls := s.earlierGit()
	feeder := calls[len(calls)-1]
	return feeder.parse(), feeder.verb == verb && feeder.dir == s.dir
}

// listedChanges reports whether the command line has had Git list changed or new files.
func (a *analysis) listedChanges() bool {
	return slices.ContainsFunc(a.recentGit(), func(g gitCall) bool {
		command := g.verb + "+" + strings.Join(g.args, "+")
		return words.Like(command, "diff*--name* status+--porcelain* status+-s* status+--short* ls-files*")
	})
}
