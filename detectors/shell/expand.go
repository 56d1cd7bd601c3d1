package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
)

// quoting is the context that a part of a word stands in.
type quoting uint8

const (
	// bare text is split into fields and may be a glob.
	bare quoting = iota
	// whole text is not quoted, but stays one word, as in an assignment.
	whole
	doubleQuoted
	hereDocument
)

// word expands a word that is not split.
func (s *session) word(w *syntax.Word) string {
	if w == nil {
		return ""
	}
	if text, ok := ordinary(w); ok && s.spend(len(text)) {
		return text
	}
	return s.parts(w.Parts, whole)
}

// appendFields expands a word into the arguments that it becomes.
func (s *session) appendFields(fields []string, w *syntax.Word) []string {
	if w == nil {
		return fields
	}
	if text, ok := ordinary(w); ok {
		s.spend(wordCost + len(text))
		return append(fields, text)
	}
	for _, parts := range s.braces(w) {
		text := s.parts(parts, bare)
		if text == "" && slices.ContainsFunc(parts, isQuoted) {
			fields = append(fields, "")
		}
		for field := range strings.SplitSeq(text, fieldBreak) {
			if field != "" && s.spend(wordCost) {
				fields = append(fields, field)
			}
		}
	}
	return fields
}

// ordinary returns the text of a word that stands for itself, as most do.
func ordinary(w *syntax.Word) (text string, ok bool) {
	if len(w.Parts) != 1 {
		return "", false
	}
	literal, ok := w.Parts[0].(*syntax.Lit)
	if !ok {
		return "", false
	}
	for _, c := range []byte(literal.Value) {
		switch c {
		case '~', '{', '*', '?', '[', '\\', markerByte:
			return "", false
		}
	}
	return literal.Value, literal.Value != ""
}

// isQuoted reports whether a part makes an argument even when it is empty, which "$@" does not.
func isQuoted(part syntax.WordPart) bool {
	switch part := part.(type) {
	case *syntax.SglQuoted:
		return true
	case *syntax.DblQuoted:
		if len(part.Parts) != 1 {
			return true
		}
		p, ok := part.Parts[0].(*syntax.ParamExp)
		return !ok || p.Index == nil && (p.Param == nil || p.Param.Value != "@")
	}
	return false
}

// braces returns the words that {a,b} makes of one.
func (s *session) braces(w *syntax.Word) [][]syntax.WordPart {
	opened := 0
	for _, part := range w.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			opened += strings.Count(lit.Value, "{")
		}
	}
	if opened > maxDepth {
		s.fail(effect.TooDeep)
	} else if split := (syntax.Word{Parts: w.Parts}); opened > 0 && syntax.SplitBraces(&split) {
		return s.alternatives(split.Parts)
	}
	return [][]syntax.WordPart{w.Parts}
}

func (s *session) alternatives(parts []syntax.WordPart) [][]syntax.WordPart {
	for i, part := range parts {
		brace, ok := part.(*syntax.BraceExp)
		if !ok {
			continue
		}
		choices := brace.Elems
		if brace.Sequence {
			choices = []*syntax.Word{{Parts: []syntax.WordPart{&syntax.Lit{Value: anyOfSequence(brace, parts[:i])}}}}
		}
		var all [][]syntax.WordPart
		for _, choice := range choices {
			if s.spend(wordCost * len(parts)) {
				all = append(all, s.alternatives(slices.Concat(parts[:i], choice.Parts, parts[i+1:]))...)
			}
		}
		return all
	}
	return [][]syntax.WordPart{parts}
}

// anyOfSequence stands for every item of {1..9}, which may be very many. In a name such as page-{1..9} that is a glob.
func anyOfSequence(sequence *syntax.BraceExp, before []syntax.WordPart) string {
	stem := (&syntax.Word{Parts: before}).Lit()
	if stem == "" || strings.HasSuffix(stem, "/") || !words.IsNumber(sequence.Elems[0].Lit()) {
		return unknown
	}
	return "[0-9]*"
}

func (s *session) parts(parts []syntax.WordPart, context quoting) string {
	if !s.descend() {
		return unknown
	}
	defer s.ascend()
	var out strings.Builder
	for _, part := range parts {
		text := s.part(part, context, out.Len() == 0 && context <= whole, len(parts) == 1)
		if !s.spend(len(text)) {
			return unknown
		}
		if len(parts) == 1 {
			return text
		}
		out.WriteString(text)
	}
	return out.String()
}

func (s *session) part(part syntax.WordPart, context quoting, first, alone bool) string {
	var expanded string
	switch part := part.(type) {
	case *syntax.Lit:
		user, rest, slash := strings.Cut(part.Value, "/")
		if first && strings.HasPrefix(user, "~") && (slash || alone) {
			if slash {
				return s.tilde(user) + "/" + literal(rest, context)
			}
			return s.tilde(user)
		}
		return literal(part.Value, context)
	case *syntax.SglQuoted:
		if part.Dollar {
			return unescape(part.Value)
		}
		return part.Value
	case *syntax.DblQuoted:
		return s.parts(part.Parts, doubleQuoted)
	case *syntax.ExtGlob:
		if part.Op == syntax.GlobExcept {
			return globAny
		}
		return unknown
	case *syntax.ProcSubst:
		return s.processSubstitution(part)
	case *syntax.ParamExp:
		expanded = s.parameter(part)
	case *syntax.CmdSubst:
		expanded = strings.TrimRight(s.subshell().statements(part.Stmts), "\n")
	default:
		s.substitutionsIn(part)
		return unknown
	}
	if context != bare {
		return expanded
	}
	return asGlob(strings.Map(func(r rune) rune {
		if r == ' ' || r == '\t' || r == '\n' {
			return firstMarker + 1
		}
		return r
	}, expanded))
}

// tilde expands ~, ~+ and ~user.
func (s *session) tilde(prefix string) string {
	home, _ := s.variable("HOME")
	switch user := prefix[1:]; {
	case user == "" || strings.HasSuffix(s.home, "/"+user):
		return home
	case user == "+":
		return s.dir
	case syntax.ValidName(user):
		return "/home/" + user
	}
	return prefix
}

// literal removes the backslashes that the context takes as quotes.
func literal(text string, context quoting) string {
	var out strings.Builder
	for {
		before, after, escaped := strings.Cut(text, `\`)
		if context == bare {
			before = asGlob(before)
		}
		if !escaped && out.Len() == 0 {
			return before
		}
		out.WriteString(before)
		if after == "" {
			return out.String()
		}
		special := strings.ContainsAny(after[:1], "$`\\\n")
		quotes := context <= whole || special || after[0] == '"' && context == doubleQuoted
		if !quotes {
			out.WriteByte('\\')
		}
		if after[0] != '\n' {
			out.WriteByte(after[0])
		}
		text = after[1:]
	}
}

// processSubstitution returns the name of a file that holds the output of <(...).
func (s *session) processSubstitution(p *syntax.ProcSubst) string {
	child := s.subshell()
	if p.Op == syntax.CmdOut {
		s.show(child.statements(p.Stmts))
		return "/dev/stdout"
	}
	name := "/dev/fd/" + strconv.Itoa(len(s.written)+10)
	put(&s.written, fileKey{s.machine, name}, "")
	s.written[fileKey{s.machine, name}] = child.statements(p.Stmts)
	return name
}

// substitutionsIn follows the commands inside a node whose value does not matter, such as arithmetic.
func (s *session) substitutionsIn(node syntax.Node) {
	syntax.Walk(node, func(n syntax.Node) bool {
		switch n := n.(type) {
		case nil:
			s.ascend()
			return true
		case *syntax.CmdSubst:
			s.subshell().statements(n.Stmts)
			return false
		case *syntax.ProcSubst:
			s.processSubstitution(n)
			return false
		case *syntax.BinaryArithm:
			// Every assignment ends in "=". So does a comparison, and taking one for it costs only a prompt.
			s.script.Sets = s.script.Sets || strings.HasSuffix(n.Op.String(), "=")
		case *syntax.UnaryArithm:
			s.script.Sets = s.script.Sets || n.Op == syntax.Inc || n.Op == syntax.Dec
		}
		return s.spend(wordCost) && s.descend()
	})
}
