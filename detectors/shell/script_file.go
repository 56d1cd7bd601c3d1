package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
)

// maxScriptFile is the length of the longest script on disk that is read.
const maxScriptFile = 16 << 10

// runWritten follows a file that the command line has written and now starts by its path.
func (s *session) runWritten(c invocation, script string) string {
	switch role := s.interpreterOf(c.program, script); {
	case isLanguage(role):
		return s.inside(c).runCode(language(role), script)
	case role == "shell":
		return s.inside(c).runScript(script, c.args)
	}
	return s.from(effect.Output, c.program)
}

// interpreterOf returns the role of the program that runs a script, by its first line or else by its name.
func (s *session) interpreterOf(name, script string) string {
	interpreters := strings.TrimPrefix(path.Ext(name), ".")
	if shebang, ok := strings.CutPrefix(script, "#!"); ok {
		interpreters, _, _ = strings.Cut(shebang, "\n")
	}
	for word := range strings.FieldsSeq(interpreters) {
		if role, _ := s.roleOf(family(path.Base(word))); isLanguage(role) || role == "shell" {
			return role
		}
	}
	return ""
}

// runStored follows, in a new shell, a shell script on disk as far as its first branch. A script that is
// kept has branches for other machines and other arguments, so only what is sure to run counts. Its
// effects become those of the command that starts it, and its commands are not listed.
func (s *session) runStored(word string, params []string) string {
	file := s.resolve(word)
	if s.stored || s.machine != effect.Local || !known(word) {
		return ""
	}
	if info := s.Disk.Stat(file); info == nil || info.Size() > maxScriptFile {
		return ""
	}
	text := withoutMarkers(string(s.Disk.Head(file, maxScriptFile)))
	if !s.spend(len(text)) || s.interpreterOf(file, text) != "shell" {
		return ""
	}
	statements, _ := parse(text, syntax.LangBash)
	if at := slices.IndexFunc(statements, branches); at >= 0 {
		statements = statements[:at]
	}
	s.stored, s.outermost, s.params = true, false, append([]string{}, params...)
	s.set("0", file, false)
	s.set("BASH_SOURCE", file, false)
	before, by, traps := s.script, s.by, s.traps
	out := s.statements(statements)
	for i := len(before.Effects); i < len(s.script.Effects); i++ {
		if e := &s.script.Effects[i]; e.By > 0 {
			delete(s.emitted, *e)
			e.By = by
		}
	}
	s.script.Unnamed = before.Unnamed
	s.script.Commands, s.script.Opaque, s.script.Sets = s.script.Commands[:len(before.Commands)], before.Opaque, before.Sets
	if s.traps = traps; s.script.Problem == effect.Unparsable {
		s.script.Problem = before.Problem
	}
	if out == "" {
		return ""
	}
	return s.derived(out)
}

// branches reports whether a part of a statement may be skipped. Giving up after a failure does not count.
func branches(statement *syntax.Stmt) (found bool) {
	syntax.Walk(statement, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.IfClause, *syntax.CaseClause, *syntax.WhileClause, *syntax.TestClause:
			found = true
		case *syntax.BinaryCmd:
			found = found || node.Op == syntax.OrStmt && !calls(node.Y.Cmd, "exit true :")
		case *syntax.CallExpr:
			found = found || calls(node, "[ test")
		}
		return !found
	})
	return found
}

func calls(command syntax.Command, programs string) bool {
	call, ok := command.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && words.Among(call.Args[0].Lit(), programs)
}
