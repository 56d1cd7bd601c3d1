package shell

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
)

// fileTest is a question about whether a file is there.
type fileTest struct {
	path    string
	negated bool
}

// builtin follows the commands that act on the shell itself, and the ones that print their arguments.
func (s *session) builtin(c invocation) (out string, ok bool) {
	switch c.program {
	case "echo", "print":
		return echo(c.args), true
	case "printf":
		if first(c.args) != "-v" {
			return s.printf(c.args), true
		}
		s.script.Sets = true
		s.set(first(rest(c.args)), s.printf(rest(rest(c.args))), false)
	case "cd", "pushd":
		if c.program == "pushd" {
			s.pushed = append(slices.Clip(s.pushed), s.dir)
		}
		s.changeDir(c.parse().operands)
	case "popd":
		if len(s.pushed) > 0 {
			s.dir, s.pushed = last(s.pushed), s.pushed[:len(s.pushed)-1]
			s.dirIfFailed, s.dirIfEmpty = "", ""
		}
	case "eval":
		defer func(via []string) { s.via = via }(s.via)
		s.via = s.through(c)
		s.load(strings.Join(c.args, " "))
		return s.runNested(strings.Join(c.args, " ")), true
	case "source", ".":
		return s.source(c), true
	case "trap":
		if operands := c.leading().operands; len(operands) > 1 && operands[0] != "-" {
			s.traps = append(s.traps, trap{s, operands[0]})
		}
	case "set":
		if len(c.args) == 0 {
			return s.environment(), true
		}
		s.setOptions(c.args)
	case "shift":
		count, err := strconv.Atoi(first(c.args))
		if err != nil || count < 0 {
			count = 1
		}
		s.params = s.params[min(count, len(s.params)):]
	case "unset", "alias", "export":
		s.script.Sets = true
		for _, arg := range c.parse().operands {
			switch c.program {
			case "unset":
				s.set(arg, "", false)
			case "export":
				s.assignWord(arg)
			}
		}
	case "read", "mapfile", "readarray":
		s.readInput(c)
	case "test", "[":
		s.test(c.args)
	case "exit", "return", "continue", "break":
		s.leave(c.program)
	case ":", "true", "false":
	default:
		return "", false
	}
	return "", true
}

func echo(args []string) string {
	escapes, end := false, "\n"
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], "neE") == "" {
		escapes = escapes || strings.Contains(args[0], "e")
		if strings.Contains(args[0], "n") {
			end = ""
		}
		args = args[1:]
	}
	if escapes {
		return unescape(strings.Join(args, " ")) + end
	}
	return strings.Join(args, " ") + end
}

func (s *session) printf(args []string) string {
	if first(args) == "--" {
		args = args[1:]
	}
	format, args := unescape(first(args)), rest(args)
	var out strings.Builder
	for before := -1; before != len(args) && (before < 0 || len(args) > 0) && s.spend(len(format)); {
		before = len(args)
		for text := format; text != ""; {
			literal, directive, found := strings.Cut(text, "%")
			out.WriteString(literal)
			text = strings.TrimLeft(directive, "-+ #0123456789.*")
			switch {
			case !found || text == "":
				continue
			case text[0] == '%':
				out.WriteByte('%')
			case strings.Contains(directive[:len(directive)-len(text)], "."):
				_, precision, _ := strings.Cut(directive[:len(directive)-len(text)], ".")
				if precision == "*" {
					precision, args = first(args), rest(args)
				}
				out.WriteString(s.start(first(args), precision))
				args = rest(args)
			default:
				out.WriteString(first(args))
				args = rest(args)
			}
			_, width := utf8.DecodeRuneInString(text)
			text = text[width:]
		}
	}
	return out.String()
}

func (s *session) changeDir(operands []string) {
	word, from := first(operands), s.dir
	s.spend(len(from) + wordCost*len(s.pushed))
	switch {
	case len(operands) == 0:
		word = s.tilde("~")
	case word == "-":
		word, _ = s.variable("OLDPWD")
	}
	to := "/" + effect.Unknown
	if found := s.targets(word); word == "" {
		to = from
	} else if len(found) == 1 && found[0] == (target{path: found[0].path}) && !strings.Contains(found[0].path, "*") {
		to = found[0].path
	}
	canLook := s.machine == effect.Local && known(word) && !strings.Contains(to, effect.Unknown)
	mayFail := canLook && !s.errexit && !s.isDir(to)
	s.dir, s.previousDir, s.dirIfFailed, s.dirIfEmpty = to, from, "", ""
	s.moves++
	if emptied := s.emptied(word); emptied == "" && word != "" {
		s.dirIfEmpty = s.home // or, if the word was quoted, nowhere: the worse of the two will do
	} else if emptied != word {
		s.dirIfEmpty = resolveFrom(from, emptied)
	}
	if mayFail {
		s.dirIfFailed = from
	}
}

// source follows a script that the command line itself has made. Any other file is taken to set variables.
func (s *session) source(c invocation) string {
	text := s.read(first(c.args), false)
	s.script.Sets = true
	if s.load(text) && s.trace {
		s.show(text)
	}
	defer func(via []string) { s.via = via }(s.via)
	s.via = append(slices.Clip(s.via), c.program)
	if onlyGaps(text) {
		s.executeFile(first(c.args), text)
		return ""
	}
	return s.runNested(text)
}

// setOptions follows set, and the same options of a new shell.
func (s *session) setOptions(args []string) {
	for i, arg := range args {
		on := strings.HasPrefix(arg, "-")
		isOperand := !on && !strings.HasPrefix(arg, "+")
		namesNoOption := i == 0 || !strings.HasSuffix(args[i-1], "o")
		switch {
		case arg == "--" || isOperand && namesNoOption:
			s.params, _ = afterDashes(args[i:])
			return
		case !on && !strings.HasPrefix(arg, "+"):
			on = args[i-1][0] == '-'
			s.setOption(arg == "errexit", arg == "nounset", arg == "xtrace", on)
		case !strings.HasPrefix(arg, "--"):
			s.setOption(strings.Contains(arg, "e"), strings.Contains(arg, "u"), strings.Contains(arg, "x"), on)
		}
	}
}

func (s *session) setOption(errexit, nounset, trace, on bool) {
	if errexit {
		s.errexit = on
	}
	if nounset {
		s.nounset = on
	}
	if trace {
		s.trace = on
	}
}

// readInput follows read and mapfile.
func (s *session) readInput(c invocation) {
	c.valued = "-d -n -N -p -u"
	a, input := c.parse(), s.stdin
	if a.has("-u") {
		input = s.written[fileKey{s.machine, "/dev/fd/" + a.value("-u")}]
	}
	names, line := a.operands, s.derived(input)
	if len(names) == 0 {
		names = []string{"REPLY"}
	}
	switch whole := strings.TrimSuffix(input, "\n"); {
	case whole == "" || len(names) > 1:
	case c.program != "read":
		line, s.varied = strings.ReplaceAll(whole, "\n", fieldBreak), true
	case !strings.Contains(whole, "\n"):
		line = whole
	}
	s.script.Sets = true
	for _, name := range names {
		s.set(name, line, false)
	}
	if separators, _ := s.scope.lookup("IFS"); len(names) > 1 && separators.text == "=" {
		s.set(names[0], unknown, false)
	}
}

// test notes which variables a script makes sure of, and which file it asks about.
func (s *session) test(args []string) {
	for _, arg := range args {
		s.check(arg)
	}
	negated := first(args) == "!"
	if negated {
		args = args[1:]
	}
	if len(args) >= 2 && len(args) <= 3 && words.Among(args[0], "-e -f -s") {
		s.tested = fileTest{s.resolve(args[1]), negated}
	}
}
