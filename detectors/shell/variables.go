package shell

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/wildcard"
)

// scope holds the variables and functions that one shell has set, over those of its parent.
type scope struct {
	parent *scope
	bindings
	functions map[string]*syntax.Stmt
	// process hides the parent's variables unless they are exported, and sealed hides them all.
	process, sealed bool
}

// bindings are the variables of a scope. A saved state shares them until the next change.
type bindings struct {
	variables map[string]variable
	shared    bool
	// version is the same only for the same variables.
	version int
}

type variable struct {
	text string
	// others are the values that other branches have given it.
	others   []string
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
	s.bind(name, variable{text: text, exported: exported || old.exported || name == "HOME"})
}

func (s *session) bind(name string, v variable) {
	if s.scope.shared {
		s.spend(len(s.scope.variables))
		s.scope.variables, s.scope.shared = maps.Clone(s.scope.variables), false
	}
	s.versions++
	s.scope.version = s.versions
	put(&s.scope.variables, name, v)
}

// hidden is a variable as it was before one command or one function took its name.
type hidden struct {
	name   string
	old    variable
	wasSet bool
}

// shadow remembers a variable until unshadow.
func (s *session) shadow(name string) {
	old, wasSet := s.scope.variables[name]
	s.shadowed = append(slices.Clip(s.shadowed), hidden{name, old, wasSet})
	s.spend(len(s.shadowed))
}

// unshadow brings back all but the first so many variables that were shadowed.
func (s *session) unshadow(keep int) {
	for _, h := range slices.Backward(s.shadowed[keep:]) {
		s.bind(h.name, h.old)
		if !h.wasSet {
			delete(s.scope.variables, h.name)
		}
	}
	s.shadowed = s.shadowed[:keep]
}

// variable returns the value of a name, and whether the command line itself decides it.
func (s *session) variable(name string) (text string, certain bool) {
	if v, ok := s.scope.lookup(name); ok {
		return s.choose(name, v.text, v.others), true
	}
	return s.inherited(name)
}

// shellVariables are set by the shell itself, to nothing secret.
const shellVariables = "$ ? ! # - 0 _ @ * RANDOM SECONDS PPID BASHPID UID EUID HOSTNAME OSTYPE BASH_SOURCE " +
	"PIPESTATUS HOME USER"

// inherited is variable for a name that the command line has not set.
func (s *session) inherited(name string) (text string, certain bool) {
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
	case words.Among(name, shellVariables):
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
		printed := h.Origin == effect.Output || h.Origin == effect.File
		mayBeUnset := h.Origin == effect.Variable && !s.nounset
		if (printed || mayBeUnset) && !s.checked[h] {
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
			items = s.appendFields(items, element.Value)
		}
		text, s.varied = strings.Join(items, fieldBreak), true // An unknown subscript may choose any item.
	case a.Value != nil:
		text = s.word(a.Value)
	}
	if old, ok := s.scope.lookup(a.Name.Value); ok && (a.Index != nil || a.Append) {
		if a.Index != nil || a.Array != nil {
			text = fieldBreak + text
		}
		text = s.choose(a.Name.Value, old.text, old.others) + text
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
			for _, word := range s.appendFields(nil, a.Value) {
				argv = append(argv, word)
				exported = exported || words.Like(word, "-*x*")
				listing = listing && strings.HasPrefix(word, "-") && !strings.ContainsAny(word, "fF")
				s.assignWord(word)
			}
			continue
		}
		listing = false
		if len(s.calling) > 0 && words.Among(argv[0], "local declare typeset") && !slices.Contains(argv, "-g") {
			s.shadow(a.Name.Value) // The command that calls the function brings it back.
		}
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
			s.loadFile(h.Name)
			loaded = true
		}
	}
	return loaded
}

// loadFile keeps, of the files that have become variables, the one most likely to hold credentials.
func (s *session) loadFile(file string) {
	if s.loaded == "" || sensitive.CredentialOdds(file) >= sensitive.CredentialOdds(s.loaded) {
		s.loaded = file
	}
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
		return s.slice(text, p)
	case p.Repl != nil:
		s.word(p.Repl.With)
		if pattern := plain(s.word(p.Repl.Orig)); pattern == "?" && p.Repl.All || pattern == "*" || pattern == "=*" {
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
	items := strings.Split(list, fieldBreak)
	if word, ok := index.(*syntax.Word); ok {
		subscript := plain(s.word(word))
		if subscript == "@" || subscript == "*" {
			return list
		}
		if n, err := strconv.Atoi(subscript); err == nil && n >= 0 && n < len(items) {
			return items[n]
		}
	} else {
		s.substitutionsIn(index)
	}
	if s.choices == nil {
		return s.derived(list)
	}
	return s.choose(list, items[0], items[1:])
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
	suffix := op == syntax.RemSmallSuffix || op == syntax.RemLargeSuffix
	switch {
	case suffix && pattern == "=*" && marked(text):
		return unknown // the name of a NAME=VALUE line
	case pattern == "/":
		if suffix {
			return strings.TrimSuffix(text, "/")
		}
	case marked(text) || len(text) > location.LongestPath || strings.ContainsAny(pattern, "?["+effect.Unknown):
		return unknown + s.derived(text)
	}
	s.spend(len(text) * len(text) / 32) // Each cut is tried.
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
