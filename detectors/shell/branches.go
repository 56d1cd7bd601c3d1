package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/ov-guard/ov/detectors/internal/words"
)

// list follows && and ||.
func (s *session) list(last *syntax.BinaryCmd) string {
	defer func(conditional bool) { s.conditional = conditional }(s.conditional)
	chain, moves := links(last), s.moves
	previous, before := chain[0].X, s.position
	out := []string{s.statement(previous)}
	// skipping holds the states that pass over the links, up to the next change of operator.
	skipping := make([]state, 0, 2)
	for i, link := range chain {
		onSuccess := link.Op == syntax.AndStmt
		reached := s.save()
		reached.unlikely = onSuccess && !isQuestion(previous)
		cdFailed := !onSuccess && s.dir != before.dir
		if i > 0 && link.Op != chain[i-1].Op {
			s.join(append(skipping, s.save()))
			skipping = skipping[:0]
		}
		if cdFailed {
			s.position = before
		}
		skipping = append(skipping, reached)
		s.conditional = s.conditional || !reached.unlikely

		exits := s.exits
		previous, before = link.Y, s.position
		s.branch(onSuccess, moves, func() { out = append(out, s.statement(link.Y)) })
		if !onSuccess && s.exits > exits {
			s.dirIfFailed = ""
		}
		if cdFailed && s.dir == before.dir {
			// Whether a cd may fail is for dirIfFailed to say.
			s.dir, s.otherDirs, s.pushed = reached.dir, reached.otherDirs, reached.pushed
			before = s.position
		}
	}
	s.join(append(skipping, s.save()))
	return strings.Join(out, "")
}

// isQuestion reports whether a statement is run for its answer, so that failing is as normal as succeeding.
func isQuestion(statement *syntax.Stmt) bool {
	switch statement.Cmd.(type) {
	case *syntax.TestClause, *syntax.ArithmCmd:
		return true
	}
	return statement.Negated || calls(statement.Cmd, "[ test command which type hash grep pgrep false")
}

func calls(command syntax.Command, programs string) bool {
	call, ok := command.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && words.Among(call.Args[0].Lit(), programs)
}

func (s *session) ifClause(c *syntax.IfClause) string {
	defer func(absent string, conditional bool) {
		s.absent, s.conditional = absent, conditional
	}(s.absent, s.conditional)
	var (
		out  strings.Builder
		ends []state
		// failedIn is where the shell is if a cd in a condition fails.
		failedIn string
	)
	for ; c != nil; c = c.Else {
		moves, exits, before := s.moves, s.exits, s.position
		out.WriteString(s.statements(c.Cond))
		tested, moved := s.tested, s.moves > moves
		taken, passed := s.save(), s.save()
		if moved {
			failedIn = before.dir
			if tested.negated {
				taken.position = before
			} else {
				passed.position = before
			}
		}
		s.resume(taken)
		s.conditional = true
		s.branch(true, moves, func() { out.WriteString(s.statements(c.Then)) })
		if moved && s.exits > exits {
			s.dirIfFailed = ""
		}
		if tested.path != "" && !tested.negated {
			s.absent = tested.path
		}
		ends = append(ends, s.save())
		s.resume(passed)
		if c.Else == nil && len(c.Cond) > 0 {
			ends = slices.Insert(ends, 0, passed)
		}
	}
	for i := range ends {
		ends[i].unlikely = ends[i].dir == failedIn
	}
	s.join(ends)
	return out.String()
}

// branch follows what runs only after a success, or only after a failure. It then knows
// whether a tested file is missing, and that any cd since the given count of moves worked.
func (s *session) branch(success bool, moves int, follow func()) {
	absent, dirIfFailed := s.absent, s.dirIfFailed
	if s.tested.path != "" && s.tested.negated == success {
		s.absent = s.tested.path
	}
	guarded := success && s.moves > moves
	if guarded {
		s.dirIfFailed = ""
	}
	follow()
	s.absent = absent
	if guarded && dirIfFailed != "" {
		s.dirIfFailed = dirIfFailed
	}
}

func (s *session) caseClause(c *syntax.CaseClause) string {
	defer func(conditional bool) { s.conditional = conditional }(s.conditional)
	s.check(s.word(c.Word))
	s.conditional = true
	var out strings.Builder
	start, hasDefault := s.save(), false
	ends := []state{start}
	for _, item := range c.Items {
		for _, pattern := range item.Patterns {
			hasDefault = s.word(pattern) == "*" || hasDefault
		}
		out.WriteString(s.statements(item.Stmts))
		ends = append(ends, s.save())
		if item.Op == syntax.Break {
			s.resume(start)
		} else {
			s.join([]state{start, s.save()}) // ;& goes on into the next item.
		}
	}
	if hasDefault {
		ends = ends[1:]
	}
	s.join(ends)
	return out.String()
}

func (s *session) forClause(c *syntax.ForClause) string {
	defer s.land("break", len(s.escapes))
	each, ok := c.Loop.(*syntax.WordIter)
	if !ok || each.Name == nil {
		s.substitutionsIn(c.Loop)
		return s.rounds(c.Do)
	}
	s.script.Sets = true
	var items []string
	s.eachWay(func() string {
		for _, word := range each.Items {
			items = s.appendFields(items, word)
		}
		return ""
	})
	if len(each.Items) == 0 {
		items = s.params
	}
	if len(items) == 0 {
		items = []string{unknown}
	}
	var out strings.Builder
	for _, item := range items {
		s.set(each.Name.Value, item, false)
		if known(item) {
			out.WriteString(s.round(c.Do))
		} else {
			out.WriteString(s.rounds(c.Do))
		}
	}
	return out.String()
}

// round follows the body of a loop once.
func (s *session) round(body []*syntax.Stmt) string {
	defer s.land("continue", len(s.escapes))
	return s.statements(body)
}

// rounds follows a body that may run any number of times. It goes round again if
// that would see another known value in a variable that was set before the loop.
func (s *session) rounds(body []*syntax.Stmt) string {
	before := s.save()
	out := s.round(body)
	if s.scope.version == before.version || !s.spend(len(before.variables)) {
		return out
	}
	for name, old := range before.variables {
		now, _ := s.scope.lookup(name)
		isNew := func(text string) bool { return known(text) && !strings.Contains(text, old.text) }
		if isNew(now.text) || slices.ContainsFunc(now.others, isNew) {
			once := s.save()
			out += s.round(body)
			s.join([]state{s.save(), once})
			break
		}
	}
	return out
}

// whileClause goes round once for each known line that the loop reads, and for each argument that it shifts.
func (s *session) whileClause(c *syntax.WhileClause) string {
	defer s.land("break", len(s.escapes))
	defer func(stdin string) { s.stdin = stdin }(s.stdin)
	inputs := []string{s.stdin}
	if s.stdin != "" && readsLine(c.Cond) {
		inputs = slices.Compact(slices.Collect(strings.Lines(s.stdin)))
	}
	var out strings.Builder
	for _, s.stdin = range inputs {
		for again := true; again; {
			out.WriteString(s.statements(c.Cond))
			before := s.save()
			if len(s.params) > 0 || s.stdin != "" && known(s.stdin) {
				out.WriteString(s.round(c.Do))
			} else {
				out.WriteString(s.rounds(c.Do))
			}
			again = len(s.params) > 0 && len(s.params) < len(before.params)
			before.unlikely = true
			s.join([]state{before, s.save()})
		}
	}
	return out.String()
}

func readsLine(condition []*syntax.Stmt) bool {
	if len(condition) == 0 {
		return false
	}
	command := condition[0].Cmd
	if list, ok := command.(*syntax.BinaryCmd); ok {
		command = list.X.Cmd // read line || [ -n "$line" ]
	}
	return calls(command, "read")
}
