package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
)

// run follows one program, and returns its output.
func (s *session) run(argv []string) string {
	if len(argv) == 0 || !s.spend(statementCost+wordCost*len(argv)) || !s.descend() {
		return ""
	}
	defer s.ascend()
	defer func(by int) { s.by = by }(s.by)
	c := invocation{program: s.record(argv), args: argv[1:]}
	s.by = len(s.script.Commands)
	if s.tooMany != "" && !words.Among(c.program, "echo printf test [") {
		s.needsValue(strings.Join(argv, " "))
	}
	if s.trace {
		s.show(strings.Join(argv, " "))
	}
	if strings.Contains(c.program, effect.Unknown) {
		s.execute(argv[0])
		return unknown
	}
	byPath := strings.Contains(argv[0], "/")
	if byPath {
		if script, ok := s.written[fileKey{s.machine, s.resolve(argv[0])}]; ok {
			return s.runWritten(c, script)
		}
	}
	if out, ok := s.builtin(c); ok {
		return out
	}
	c.program = family(c.program)
	if len(c.args) == 1 && words.Among(c.args[0], "--help --version") {
		return unknown
	}
	var role string
	if role, c.valued = s.roleOfSubcommand(c.program, first(c.args)); role != "" {
		c.args = rest(c.args)
	} else {
		role, c.valued = s.roleOf(c.program)
	}
	// These two first take off what the table cannot: a directory to work in, a command to run.
	if role != "git" && role != "kubectl" {
		if out := s.lookUpOperations(c.program, argv[1:]); out != "" {
			return out
		}
	}
	if out, followed := s.act(role, c); followed {
		return out
	}
	if byPath {
		return s.inside(c).runStored(argv[0], c.args, false) + s.from(effect.Output, c.program)
	}
	return s.from(effect.Output, c.program)
}

// record adds a command to the script, and returns its program's name.
func (s *session) record(argv []string) string {
	c := effect.Command{Words: make([]effect.Word, len(argv)), Assigns: s.assigns, Via: s.via, Dir: s.dir, Machine: s.machine}
	for i, arg := range argv {
		s.spend(len(arg))
		c.Words[i] = effect.Word{Text: plain(arg), Known: known(arg)}
	}
	c.Program = path.Base(c.Words[0].Text)
	s.script.Commands = append(s.script.Commands, c)
	return c.Program
}

// family returns the name under which the tables know python3.12, mkfs.ext4 or prisma@latest.
func family(program string) string {
	program, _, _ = strings.Cut(strings.TrimSuffix(program, ".exe"), "@")
	if strings.HasPrefix(program, "mkfs.") {
		return "mkfs"
	}
	if stem := strings.TrimRight(program, "0123456789."); words.Among(stem, "python pypy ipython ruby perl php") {
		return stem
	}
	return program
}

// executeFile is execute for the text that was read from the file called word, which is "" if there is none.
func (s *session) executeFile(word, text string) {
	unnamed := s.script.Unnamed
	s.execute(text)
	if _, written := s.written[fileKey{s.machine, s.resolve(word)}]; word != "" && word != "-" && known(word) && !written && !strings.HasPrefix(word, "/dev/") {
		s.script.Unnamed = unnamed
	}
}

// execute notes that unknown text is run as code.
func (s *session) execute(text string) {
	s.script.Opaque, s.script.Unnamed = true, true
	s.needsValue(text)
	for h := range s.holesIn(text) {
		if h.Origin == effect.Download {
			s.emit(effect.Effect{Kind: effect.Execute, From: h.Source})
		}
	}
}

// act follows a program by its role in programs.txt.
func (s *session) act(role string, c invocation) (out string, followed bool) {
	if role == "" {
		return "", false
	}
	if isLanguage(role) {
		return s.interpreter(language(role), c), true
	}
	for _, group := range [...]func(*session, string, invocation) (string, bool){
		(*session).filter, (*session).changeFiles, (*session).nameFiles, (*session).wrapper,
		(*session).network, (*session).database, (*session).administer,
	} {
		if out, ok := group(s, role, c); ok {
			return out, true
		}
	}
	return "", false
}

// administer follows the programs that look at or change the running system.
func (s *session) administer(role string, c invocation) (string, bool) {
	switch role {
	case "git":
		return s.git(c), true
	case "printenv":
		var out strings.Builder
		for _, name := range c.parse().operands {
			text, _ := s.variable(plain(name))
			out.WriteString(text + "\n")
		}
		if out.Len() == 0 {
			return s.environment(), true
		}
		return out.String(), true
	case "keygen":
		// It asks before it overwrites a key, so it only does when an answer is fed to it.
		if a := c.parse(); s.stdin != "" && a.has("-t -N") {
			s.write(a.value("-f"), effect.Replace, unknown)
		}
		return unknown, true
	case "crontab":
		return s.crontab(c.parse()), true
	case "kill":
		// The first word may be a signal; after it, -1 is every process.
		if slices.Contains(rest(c.args), "-1") && first(c.args) != "-0" || last(c.args) == "1" && !words.Among(first(c.args), "-0 -l -HUP") {
			s.operate("system-change", "")
		}
		return "", true
	}
	return "", false
}

func (s *session) crontab(a arguments) string {
	schedule := s.from(effect.Output, "crontab")
	if a.has("-l") {
		return schedule
	}
	// A new table that includes the old one only adds to it.
	if a.has("-r") || len(a.operands) > 0 && !strings.Contains(s.read(a.operands[0], false), schedule) {
		s.operate("system-change", "")
	}
	return ""
}
