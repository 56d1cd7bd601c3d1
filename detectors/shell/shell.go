// Package shell works out what a command line would do, without running it.
//
// Analyze parses the line once and follows it as a shell would: through lists,
// pipelines, substitutions, functions, loops, cd, variables and wrappers. It tracks
// where data comes from and where it ends up, so "cat .env" shows a file while
// "export $(cat .env)" only reads it. The result is facts; the guards decide.
//
// What programs do is mostly data: programs.txt gives each its role and options,
// and operations.txt the subcommands that matter.
package shell

import (
	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/location"
)

// Limits on one command line. Past any of them the Script has a Problem.
const (
	// MaxSize is the length of the longest command line, in bytes.
	MaxSize  = 1 << 20
	maxDepth = 200
	// maxWork bounds loops and calls, which can multiply a short line. Its unit is about a byte of text.
	maxWork       = 32 << 20
	statementCost = 512
	wordCost      = 32
)

// Setting is where a command line starts.
type Setting struct {
	location.Layout
	// Dir is the working directory.
	Dir  string
	Disk location.Disk
	// Git may be nil.
	Git Git
	// Masked is set when the values of secrets are hidden in the output, as "ov run" hides them.
	Masked bool
}

// Analyze returns what a command line would do. It never fails: see Script.Problem.
func Analyze(command string, setting Setting) *effect.Script {
	if len(command) > MaxSize {
		return &effect.Script{Problem: effect.TooLarge}
	}
	a := &analysis{Setting: setting}
	s := &session{analysis: a, scope: &scope{}, home: setting.Home, masked: setting.Masked, outermost: true}
	s.dir = setting.Dir
	s.show(s.runText(withoutMarkers(command)))
	for i := 0; i < len(a.traps) && a.spend(statementCost); i++ {
		trap := a.traps[i]
		trap.session.show(trap.session.runNested(trap.text))
	}
	a.noteMishaps(command)
	return &a.script
}

// analysis is what all the shells that one command line starts have in common.
type analysis struct {
	Setting
	script      effect.Script
	work, depth int
	emitted     effect.Index

	programRows, operationRows map[string][]row
	hasSubcommands             map[string]bool

	holes     []hole
	markers   []string
	holeIndex effect.Index
	// written holds what the command line has put in files so far, made its new directories, and moved the
	// files it has taken away.
	written     map[fileKey]string
	made, moved map[fileKey]bool
	// checked holds the values that were tested, and so are taken not to be empty.
	checked map[hole]bool
	traps   []trap
	// calling names the functions that are running.
	calling []string
	// patterns are the search patterns of the command that is running.
	patterns []string
	// exits and moves count the exit and cd commands, so that a list can tell what its parts did.
	exits, moves int
	temporaries  int
	// versions counts the changes to variables, and varied is set once anything may have several values.
	versions int
	varied   bool
	// tooMany is the marker for values that were too many to keep, once there are any.
	tooMany string
}

type fileKey struct {
	machine effect.Machine
	path    string
}

type trap struct {
	session *session
	text    string
}

// session is the state of one shell. A subshell gets a copy.
type session struct {
	*analysis
	position
	scope *scope
	stdin string
	// choices is set while a command is followed once for each of several values.
	choices  *[]choice
	escapes  []escape
	shadowed []hidden
	// conditional is set in a branch that may well not run.
	conditional bool

	previousDir, home string
	// dirIfFailed is where the shell still is if the last cd failed, and dirIfEmpty where it went if a
	// variable was empty.
	dirIfFailed, dirIfEmpty string

	machine effect.Machine
	// mounts are set in a container that is started for one command.
	mounts    []mount
	throwaway bool

	// by is the running command, as in Effect.By.
	by           int
	via, assigns []string
	// loaded is a file whose content became variables.
	loaded string
	// tested is what the last command asked about a file, and absent a file that is known to be missing here.
	tested fileTest
	absent string

	// stored is set inside a script that was read from disk.
	stored bool
	// inConsole is set for code that runs inside an application, with its database at hand.
	inConsole bool

	masked, piped           bool
	errexit, nounset, trace bool
	// outermost is set while offsets in the syntax tree are offsets in the command line.
	outermost bool
}

// subshell returns a copy whose changes do not come back.
func (s *session) subshell() *session {
	child := *s
	child.scope = &scope{parent: s.scope}
	return &child
}

// aside is subshell for the length of one function, with no copy to allocate.
func (s *session) aside(follow func()) {
	outer, traps := *s, len(s.traps)
	s.scope = &scope{parent: s.scope}
	follow()
	for i := traps; i < len(s.traps); i++ {
		if s.traps[i].session == s {
			s.traps[i].session = s.subshell()
		}
	}
	*s = outer
}

// process is subshell for a new program, which sees only exported variables.
func (s *session) process() *session {
	child := s.subshell()
	child.scope.process = true
	child.params, child.errexit, child.nounset, child.trace = nil, false, false, false
	return child
}

// spend accounts for work, and reports whether the analysis may go on.
func (a *analysis) spend(work int) bool {
	if a.work += work; a.work > maxWork {
		a.fail(effect.TooLarge)
	}
	return a.work <= maxWork
}

// descend enters one more level of nesting. If it returns true, the caller must call ascend.
func (a *analysis) descend() bool {
	if a.depth >= maxDepth {
		a.fail(effect.TooDeep)
		return false
	}
	a.depth++
	return true
}

func (a *analysis) ascend() { a.depth-- }

func (a *analysis) fail(problem effect.Problem) {
	if a.script.Problem == "" {
		a.script.Problem = problem
	}
}

// emit records an effect once.
func (s *session) emit(e effect.Effect) {
	if e.OnlyOnFailure && s.stored {
		return // Whoever keeps a script sets the variables that it needs.
	}
	if e.Kind != effect.Show {
		e.Machine, e.By = s.machine, s.by
	}
	if s.throwaway && e.Path != "" && e.Kind != effect.Operate {
		var kept bool
		if e.Path, e.Machine, kept = s.throughMounts(e.Path); !kept {
			return
		}
	}
	effects := s.script.Effects
	at := func(i int) *effect.Effect { return &effects[i] }
	if s.work <= maxWork && s.emitted.PlaceEffect(&e, at) == len(effects) {
		s.spend(statementCost + len(e.Path))
		s.script.Effects = append(s.script.Effects, e)
	}
}

// show records that text reaches the model.
func (s *session) show(text string) {
	for h := range s.holesIn(text) {
		if h.Origin != "" && h.Origin != effect.Output && !h.Vaulted {
			s.emit(effect.Effect{Kind: effect.Show, From: h.Source})
		}
	}
}

func (s *session) operate(operation effect.Operation, path string) {
	s.emit(effect.Effect{Kind: effect.Operate, Operation: operation, Path: path})
}

// put sets a key of a map that is made on first use.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
