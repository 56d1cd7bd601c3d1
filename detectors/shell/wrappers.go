package shell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
)

// wrapper follows the programs that run another command.
func (s *session) wrapper(role string, c invocation, _ arguments) (out string, ok bool) {
	a := c.leading()
	switch role {
	case "wrap", "nix-shell":
		if role == "nix-shell" {
			a = arguments{options: c.parse().options}
		}
		givenScript := c.program != "exec" && a.value("-c") != "" && len(a.operands) == 0
		if script := a.value("--call --run --command"); script != "" || givenScript {
			return s.wrapping(c).runScript(cmp.Or(script, a.value("-c")), nil), true
		}
		return s.wrapped(c, a.operands), true
	case "wrap-after-one", "wrap-after-dashes", "flock":
		argv, dashes := afterDashes(c.args)
		if role != "wrap-after-dashes" {
			a = parseArguments(rest(a.operands), c.valued, true)
			argv = a.operands
		} else if !dashes {
			argv = a.operands
		}
		if role == "flock" && a.has("-c --command") {
			return s.wrapping(c).runScript(a.value("-c --command"), nil), true
		}
		return s.wrapped(c, argv), true
	case "wrap-text":
		return s.wrapping(c).runScript(strings.Join(a.operands, " "), nil), true
	case "script", "su":
		a = c.parse()
		a.operands = slices.DeleteFunc(a.operands, func(word string) bool { return word == "-" })
		// With no terminal to ask for a password on, only root can become another user, and gains nothing by it.
		user := cmp.Or(a.value("-u --user"), first(a.operands), "root")
		if role == "su" && (user == "root" || !known(user)) {
			s.elevate()
		}
		if a.has("-c --command") {
			return s.wrapping(c).runScript(a.value("-c --command"), nil), true
		}
		if c.program != "runuser" {
			a.operands = rest(a.operands)
		}
		return s.wrapped(c, a.operands), true
	case "command":
		return s.commandBuiltin(c, a), true
	case "env", "dotenv":
		return s.env(role, c, a), true
	case "sudo":
		return s.sudo(c, a), true
	case "xargs":
		return s.xargs(c, a), true
	case "parallel":
		return s.parallel(c, a), true
	case "package-manager":
		return s.packageManager(c, a), true
	case "tmux":
		s.tmux(c)
		return unknown, true
	case "ov":
		return s.ov(c), true
	case "shell":
		return s.shell(c), true
	case "foreign-shell":
		return s.foreignShell(c), true
	case "later":
		return s.inside(c).runScript(s.stdin, nil), true
	case "remote-run":
		there := s.wrapping(c).movedTo(effect.Container)
		if len(a.operands) == 1 {
			return there.runScript(a.operands[0], nil), true
		}
		return there.run(a.operands), true
	case "remote-option":
		if script := c.parse().value(c.valued); script != "" {
			return s.wrapping(c).movedTo(effect.Remote).runScript(script, nil), true
		}
		return s.from(effect.Output, c.program), true
	case "ssh":
		return s.ssh(c, a), true
	case "docker":
		return s.docker(c, a), true
	case "kubectl":
		return s.kubectl(c), true
	}
	return "", false
}

// through marks the running command as a wrapper, and returns the wrappers of what it runs.
func (s *session) through(c invocation) []string {
	s.script.Commands[s.by-1].Wraps = true
	return append(slices.Clip(s.via), c.program)
}

// inside returns the process of a program that may run commands among other things.
func (s *session) inside(c invocation) *session {
	child := s.process()
	child.via = append(slices.Clip(s.via), c.program)
	return child
}

// wrapping is inside for a program that only runs commands.
func (s *session) wrapping(c invocation) *session {
	child := s.process()
	child.via = s.through(c)
	return child
}

func (s *session) wrapped(c invocation, argv []string) string {
	if len(argv) == 0 {
		return unknown
	}
	return s.wrapping(c).run(argv)
}

// runScript follows the text that a new shell is given.
func (s *session) runScript(text string, params []string) string {
	s.params = append([]string{}, params...)
	return s.runNested(text)
}

// tryScript is runScript for text that may not be shell: keys typed into a terminal, or a string
// that code has built in ways that are only partly followed. A fault in it is not the command's.
func (s *session) tryScript(text string, params ...string) string {
	problem := s.script.Problem
	out := s.runScript(text, params)
	if s.script.Problem == effect.Unparsable && problem == "" {
		s.script.Problem, s.script.Opaque, s.script.Unnamed = "", true, true
	}
	return out
}

func (s *session) shell(c invocation) string {
	a := c.leading()
	if a.has("-n") {
		return ""
	}
	child := s.inside(c)
	child.setOptions(c.args[:len(c.args)-len(a.operands)])
	script, params := first(a.operands), rest(a.operands)
	var out string
	var file string
	switch {
	case a.has("-c"):
		if len(params) > 0 {
			child.set("0", params[0], false)
		}
		params = rest(params)
	case a.has("-s") || script == "" || script == "-":
		script, child.stdin = s.stdin, ""
		if a.has("-s") {
			params = a.operands
		}
	default:
		file = script
		if _, written := s.written[fileKey{s.machine, s.resolve(file)}]; !written {
			out = child.subshell().runStored(file, params, true)
		}
		script = s.read(file, false)
	}
	if onlyGaps(script) || script == "" {
		if child.trace {
			s.show(script)
		}
		s.executeFile(file, script)
		return out + s.from(effect.Output, c.program)
	}
	s.through(c)
	return child.runScript(script, params)
}

// commandBuiltin follows "command" and "builtin", which run in this shell.
func (s *session) commandBuiltin(c invocation, a arguments) string {
	if a.has("-v -V") {
		return programPath(first(a.operands))
	}
	defer func(via []string) { s.via = via }(s.via)
	s.via = s.through(c)
	return s.run(a.operands)
}

func (s *session) env(role string, c invocation, a arguments) string {
	child, argv := s.process(), a.operands
	if role == "dotenv" {
		files := a.values("-e -f --env-file --file")
		if len(files) == 0 {
			files = []string{".env"}
		}
		for _, file := range files {
			child.loadFile(s.resolve(file))
		}
		switch {
		case a.has("-p"):
			return child.from(effect.Variable, a.value("-p"))
		case first(argv) == "list":
			return s.input(files)
		case first(argv) == "get":
			return child.from(effect.Variable, last(argv))
		case first(argv) == "run":
			argv = parseArguments(rest(argv), "", true).operands
		}
	} else if dir := a.value("-C --chdir"); dir != "" {
		child.dir = s.resolve(dir)
	}
	argv = append(strings.Fields(a.value("-S --split-string")), argv...)
	if argv = child.takeAssignments(argv); len(argv) == 0 {
		if a.has("-i") {
			return unknown
		}
		return child.environment()
	}
	child.via = s.through(c)
	return child.run(argv)
}

// takeAssignments sets the variables that lead a command, and returns the command.
func (s *session) takeAssignments(argv []string) []string {
	for ; len(argv) > 0 && (argv[0] == "-" || s.assignWord(argv[0])); argv = argv[1:] {
		name, _, _ := strings.Cut(plain(argv[0]), "=")
		s.assigns = append(slices.Clip(s.assigns), name)
		s.spend(len(s.assigns))
	}
	return argv
}

// elevate notes that a command runs as another user. Inside a container that is routine.
func (s *session) elevate() {
	if s.machine != effect.Container {
		s.operate("sudo", "")
	}
}

func (s *session) sudo(c invocation, a arguments) string {
	onlyReports := a.has("-l --list") || a.has("-V -k -K") && len(a.operands) == 0
	if onlyReports || a.has("-n") && first(a.operands) == "true" {
		return unknown
	}
	s.elevate()
	child := s.wrapping(c)
	argv := child.takeAssignments(a.operands)
	switch {
	case a.has("-e --edit"):
		argv = append([]string{"sudoedit"}, argv...)
	case len(argv) == 0 && a.has("-s -i"):
		argv = []string{"sh"}
	}
	return child.run(argv)
}

func (s *session) xargs(c invocation, a arguments) string {
	input := s.stdin
	if file := a.value("-a --arg-file"); file != "" {
		input = s.read(file, false)
	}
	argv, placeholder := a.operands, a.value("-I -J")
	if len(argv) == 0 {
		argv = []string{"echo"}
	}
	if a.has("-i --replace") {
		placeholder = "{}"
	}
	separates := func(r rune) bool { return r == '\n' || r == 0 || r == ' ' && placeholder == "" }
	items := strings.FieldsFunc(input, separates)
	return s.wrapping(c).runForEach(argv, placeholder, items)
}

// runForEach runs a command with each item in place of the placeholder, or with all at its end if there is none.
func (s *session) runForEach(argv []string, placeholder string, items []string) string {
	s.stdin = ""
	if len(items) == 0 {
		items = []string{unknown}
	}
	if placeholder == "" {
		return s.run(slices.Concat(argv, items))
	}
	var out strings.Builder
	for _, item := range items {
		filled := make([]string, len(argv))
		for i, arg := range argv {
			if !s.spend(len(arg) + strings.Count(arg, placeholder)*len(item)) {
				return unknown
			}
			filled[i] = strings.ReplaceAll(arg, placeholder, item)
		}
		out.WriteString(s.run(filled))
	}
	return out.String()
}

func (s *session) parallel(c invocation, a arguments) string {
	argv, items := a.operands, strings.Fields(s.stdin)
	if at := slices.Index(argv, ":::"); at >= 0 {
		argv, items = argv[:at], argv[at+1:]
	}
	script := strings.Join(argv, " ")
	if !strings.Contains(script, "{}") {
		script += " {}"
	}
	return s.wrapping(c).runForEach([]string{"sh", "-c", script}, "{}", items)
}

// tmux follows the command that a new window runs, or that is typed into one.
func (s *session) tmux(c invocation) {
	global := c.leading()
	typed := parseArguments(rest(global.operands), c.valued, true).operands
	if !words.Among(first(global.operands), "new new-session new-window neww split-window send-keys send") {
		return
	}
	typed = slices.DeleteFunc(slices.Clone(typed), func(key string) bool { return words.Like(key, "Enter C-*") })
	s.inside(c).tryScript(strings.Join(typed, " "))
}

func (s *session) ov(c invocation) string {
	if first(c.args) != "run" {
		return unknown
	}
	a := parseArguments(c.args[1:], c.valued, true)
	child := s.wrapping(c)
	if child.masked = !a.has("--no-mask"); !child.masked {
		s.operate("ov-weaken", "")
	}
	return child.run(a.operands)
}
