package shell

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/ov-guard/ov/detectors/effect"
)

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
// kept has branches for other machines and other arguments, so only what is sure to run counts.
// Unless a shell is given the file, its first line or its name must say that it is a shell script.
func (s *session) runStored(word string, params []string, givenToShell bool) string {
	const longestFirstLine = 256
	file := s.resolve(word)
	if s.stored || s.machine != effect.Local || !known(word) {
		return ""
	}
	start := string(s.Disk.Head(file, longestFirstLine))
	if start == "" || !givenToShell && s.interpreterOf(file, start) != "shell" {
		return ""
	}
	text := withoutMarkers(string(s.Disk.Head(file, MaxSize+1)))
	statements, problem := parse(text, syntax.LangBash, branches)
	switch {
	case len(statements) > 0 && branches(statements[len(statements)-1]):
		statements = statements[:len(statements)-1]
	case problem == effect.TooDeep:
		s.fail(problem)
	case len(text) > MaxSize:
		s.fail(effect.TooLarge)
	}
	s.params = append([]string{}, params...)
	s.set("0", file, false)
	s.set("BASH_SOURCE", file, false)
	s.spend(len(text) / 4)
	return s.followStored(statements)
}

// followStored follows statements that were read from disk. Their effects become
// those of the command that starts them, and their commands are not listed.
func (s *session) followStored(statements []*syntax.Stmt) string {
	s.stored, s.outermost, s.choices = true, false, nil
	before, by, traps := s.script, s.by, s.traps
	out := s.statements(statements)
	for i := len(before.Effects); i < len(s.script.Effects); i++ {
		if e := &s.script.Effects[i]; e.By > 0 {
			e.By = by
		}
	}
	s.script.Commands, s.traps = s.script.Commands[:len(before.Commands)], traps
	s.script.Opaque, s.script.Unnamed, s.script.Sets = before.Opaque, before.Unnamed, before.Sets
	if s.script.Problem == effect.Unparsable {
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
