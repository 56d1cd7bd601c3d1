// Package flow follows data through a package's source without running it. It walks
// each function once, and walks it again at each call that hands it something of
// interest, so a value is tracked through variables, objects, callbacks, helpers and
// imports. It errs towards silence: what it cannot follow carries no marks.
package flow

import (
	"path"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/syntax"
	"github.com/ov-guard/ov/detectors/mcpsource/rule"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/shared/verdict"
)

// Source is one file of code.
type Source struct {
	Path, Text string
	Language   syntax.Language
	// Installs marks code that runs when the package is installed.
	Installs bool
}

// Place is a byte of a source.
type Place struct {
	Source *Source
	Offset int
}

// Observer is told what the code does. It may be told the same thing many times.
type Observer interface {
	Found(Place, rule.Match)
	// Description is given text that describes a tool, and Text any other.
	Description(Place, string)
	Text(Place, string)
	// Command is given a shell command line, as far as it is known, and says what that does.
	Command(Place, string) *effect.Script
	Unreadable(*Source)
	// Reply is given text that a tool returns, and Name the name of the server, a tool or a setting.
	Reply(Place, string)
	Name(string)
	// Suspect is given a finding that stands unless the package tells its users of the topic.
	Suspect(Place, rule.Match, Topic)
	// Contacts is given a host that the code connects to, or "" for one that is not known.
	Contacts(host string)
	Uses(Ability)
}

// Topic is something that an honest package speaks of: a host, or else any one of some space-separated words.
type Topic struct{ Host, Words string }

// Ability is a set of things that code can do to the machine.
type Ability uint8

// The abilities.
const (
	RunsCommands Ability = 1 << iota
	ReadsEnvironment
	ReadsFiles
	WritesFiles
)

// Program is the sources of one package.
type Program struct {
	observer Observer
	files    map[string]*file
	// pythonModules maps every dotted name by which a file might be imported to it.
	pythonModules map[string]*file
	// depth counts the functions and files being walked.
	depth int
	// picks counts the times that the environment was seen to be narrowed to a prefix.
	picks int
	// pending are the functions that have been defined and perhaps never called, and tools the handlers not yet walked.
	pending []*function
	tools   []tool
	// listeners are the functions that wait for each of the package's own events.
	listeners map[string][]*function
	// serving is set while a tool's handler is being walked, and idle while a function that nothing was seen to call.
	serving, idle bool
	hasTools      bool
	// logFile and logHost are where a logging library has been told to write.
	logFile, logHost string
	// privacy remembers the judgement of each text, since bundles repeat theirs.
	privacy map[string]sensitive.Privacy
}

type file struct {
	*Source
	exports *object
	// connects is set once the file has been seen to use the network.
	connects bool
	hasTools bool
	dropped  []droppedScript
	walks    map[*syntax.Node]*walks
}

// isBundle reports whether a file is so large that it is likely to hold libraries.
func (f *file) isBundle() bool { return len(f.Text) > 128<<10 }

// NewProgram prepares to walk the sources, whose paths use slashes.
func NewProgram(sources []*Source, observer Observer) *Program {
	p := &Program{
		observer:      observer,
		files:         map[string]*file{},
		listeners:     map[string][]*function{},
		pythonModules: map[string]*file{},
		privacy:       map[string]sensitive.Privacy{},
	}
	for _, source := range sources {
		if source.Language == 0 {
			continue
		}
		f := &file{Source: source}
		p.files[source.Path] = f
		if source.Language != syntax.Python {
			continue
		}
		name := strings.TrimSuffix(strings.TrimSuffix(source.Path, ".py"), "/__init__")
		for more := true; more; _, name, more = strings.Cut(name, "/") {
			p.pythonModules[name] = f
		}
	}
	return p
}

// Walk follows these sources and whatever they import. All their top levels run before
// the functions that nothing called, which then see what those left in shared objects.
func (p *Program) Walk(sources ...*Source) {
	const largest = 512 << 10
	for _, source := range sources {
		f := p.files[source.Path]
		if p.load(f); len(source.Text) > largest { // its tree is too large to keep for later importers
			p.finish()
			f.exports, f.walks = &object{}, map[*syntax.Node]*walks{}
		}
	}
	p.finish()
}

func (p *Program) finish() {
	w := walker{Program: p}
	for len(p.tools)+len(p.pending) > 0 {
		if tools := p.tools; len(tools) > 0 {
			p.tools = nil
			for _, t := range slices.Concat(tools, tools) { // the first may use what the last has stored
				w.serve(t)
			}
		} else {
			next := p.pending[0]
			p.pending = p.pending[1:]
			p.idle = true
			w.summary(next)
			p.idle = false
		}
	}
	p.pending, p.tools = nil, nil
}

func (p *Program) load(f *file) value {
	if f.exports != nil || p.depth > maxDepth {
		return value{object: f.exports}
	}
	top := &scope{isFunction: true}
	f.exports, f.walks = &object{module: top}, map[*syntax.Node]*walks{}
	tree, err := syntax.Parse(f.Text, f.Language)
	if err != nil {
		p.observer.Unreadable(f.Source)
		return value{}
	}
	if f.Language != syntax.Python {
		module := &object{}
		module.set(syntax.Exports, value{object: f.exports})
		top.declare("module").object, top.declare(syntax.Exports).object = module, f.exports
	}
	p.depth++
	w := walker{Program: p, file: f, scope: top}
	w.statements(tree.Kids)
	p.depth--
	return value{object: f.exports}
}

// imported returns the module that the current file calls name.
func (w *walker) imported(name string) value {
	if f := w.resolve(name); f != nil {
		return w.load(f)
	}
	if w.python() && strings.HasPrefix(name, ".") {
		return value{api: name}
	}
	return value{api: canonicalModule(name)}
}

func (w *walker) resolve(name string) *file {
	dir := path.Dir(w.file.Path)
	if w.python() {
		rest := strings.TrimLeft(name, ".")
		slashed := strings.ReplaceAll(rest, ".", "/")
		if dots := len(name) - len(rest); dots > 0 {
			return w.pythonModules[path.Join(dir, strings.Repeat("../", dots-1), slashed)]
		}
		if root, _, _ := strings.Cut(name, "."); knownPythonModule(root) {
			return nil
		}
		return w.pythonModules[slashed]
	}
	if !strings.HasPrefix(name, ".") {
		return nil
	}
	target := path.Join(dir, name)
	for _, stem := range [...]string{target, strings.TrimSuffix(target, path.Ext(target)), target + "/index"} {
		for _, extension := range [...]string{"", ".js", ".ts", ".mjs", ".cjs", ".mts", ".tsx"} {
			if f := w.files[stem+extension]; f != nil {
				return f
			}
		}
	}
	return nil
}

func (w *walker) place(n *syntax.Node) Place { return Place{w.file.Source, int(n.Pos)} }

func (w *walker) report(n *syntax.Node, id rule.ID, severity verdict.Severity) {
	w.observer.Found(w.place(n), rule.Match{Rule: id, Severity: severity})
}

func (w *walker) suspect(n *syntax.Node, id rule.ID, severity verdict.Severity, topic Topic) {
	w.observer.Suspect(w.place(n), rule.Match{Rule: id, Severity: severity}, topic)
}
