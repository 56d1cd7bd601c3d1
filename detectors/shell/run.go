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
	if asGit := c.asGit(); asGit != nil {
		return s.inside(c).run(asGit)
	}
	c = c.underUsualName()
	if words.Among(last(s.via), "cmd powershell pwsh") {
		c = c.fromWindows()
	}
	if len(c.args) == 1 && words.Among(c.args[0], "--help --version") {
		return unknown
	}
	var role string
	args := c.args
	if role, c.valued = s.roleOfSubcommand(c.program, first(c.args)); role != "" {
		c.args = rest(c.args)
	} else {
		role, c.valued = s.roleOf(c.program)
	}
	// These two first take off what the table cannot: a directory to work in, a command to run.
	if role != "git" && role != "kubectl" {
		if out := s.lookUpOperations(c.program, args); out != "" {
			return out
		}
	}
	if role == "" || words.Among(role, "bucket gh sql remote-option") {
		s.judgeSubcommand(c.program, args, byPath && !path.IsAbs(argv[0]))
	}
	if out, followed := s.act(role, c); followed {
		return out
	}
	if printsCredential(c.program, args) {
		return s.from(effect.Credential, c.program)
	}
	if command := startedBy(args); command != nil {
		return s.inside(c).run(command)
	}
	if byPath {
		return s.inside(c).runStored(argv[0], c.args, false) + s.from(effect.Output, c.program)
	}
	return s.from(effect.Output, c.program)
}

// record adds a command to the script, and returns its program's name.
func (s *session) record(argv []string) string {
	c := effect.Command{Assigns: s.assigns, Via: s.via, Dir: s.dir, Machine: s.machine}
	c.Words = make([]effect.Word, len(argv))
	for i, arg := range argv {
		s.spend(len(arg))
		c.Words[i] = effect.Word{Text: plain(arg), Known: known(arg)}
	}
	c.Program = path.Base(c.Words[0].Text)
	s.script.Commands = append(s.script.Commands, c)
	return c.Program
}

// underUsualName returns the invocation as the tables spell it.
func (c invocation) underUsualName() invocation {
	c.program = family(c.program)
	if jar := slices.Index(c.args, "-jar"); c.program == "java" && jar >= 0 && jar+1 < len(c.args) {
		c.program, c.args = strings.TrimSuffix(path.Base(c.args[jar+1]), ".jar"), c.args[jar+2:]
	}
	return c
}

// asGit returns the plain Git command of which the invocation is another spelling, or nil.
func (c invocation) asGit() []string {
	if verb, dashed := strings.CutPrefix(c.program, "git-"); dashed && verb != "filter-repo" {
		return append([]string{"git", family(verb)}, c.args...)
	}
	if c.program == "git.exe" || c.program == "hub" && words.Among(first(c.args), gitCommands) {
		return append([]string{"git"}, c.args...)
	}
	return nil
}

// startedBy returns the command that a program with no row seems to wrap: a recursive rm
// or a shell with a script, after nothing but options and their values.
func startedBy(args []string) []string {
	for i := 0; i+2 < len(args); i++ {
		switch program, option := path.Base(args[i]), args[i+1]; {
		case program == "rm" && isCluster(option) && strings.Contains(option, "r"),
			words.Among(program, "sh bash zsh") && words.Among(option, "-c -lc"):
			return args[i:]
		case !strings.HasPrefix(args[i], "-") && (i == 0 || !strings.HasPrefix(args[i-1], "-")):
			return nil
		}
	}
	return nil
}

// printsCredential reports whether a program with no row is a credential helper, or is asked for its login's token.
func printsCredential(program string, args []string) bool {
	if strings.Contains(program, "-credential-") {
		return first(args) == "get"
	}
	isLogin := words.Among(first(args), "auth login account")
	asksForToken := len(args) > 1 && words.Like(args[1], "token print-*token get-*token show-*token")
	endsThere := len(args) <= 2 || strings.HasPrefix(args[2], "-")
	return isLogin && asksForToken && endsThere && !hasWord(args, "--help -h")
}

// family returns the name under which the tables know python3.12, mkfs.ext4 or prisma@latest.
func family(program string) string {
	program, _, _ = strings.Cut(strings.TrimSuffix(program, ".exe"), "@")
	switch {
	case strings.HasPrefix(program, "mkfs."):
		return "mkfs"
	case strings.HasPrefix(program, "kafka-"):
		return strings.TrimSuffix(program, ".sh")
	}
	stem := strings.TrimRightFunc(program, func(r rune) bool { return r <= '9' })
	if stem != program && words.Among(stem, "python pypy ipython ruby perl php") {
		return stem
	}
	return program
}

// executeFile is execute for the text that was read from the file called word, which is "" if there is none.
func (s *session) executeFile(word, text string) {
	unnamed := s.script.Unnamed
	s.execute(text)
	_, written := s.written[fileKey{s.machine, s.resolve(word)}]
	isStream := word == "" || word == "-" || strings.HasPrefix(word, "/dev/")
	if known(word) && !written && !isStream {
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
	a := c.parse()
	for _, group := range [...]func(*session, string, invocation, arguments) (string, bool){
		(*session).filter, (*session).changeFiles, (*session).nameFiles, (*session).administer,
		(*session).wrapper, (*session).network, (*session).database, (*session).processes,
	} {
		if out, ok := group(s, role, c, a); ok {
			return out, true
		}
	}
	return "", false
}

// administer follows the programs that look at or change the running system.
func (s *session) administer(role string, c invocation, a arguments) (string, bool) {
	switch role {
	case "git":
		return s.git(c), true
	case "printenv":
		var out strings.Builder
		for _, name := range a.operands {
			text, _ := s.variable(plain(name))
			out.WriteString(text + "\n")
		}
		if out.Len() == 0 {
			return s.environment(), true
		}
		return out.String(), true
	case "keygen":
		// It asks before it overwrites a key, so it only does when an answer is fed to it.
		if s.stdin != "" && a.has("-t -N") {
			s.write(a.value("-f"), effect.Replace, unknown)
		}
		return unknown, true
	case "crontab":
		return s.crontab(a), true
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
