package shell

import (
	"path"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/wildcard"
)

// scope holds the variables and functions that one shell has set, over those of its parent.
type scope struct {
	parent    *scope
	variables map[string]variable
	functions map[string]*syntax.Stmt
	// process hides the parent's variables unless they are exported, and sealed hides them all.
	process, sealed bool
}

type variable struct {
	text     string
	exported bool
}

func (sc *scope) lookup(name string) (variable, bool) {
	for crossed := false; sc != nil; sc = sc.parent {
		if v, ok := sc.variables[name]; ok {
			return v, v.exported || !crossed
		}
		if sc.sealed {
			break
		}
		crossed = crossed || sc.process
	}
	return variable{}, false
}

func (sc *scope) function(name string) *syntax.Stmt {
	for ; sc != nil; sc = sc.parent {
		if body := sc.functions[name]; body != nil || sc.sealed {
			return body
		}
	}
	return nil
}

func (s *session) set(name, text string, exported bool) {
	old, _ := s.scope.lookup(name)
	put(&s.scope.variables, name, variable{text, exported || old.exported || name == "HOME"})
}

// variable returns the value of a name, and whether the command line itself decides it.
func (s *session) variable(name string) (text string, certain bool) {
	if v, ok := s.scope.lookup(name); ok {
		return v.text, true
	}
	if n, err := strconv.Atoi(name); err == nil && n > 0 && s.params != nil {
		if n > len(s.params) {
			return "", true
		}
		return s.params[n-1], true
	}
	switch {
	case (name == "@" || name == "*") && s.params != nil:
		return strings.Join(s.params, fieldBreak), true
	case name == "HOME" && s.home != "":
		return s.home, true
	case (name == "USER" || name == "LOGNAME") && s.home != "":
		return path.Base(s.home), true
	case agent.IsProjectVariable(name) && s.machine == effect.Local && s.Project != "":
		return s.Project, true
	case name == "PWD":
		return s.dir, true
	case name == "OLDPWD" && s.previousDir != "":
		return s.previousDir, true
	case name == "KUBECONFIG":
		return unknown + "/.kube/config", true
	case words.Among(name, "GOOGLE_APPLICATION_CREDENTIALS AWS_SHARED_CREDENTIALS_FILE"):
		return unknown + "/credentials", true
	case name == "TMPDIR":
		return "/tmp", true
	case words.Among(name, "$ ? ! # - 0 _ @ * RANDOM SECONDS PPID BASHPID UID EUID HOSTNAME OSTYPE BASH_SOURCE PIPESTATUS HOME USER"):
		return unknown, true
	}
	return s.from(effect.Variable, name), false
}

// emptied returns a word as it is if its inherited variables are empty, and its substitutions print nothing.
func (s *session) emptied(word string) string {
	if !marked(word) {
		return word
	}
	return strings.Map(func(r rune) rune {
		h, _ := s.holeOf(r)
		if (h.Origin == effect.Variable && !s.nounset || h.Origin == effect.Output || h.Origin == effect.File) && !s.checked[h] {
			return -1
		}
		return r
	}, word)
}

// check notes that the script makes sure of the variables in a word.
func (s *session) check(word string) {
	for h := range s.holesIn(word) {
		put(&s.checked, h, true)
	}
}

func (s *session) assign(a *syntax.Assign, exported bool) {
	var text string
	switch {
	case a.Array != nil:
		var items []string
		for _, element := range a.Array.Elems {
			items = append(items, s.fields(element.Value)...)
		}
		text = strings.Join(items, fieldBreak)
	case a.Value != nil:
		text = s.word(a.Value)
	}
	if old, ok := s.scope.lookup(a.Name.Value); ok && (a.Index != nil || a.Append && a.Array != nil) {
		text = old.text + fieldBreak + text
	} else if a.Append {
		text = old.text + text
	}
	if s.trace {
		s.show(text)
	}
	s.set(a.Name.Value, text, exported)
}

// declare follows export, local and their kin.
func (s *session) declare(clause *syntax.DeclClause) string {
	argv, exported, listing := []string{clause.Variant.Value}, clause.Variant.Value == "export", true
	var out strings.Builder
	for _, a := range clause.Args {
		if a.Name == nil {
			for _, word := range s.fields(a.Value) {
				argv = append(argv, word)
				exported = exported || words.Like(word, "-*x*")
				listing = listing && strings.HasPrefix(word, "-") && !strings.ContainsAny(word, "fF")
				s.assignWord(word)
			}
			continue
		}
		listing = false
		if !a.Naked {
			s.assign(a, exported)
		}
		text, certain := s.variable(a.Name.Value)
		switch {
		case !a.Naked:
			argv = append(argv, a.Name.Value+"="+text)
			continue
		case len(argv) > 1 && argv[1] == "-p":
			out.WriteString(text)
		case certain && exported:
			s.set(a.Name.Value, text, true)
		}
		argv = append(argv, a.Name.Value)
	}
	s.record(argv)
	s.script.Sets = s.script.Sets || !listing
	if listing && clause.Variant.Value != "local" {
		return s.environment()
	}
	return out.String()
}

// assignWord exports a word of the form NAME=VALUE, and reports whether it was one.
// A word out of a file, as in "export $(cat .env)", loads that file.
func (s *session) assignWord(word string) bool {
	if name, text, ok := strings.Cut(word, "="); ok && syntax.ValidName(name) {
		s.set(name, text, true)
		return true
	}
	return s.load(word)
}

// load notes that the content of the files in text becomes variables.
func (s *session) load(text string) (loaded bool) {
	for h := range s.holesIn(text) {
		if h.Origin == effect.File {
			s.loaded, loaded = h.Name, true
		}
	}
	return loaded
}

// environment returns a listing of all variables.
func (s *session) environment() string { return s.from(effect.Environment, "") }

// parameter expands $name and ${name...}.
func (s *session) parameter(p *syntax.ParamExp) string {
	if p.Param == nil {
		s.substitutionsIn(p)
		return unknown
	}
	text, certain := s.variable(p.Param.Value)
	if p.Index != nil {
		text = s.element(text, p.Index)
	}
	switch {
	case p.Length || p.Width || p.IsSet || p.Names != 0:
		return unknown
	case p.Excl:
		if !syntax.ValidName(text) {
			return unknown
		}
		text, certain = s.variable(text)
	case p.Slice != nil:
		s.substitutionsIn(p)
		if length, ok := p.Slice.Length.(*syntax.Word); ok && !isGlimpse(length.Lit()) {
			return unknown + s.derived(text)
		}
		return unknown
	case p.Repl != nil:
		s.word(p.Repl.With)
		if pattern := plain(s.word(p.Repl.Orig)); pattern == "?" || pattern == "*" || pattern == "=*" {
			return unknown
		}
		return s.derived(text)
	}
	if p.Exp == nil {
		return text
	}
	return s.withOperator(p, text, certain)
}

func (s *session) element(list string, index syntax.ArithmExpr) string {
	word, ok := index.(*syntax.Word)
	if !ok {
		s.substitutionsIn(index)
		return s.derived(list)
	}
	subscript, items := plain(s.word(word)), strings.Split(list, fieldBreak)
	if subscript == "@" || subscript == "*" {
		return list
	}
	if n, err := strconv.Atoi(subscript); err == nil && n >= 0 && n < len(items) {
		return items[n]
	}
	return s.derived(list)
}

func (s *session) withOperator(p *syntax.ParamExp, text string, certain bool) string {
	operand := s.word(p.Exp.Word)
	switch p.Exp.Op {
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		return operand
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		switch {
		case certain && text != "", operand == "":
		case sensitive.SecretVariable(p.Param.Value):
			text += operand
		default:
			text = operand // The default is the one value that can be judged.
		}
		if p.Exp.Op == syntax.AssignUnset || p.Exp.Op == syntax.AssignUnsetOrNull {
			s.script.Sets = true
			s.set(p.Param.Value, text, false)
		}
		return text
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		s.check(text)
		return text
	case syntax.RemSmallSuffix, syntax.RemLargeSuffix, syntax.RemSmallPrefix, syntax.RemLargePrefix:
		return s.trimmed(text, plain(operand), p.Exp.Op)
	}
	return s.derived(text)
}

// trimmed follows ${name%pattern} and its kin.
func (s *session) trimmed(text, pattern string, op syntax.ParExpOperator) string {
	const longest = 512 // Trying every cut costs the square of the length.
	suffix := op == syntax.RemSmallSuffix || op == syntax.RemLargeSuffix
	switch {
	case suffix && pattern == "=*" && marked(text):
		return unknown // the name of a NAME=VALUE line
	case pattern == "/":
		if suffix {
			return strings.TrimSuffix(text, "/")
		}
	case marked(text) || len(text) > longest || strings.ContainsAny(pattern, "?["+effect.Unknown):
		return unknown + s.derived(text)
	}
	s.spend(len(text) * len(text) / 8)
	for i := range len(text) + 1 {
		cut := i
		if op == syntax.RemSmallSuffix || op == syntax.RemLargePrefix {
			cut = len(text) - i
		}
		if suffix && wildcard.Match(pattern, text[cut:]) {
			return text[:cut]
		}
		if !suffix && wildcard.Match(pattern, text[:cut]) {
			return text[cut:]
		}
	}
	return text
}
