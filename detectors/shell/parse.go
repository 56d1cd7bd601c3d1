package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/ov-guard/ov/detectors/effect"
)

// runText parses a script and follows it in this shell. It returns the output.
func (s *session) runText(text string) string {
	if !s.spend(len(text) + statementCost) {
		return ""
	}
	statements, problem := parse(text, syntax.LangBash, nil)
	if problem == effect.Unparsable {
		if zsh, zshProblem := parse(text, syntax.LangZsh, nil); zshProblem == "" {
			statements, problem = zsh, ""
		}
	}
	s.fail(problem)
	s.reserve(len(statements))
	// A shell runs the lines before a fault, so they still count.
	return s.statements(statements)
}

// runNested is runText for a script that was a word of another.
func (s *session) runNested(text string) string {
	defer func(outermost bool, choices *[]choice) {
		s.outermost, s.choices = outermost, choices
	}(s.outermost, s.choices)
	s.outermost, s.choices = false, nil
	return s.runText(text)
}

// parse returns the statements up to the first fault, or to the first for which isLast, if set, is true.
// The parser bounds its own recursion.
func parse(text string, language syntax.LangVariant, isLast func(*syntax.Stmt) bool) ([]*syntax.Stmt, effect.Problem) {
	var statements []*syntax.Stmt
	var problem effect.Problem
	for statement, err := range syntax.NewParser(syntax.Variant(language)).StmtsSeq(strings.NewReader(text)) {
		switch {
		case problem != "":
		case err == nil:
			statements = append(statements, statement)
			if isLast != nil && isLast(statement) {
				return statements, ""
			}
		case strings.Contains(err.Error(), "nesting is deeper"):
			problem = effect.TooDeep
		default:
			problem = effect.Unparsable
		}
	}
	return statements, problem
}

// reserve makes room for what so many statements usually yield. Room that stays unused costs nothing, and growing does.
func (a *analysis) reserve(statements int) {
	const few, most = 8, 1000
	if statements > few && a.depth == 0 && a.script.Commands == nil {
		statements = min(statements, most)
		a.script.Commands = make([]effect.Command, 0, 4*statements)
		a.script.Effects = make([]effect.Effect, 0, 6*statements)
		a.holes = append(make([]hole, 0, 3*statements), a.holes...)
		a.written, a.made = make(map[fileKey]string, statements), make(map[fileKey]bool, statements)
	}
}
