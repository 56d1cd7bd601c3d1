package commit

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/runtime/facts"
)

// step is one Git command.
type step struct {
	dir, verb string
	// flags has each long option, and each letter of a short one. operands follow them.
	flags    map[string]bool
	operands []string
	// recursion is what a push is told to do with submodules.
	recursion string
	// vague is set when only running the command would tell some of its operands.
	vague  bool
	before prelude
}

func (s step) has(flags ...string) bool {
	return slices.ContainsFunc(flags, func(flag string) bool { return s.flags[flag] })
}

// takes reports whether the step brings content into the index, a commit or a remote.
func (s step) takes() bool { return s.verb == "add" || s.verb == "commit" || s.verb == "push" }

// stepsOf lists the steps among the commands of a call, in order.
func stepsOf(call *facts.Call) []step {
	var steps []step
	script := call.Effects()
	for i, c := range script.Commands {
		if c.Program != "git" || c.Machine != effect.Local || len(c.Words) < 2 {
			continue
		}
		s := parse(c)
		// For a commit, -n skips its hooks.
		if s.has("--dry-run", "--help", "h") || s.has("n") && s.verb != "commit" {
			continue
		}
		switch {
		case s.verb == "stage":
			s.verb = "add"
		case s.has("--continue"):
			s.verb = "commit" // of a merge, a rebase or a cherry-pick
		}
		if strings.Contains(s.dir, effect.Unknown) {
			s.dir, s.vague = call.Dir, true
		}
		if s.takes() {
			s.before = preludeOf(call, i)
		}
		steps = append(steps, s)
		if s.verb == "push" {
			steps = append(steps, pushesOfSubmodules(call, s)...)
		}
	}
	return steps
}

// pushesOfSubmodules returns the pushes that one brings with it, by its option or by the repository's settings.
func pushesOfSubmodules(call *facts.Call, push step) []step {
	root := rootOf(push.dir, nil)
	if root == "" || len(call.Submodules(root)) == 0 || push.has("--no-recurse-submodules") {
		return nil
	}
	settings := call.GitSettings(root, `^(push\.recursesubmodules|submodule\.recurse)$`, "--type=bool-or-str")
	mode := cmp.Or(push.recursion, settings["push.recursesubmodules"], settings["submodule.recurse"])
	if mode != "on-demand" && mode != "only" && mode != "true" {
		return nil
	}
	var steps []step
	for pending := call.Submodules(root); len(pending) > 0; {
		steps = append(steps, step{dir: pending[0], verb: "push", before: push.before})
		pending = slices.Concat(pending[1:], call.Submodules(pending[0]))
	}
	return steps
}

func parse(c effect.Command) step {
	s := step{dir: c.Dir, flags: map[string]bool{}, vague: slices.Contains(c.Via, "xargs")}
	options := true
	for words := c.Words[1:]; len(words) > 0; words = words[1:] {
		word := words[0].Text
		switch {
		case options && word == "--":
			options = false
		case options && s.verb == "push" && strings.HasPrefix(word, "--recurse-submodules"):
			if _, s.recursion, _ = strings.Cut(word, "="); s.recursion == "" && len(words) > 1 {
				words = words[1:]
				s.recursion = words[0].Text
			}
		case options && len(word) > 1 && word[0] == '-':
			if s.takesValue(word) && len(words) > 1 {
				words = words[1:]
				if word == "-C" && s.verb == "" {
					s.dir = location.Join(s.dir, words[0].Text)
				}
			}
		case s.verb == "":
			s.verb = word
			clear(s.flags)
		case !words[0].Known:
			s.vague = true
		default:
			s.operands = append(s.operands, word)
		}
	}
	s.vague = s.vague || s.has("--pathspec-from-file")
	return s
}

// takesValue notes an option, and reports whether the next word is its value.
func (s *step) takesValue(option string) bool {
	if name, _, joined := strings.Cut(option, "="); strings.HasPrefix(option, "--") {
		s.flags[name] = true
		return !joined && slices.Contains(valuedOptions[:], name)
	}
	valued := map[string]string{"": "Cc", "commit": "mFCct", "push": "o", "restore": "s", "init": "b"}[s.verb]
	for i, letter := range option[1:] {
		s.flags[string(letter)] = true
		if strings.ContainsRune(valued, letter) {
			return i+2 == len(option)
		}
		if s.verb == "commit" && (letter == 'S' || letter == 'u') {
			break // The rest of the word is an optional value.
		}
	}
	return false
}

var valuedOptions = [...]string{
	"--git-dir", "--work-tree", "--namespace", "--message", "--file", "--reuse-message", "--reedit-message", "--author",
	"--date", "--template", "--fixup", "--squash", "--trailer", "--cleanup", "--pathspec-from-file", "--repo",
	"--push-option", "--receive-pack", "--source", "--initial-branch", "--chmod",
}

// pathspecs returns the operands as Git gets them: the shell's * leaves out names that start with a dot.
func (s step) pathspecs() []string {
	var specs []string
	for _, operand := range s.operands {
		matches, _ := filepath.Glob(location.Join(s.dir, operand))
		wantsHidden := strings.HasPrefix(filepath.Base(operand), ".")
		matches = slices.DeleteFunc(matches, func(m string) bool { return !wantsHidden && filepath.Base(m)[0] == '.' })
		if len(matches) == 0 || !strings.ContainsAny(operand, "*?[") {
			matches = []string{operand}
		}
		specs = append(specs, matches...)
	}
	return specs
}
