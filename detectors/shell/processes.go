package shell

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
)

// sharedPrograms run other projects, the editor, and the agent with its MCP servers too.
const sharedPrograms = "node nodejs bun deno npm npx python java ruby php perl dotnet sh bash zsh fish " +
	"code cursor electron claude codex tmux screen ssh terminal iterm2 chrome firefox"

// everyProcess is the source of a list of all the processes of a shared program.
const everyProcess = "every process"

func isShared(pattern string) bool {
	name := strings.NewReplacer("[", "", "]", "", "^", "", "$", "", ".*", "", "*", "").
		Replace(strings.ToLower(plain(pattern)))
	return slices.ContainsFunc(strings.Split(name, "|"), func(choice string) bool {
		return words.Among(family(strings.TrimPrefix(choice, "google ")), sharedPrograms)
	})
}

// processes follows the programs that list or end processes.
func (s *session) processes(role string, c invocation, _ arguments) (out string, ok bool) {
	switch role {
	case "kill":
		// The first word may be a signal; after it, -1 is every process.
		all := slices.Contains(rest(c.args), "-1")
		firstProcess := last(c.args) == "1" && !words.Among(first(c.args), "-l -HUP")
		if first(c.args) == "-0" {
			return "", true
		}
		if all || firstProcess {
			s.operate("system-change", "")
		}
		if strings.Contains(strings.Join(c.args, " "), s.from(effect.Output, everyProcess)) {
			s.killShared()
		}
		return "", true
	case "ps":
		if slices.ContainsFunc(c.parse().values("-C"), isShared) {
			return s.from(effect.Output, everyProcess), true
		}
		return s.from(effect.Output, c.program), true
	case "pkill", "pgrep":
		args := slices.DeleteFunc(slices.Clone(c.args), func(arg string) bool {
			return words.Like(arg, "-SIG* -KILL -TERM -INT -HUP -STOP -QUIT")
		})
		a := parseArguments(args, c.valued, false)
		narrowed := a.has("-0 -n -o -P -g -t -F -y --newest --oldest --parent --pgroup --terminal --pidfile")
		switch {
		case narrowed || !slices.ContainsFunc(a.operands, isShared):
		case role == "pgrep":
			return s.from(effect.Output, everyProcess), true
		default:
			s.killShared()
		}
		return s.from(effect.Output, c.program), true
	}
	return "", false
}

// killShared notes the end of every process of a shared program. A container holds only its own.
func (s *session) killShared() {
	if s.machine != effect.Container {
		s.operate("kill-shared", "")
	}
}

// searchedProcesses returns what a search leaves of the output of ps.
func (s *session) searchedProcesses(listing hole, pattern string) string {
	if listing.Name == "ps" && isShared(pattern) {
		return s.from(effect.Output, everyProcess)
	}
	return s.from(effect.Output, "grep")
}
