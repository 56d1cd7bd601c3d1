package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// statements follows a list and returns its output. Every branch is taken to run.
func (s *session) statements(list []*syntax.Stmt) string {
	if len(list) == 1 {
		return s.statement(list[0])
	}
	var out strings.Builder
	for _, statement := range list {
		out.WriteString(s.statement(statement))
	}
	return out.String()
}

func (s *session) statement(statement *syntax.Stmt) string {
	if statement == nil || !s.spend(statementCost) || !s.descend() {
		return ""
	}
	defer s.ascend()
	if statement.Background {
		s = s.subshell()
	}
	s.tested = fileTest{}
	var out string
	if isCompound(statement.Cmd) && len(statement.Redirs) == 0 {
		out = s.command(statement)
	} else {
		out = s.eachWay(func() string { return s.redirected(statement) })
	}
	s.tested.negated = s.tested.negated != statement.Negated
	s.spend(len(out))
	return out
}

// isCompound reports whether a command is made of statements.
func isCompound(command syntax.Command) bool {
	switch command.(type) {
	case nil, *syntax.CallExpr, *syntax.DeclClause, *syntax.TestClause:
		return false
	}
	return true
}

func (s *session) command(statement *syntax.Stmt) string {
	if s.choices != nil && isCompound(statement.Cmd) {
		// Each statement inside makes its own choices, or their numbers would multiply.
		defer func(choices *[]choice) { s.choices = choices }(s.choices)
		s.choices = nil
	}
	switch c := statement.Cmd.(type) {
	case nil:
		return s.stdin // $(< file)
	case *syntax.CallExpr:
		return s.simple(c, statement)
	case *syntax.BinaryCmd:
		if isPipe(c.Op) {
			return s.pipeline(c)
		}
		return s.list(c)
	case *syntax.Block:
		return s.statements(c.Stmts)
	case *syntax.Subshell:
		return s.subshell().statements(c.Stmts)
	case *syntax.IfClause:
		return s.ifClause(c)
	case *syntax.WhileClause:
		return s.whileClause(c)
	case *syntax.ForClause:
		return s.forClause(c)
	case *syntax.CaseClause:
		return s.caseClause(c)
	case *syntax.FuncDecl:
		if c.Name == nil {
			return s.statement(c.Body) // zsh runs a function with no name at once.
		}
		s.define(c.Name.Value, c.Body)
	case *syntax.DeclClause:
		return s.declare(c)
	case *syntax.TestClause:
		s.test(s.testWords(c.X))
	case *syntax.TimeClause:
		return s.statement(c.Stmt)
	case *syntax.CoprocClause:
		s.script.Sets = true
		return s.subshell().statement(c.Stmt)
	case *syntax.RepeatClause:
		return s.statements(c.Do)
	case *syntax.TryClause:
		return s.statements(c.Try.Stmts) + s.statements(c.Always.Stmts)
	default:
		s.substitutionsIn(c)
	}
	return ""
}

func isPipe(op syntax.BinCmdOperator) bool { return op == syntax.Pipe || op == syntax.PipeAll }

// links returns the operators of a chain from left to right. The tree leans left, as deep as the chain is long.
func links(last *syntax.BinaryCmd) []*syntax.BinaryCmd {
	chain := []*syntax.BinaryCmd{last}
	for {
		left, ok := last.X.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(left.Op) != isPipe(last.Op) || len(last.X.Redirs) > 0 {
			slices.Reverse(chain)
			return chain
		}
		chain, last = append(chain, left), left
	}
}

func (s *session) pipeline(last *syntax.BinaryCmd) string {
	stage := func(statement *syntax.Stmt, stdin string) (out string) {
		s.aside(func() {
			s.stdin, s.piped = stdin, true
			out = s.statement(statement)
		})
		return out
	}
	chain := links(last)
	out := stage(chain[0].X, s.stdin)
	for _, link := range chain {
		before := len(s.script.Commands)
		out = stage(link.Y, out)
		if link == chain[0] && s.onlyStored(before) {
			s.markFeeder(link.X, before)
		}
	}
	return out
}

// simple follows a command with its assignments and arguments.
func (s *session) simple(c *syntax.CallExpr, statement *syntax.Stmt) string {
	argv := make([]string, 0, len(c.Args))
	for _, word := range c.Args {
		argv = s.appendFields(argv, word)
	}
	if len(argv) == 0 {
		for _, a := range c.Assigns {
			s.script.Sets = true
			s.assign(a, false)
		}
		return ""
	}
	defer s.unshadow(len(s.shadowed))
	defer func(assigns []string) { s.assigns = assigns }(s.assigns)
	for _, a := range c.Assigns {
		s.shadow(a.Name.Value)
		s.assign(a, true)
		s.assigns = append(slices.Clip(s.assigns), a.Name.Value)
	}
	if body := s.scope.function(argv[0]); body != nil {
		return s.call(argv, body)
	}
	before, outerPatterns := len(s.script.Commands), s.patterns
	s.patterns = nil
	out := s.run(argv)
	s.markInert(c, statement, before)
	s.patterns = outerPatterns
	return out
}

// define declares a function. If a branch declares it anew, either body may be the one that runs.
func (s *session) define(name string, body *syntax.Stmt) {
	s.script.Sets = true
	if earlier := s.scope.function(name); earlier != nil && earlier != body && s.conditional {
		body = &syntax.Stmt{Cmd: &syntax.IfClause{Then: []*syntax.Stmt{earlier},
			Else: &syntax.IfClause{Then: []*syntax.Stmt{body}}}}
	}
	put(&s.scope.functions, name, body)
}

// call follows a function. One that calls itself is followed a second time, with its new arguments.
func (s *session) call(argv []string, body *syntax.Stmt) string {
	if at := slices.Index(s.calling, argv[0]); at >= 0 {
		if s.piped && len(argv) == 1 {
			s.operate("fork-bomb", "")
		}
		if len(argv) == 1 || slices.Contains(s.calling[at+1:], argv[0]) {
			return unknown
		}
	}
	params, piped, outermost, escapes := s.params, s.piped, s.outermost, len(s.escapes)
	s.params, s.piped, s.outermost = argv[1:], false, false
	s.calling = append(s.calling, argv[0])
	out := s.statement(body)
	s.land("return", escapes)
	s.params, s.otherParams, s.piped, s.outermost = params, nil, piped, outermost
	s.calling = s.calling[:len(s.calling)-1]
	return out
}

// testWords spells the inside of [[ ]] as the arguments of test.
func (s *session) testWords(expression syntax.TestExpr) []string {
	if !s.descend() {
		return nil
	}
	defer s.ascend()
	switch e := expression.(type) {
	case *syntax.Word:
		return []string{s.word(e)}
	case *syntax.UnaryTest:
		return append([]string{e.Op.String()}, s.testWords(e.X)...)
	case *syntax.BinaryTest:
		return slices.Concat(s.testWords(e.X), []string{e.Op.String()}, s.testWords(e.Y))
	case *syntax.ParenTest:
		return s.testWords(e.X)
	}
	return nil
}
