package shell

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
)

// Every branch is taken to run, so after one a variable or the working directory may have several
// values. States are joined where branches meet, and a later command is followed once for each value.

// state is what a branch can change of a shell.
type state struct {
	bindings
	position
	// unlikely marks the state after a failure that scripts do not expect. Only the variables that it has set count.
	unlikely bool
}

// position is the part of a state that is not a named variable.
type position struct {
	dir string
	// otherDirs are where other branches have left the shell.
	otherDirs      []string
	pushed, params []string
	// otherParams are the arguments that other branches have set, each list as one text.
	otherParams []string
	// ended is set once the shell has left by exit, return, break or continue.
	ended bool
}

// escape is the state in which return, break or continue was called.
type escape struct {
	state
	by string
}

func (s *session) save() state {
	s.scope.shared = true
	return state{bindings: s.scope.bindings, position: s.position}
}

func (s *session) resume(saved state) { s.scope.bindings, s.position = saved.bindings, saved.position }

// join goes on from wherever any of the states, of which there is at least one, may be.
func (s *session) join(states []state) {
	if slices.ContainsFunc(states, func(each state) bool { return !each.ended }) {
		states = slices.DeleteFunc(states, func(each state) bool { return each.ended })
	}
	main := len(states) - 1
	for main > 0 && states[main].unlikely {
		main--
	}
	s.resume(states[main])
	for i, other := range states {
		if i == main {
			continue
		}
		if !other.unlikely {
			s.otherDirs = s.withValues(s.dir, s.otherDirs, other.dir)
			s.otherDirs = s.withValues(s.dir, s.otherDirs, other.otherDirs...)
		}
		s.joinParams(other)
		if other.version != s.scope.version {
			s.joinVariables(other)
		}
	}
}

// joinParams keeps the arguments that a branch has replaced. Those that it has only shifted count once.
func (s *session) joinParams(other state) {
	shared := min(len(s.params), len(other.params))
	replaced := !slices.Equal(s.params[len(s.params)-shared:], other.params[len(other.params)-shared:])
	if !replaced && other.otherParams == nil {
		return
	}
	ours := strings.Join(s.params, fieldBreak)
	s.otherParams = s.withValues(ours, s.otherParams, other.otherParams...)
	if replaced {
		s.otherParams = s.withValues(ours, s.otherParams, strings.Join(other.params, fieldBreak))
	}
}

func (s *session) joinVariables(other state) {
	const comparisonCost = 8
	theirs := *s.scope
	theirs.bindings = other.bindings
	for _, names := range [...]map[string]variable{s.scope.variables, other.variables} {
		if !s.spend(comparisonCost * len(names)) {
			return
		}
		for name := range names {
			ours, isOurs := s.scope.lookup(name)
			alternative, isTheirs := theirs.lookup(name)
			switch {
			case !isTheirs && (other.unlikely || !isOurs):
				continue
			case !isTheirs:
				alternative.text = s.unassigned(name)
			case !isOurs:
				ours.text = s.unassigned(name)
			case ours.text == alternative.text && slices.Equal(ours.others, alternative.others):
				continue
			}
			ours.others = s.withValues(ours.text, ours.others, alternative.text)
			ours.others = s.bounded(s.withValues(ours.text, ours.others, alternative.others...))
			ours.exported = ours.exported || alternative.exported
			s.bind(name, ours)
		}
	}
}

// unassigned returns the value of a variable on a branch that has not set it.
// A script that never tested the variable does not expect to inherit it, so it may be empty but is no secret.
func (s *session) unassigned(name string) string {
	text, certain := s.inherited(name)
	for h := range s.holesIn(text) {
		if !certain && !s.checked[h] {
			return s.from(effect.Output, "unset")
		}
	}
	return text
}

// withValues returns others with the values that neither they nor main already stand for.
func (a *analysis) withValues(main string, others []string, values ...string) []string {
	for _, value := range values {
		covers := func(held string) bool { return held == value || extendsList(held, value) }
		if !a.spend(len(others)) || covers(main) || slices.ContainsFunc(others, covers) {
			continue
		}
		others, a.varied = append(slices.Clip(others), value), true
	}
	return others
}

// bounded puts one stand-in for the values of a variable that has too many, as a report that branches
// build up in a loop has. The stand-in keeps their sources and may be printed. Any other use is a Problem.
func (a *analysis) bounded(values []string) []string {
	const most = 32
	if len(values) <= most {
		return values
	}
	a.tooMany = a.mark(hole{Source: effect.Source{Origin: effect.Output, Name: "many branches"}})
	return append(values[:most-1:most-1], a.derived(a.tooMany+strings.Join(values[most-1:], "")))
}

// needsValue notes that the value of a word matters.
func (a *analysis) needsValue(word string) {
	if a.tooMany != "" && strings.Contains(word, a.tooMany) {
		a.fail(effect.TooLarge)
	}
}

// extendsList reports whether longer is the list with more items at one end, and so does all that the list does.
// Keeping both would double the values with each FAILED="$FAILED $name" in a branch.
func extendsList(longer, list string) bool {
	const separators = " ,:;|\\\n" + fieldBreak
	if list == "" {
		return false
	}
	if added, ok := strings.CutPrefix(longer, list); ok {
		return strings.TrimLeft(added, separators) != added || strings.TrimRight(list, separators) != list
	}
	added, ok := strings.CutSuffix(longer, list)
	return ok && strings.TrimRight(added, separators) != added
}

// choice is the value that one run of a command takes, of those that a name may have.
type choice struct {
	name         string
	index, count int
}

// choose returns the value that this run of the command takes.
func (s *session) choose(name, main string, others []string) string {
	if len(others) == 0 || s.choices == nil {
		return main
	}
	at := slices.IndexFunc(*s.choices, func(c choice) bool { return c.name == name })
	if at < 0 {
		*s.choices = append(*s.choices, choice{name: name, count: 1 + len(others)})
		return main
	}
	if index := (*s.choices)[at].index; index > 0 {
		return others[(index-1)%len(others)]
	}
	return main
}

// nextChoices steps on as an odometer does, and returns nothing after the last combination.
func nextChoices(choices []choice) []choice {
	for at := len(choices) - 1; at >= 0; at-- {
		if choices[at].index++; choices[at].index < choices[at].count {
			return choices[:at+1]
		}
	}
	return nil
}

// eachWay follows a command once for each combination of the values that it uses, and returns all its output.
func (s *session) eachWay(follow func() string) string {
	if !s.varied || s.choices != nil {
		return follow()
	}
	var (
		out     strings.Builder
		choices []choice
		ends    []state
	)
	start := s.save()
	s.choices = &choices
	for s.resume(start); ; s.resume(start) {
		s.dir, s.otherDirs = s.choose("/", start.dir, start.otherDirs), nil
		if s.otherParams != nil {
			chosen := s.choose("@", strings.Join(s.params, fieldBreak), s.otherParams)
			s.params, s.otherParams = strings.Split(chosen, fieldBreak), nil
		}
		out.WriteString(follow())
		ends = append(ends, s.save())
		if choices = nextChoices(choices); len(choices) == 0 || !s.spend(statementCost) {
			break
		}
	}
	s.choices = nil
	slices.Reverse(ends) // The first run took the main values.
	s.join(ends)
	return out.String()
}

// leave follows exit, return, break and continue.
func (s *session) leave(by string) {
	if by != "exit" {
		s.escapes = append(slices.Clip(s.escapes), escape{s.save(), by})
		s.spend(wordCost * len(s.escapes))
	}
	s.exits++
	s.ended = true
}

// land joins in the states that have left by the given builtin, of those after the first so many escapes.
func (s *session) land(by string, first int) {
	if len(s.escapes) <= first {
		return
	}
	var states []state
	pending := slices.Clone(s.escapes[:first])
	for _, e := range s.escapes[first:] {
		if e.by == by {
			states = append(states, e.state)
		} else {
			pending = append(pending, e)
		}
	}
	s.escapes = pending
	s.join(append(states, s.save()))
}
