package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/ov-guard/ov/detectors/effect"
)

// markInert notes the text of a simple command that is only a search pattern, or only
// feeds the vault. The command's entries start at the given index of Script.Commands.
func (s *session) markInert(c *syntax.CallExpr, statement *syntax.Stmt, first int) {
	if !s.outermost {
		return
	}
	if s.onlyStored(first) {
		s.markInput(statement)
	}
	if len(s.patterns) == 0 {
		return
	}
	for _, word := range c.Args[1:] {
		if !isLiteral(word) || !s.spend(wordCost*len(s.patterns)) {
			continue
		}
		text, ok := ordinary(word)
		if !ok {
			text = plain(s.word(word))
		}
		if slices.ContainsFunc(s.patterns, func(pattern string) bool {
			return text == pattern || strings.HasPrefix(text, "-") && strings.HasSuffix(text, pattern)
		}) {
			s.markWord(word)
		}
	}
}

// searchFor notes a pattern of the command that is running.
func (s *session) searchFor(patterns ...string) {
	for _, pattern := range patterns {
		if pattern != "" {
			s.patterns = append(s.patterns, plain(pattern))
		}
	}
}

// onlyStored reports whether all that ran since the given index of Script.Commands is "ov vault set".
func (s *session) onlyStored(first int) bool {
	ran := s.script.Commands[first:]
	if len(ran) == 0 || slices.ContainsFunc(ran[:len(ran)-1], func(c effect.Command) bool { return !c.Wraps }) {
		return false
	}
	c := ran[len(ran)-1]
	isOV := c.Program == "ov" && c.Machine == effect.Local
	return isOV && len(c.Words) > 2 && c.Words[1].Text == "vault" && c.Words[2].Text == "set"
}

// markFeeder notes the text of an echo, printf or cat whose whole output goes into the vault.
// Its entry in Script.Commands is the one before the given index.
func (s *session) markFeeder(statement *syntax.Stmt, next int) {
	c, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || !s.outermost || next == 0 || len(c.Args) == 0 {
		return
	}
	usesFile := func(r *syntax.Redirect) bool { return r.Hdoc == nil && r.Op != syntax.WordHdoc }
	ranAsWritten := c.Args[0].Lit() == s.script.Commands[next-1].Words[0].Text
	if !ranAsWritten || slices.ContainsFunc(statement.Redirs, usesFile) {
		return
	}
	switch s.script.Commands[next-1].Program {
	case "cat":
		s.markInput(statement)
	case "echo", "printf":
		for _, word := range c.Args[1:] {
			s.markWord(word)
		}
	}
}

func (s *session) markInput(statement *syntax.Stmt) {
	for _, r := range statement.Redirs {
		if r.Hdoc != nil {
			s.markWord(r.Hdoc)
		} else if r.Op == syntax.WordHdoc {
			s.markWord(r.Word)
		}
	}
}

func (s *session) markWord(word *syntax.Word) {
	if len(word.Parts) > 0 && isLiteral(word) {
		span := effect.Span{Start: int(word.Pos().Offset()), End: int(word.End().Offset())}
		s.script.Inert = append(s.script.Inert, span)
	}
}

// isLiteral reports whether a word holds nothing that could run or assign.
func isLiteral(word *syntax.Word) bool { return literalParts(word.Parts) }

func literalParts(parts []syntax.WordPart) bool {
	return !slices.ContainsFunc(parts, func(part syntax.WordPart) bool {
		switch part := part.(type) {
		case *syntax.Lit, *syntax.SglQuoted:
			return false
		case *syntax.DblQuoted:
			return !literalParts(part.Parts)
		}
		return true
	})
}
