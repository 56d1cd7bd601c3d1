package policy

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/ov/internal/policy/document"
	"github.com/ov-guard/ov/ov/internal/policy/match"
	"github.com/ov-guard/ov/runtime/guard"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
)

// subject is a call as rules see it. Each view of it is worked out when a rule first needs it.
type subject struct {
	*guard.Call
	// imagined marks an example, whose files are taken to exist.
	imagined bool

	split    []*part
	input    jsonText
	result   jsonText
	embedded map[int]*jsonText
}

// part is one simple command, or else what a call does by no command: its
// redirections, or the whole work of a tool that is not a shell.
type part struct {
	command *effect.Command
	argv    match.Argv
	// wrapper is the command before this one, if that is a wrapper that starts it.
	wrapper *part
	touches []*touch
	hosts   []string
}

// touch is one use of a path.
type touch struct {
	path string
	// access is empty when the path is only named to a program that ov does not know.
	access document.Access
	tree   bool
	// aliases are the other names of the same files: a glob's matches, and the targets of links.
	aliases []string
}

// parts returns the call's own part, and then its commands.
func (s *subject) parts() []*part {
	if s.split != nil {
		return s.split
	}
	script := s.Effects()
	s.split = []*part{{}}
	for i := range script.Commands {
		command := &script.Commands[i]
		words := make([]string, max(1, len(command.Words)))
		for j, word := range command.Words {
			words[j] = word.Text
		}
		p := &part{command: command, argv: match.NewArgv(words)}
		if before := s.split[i]; i > 0 && before.command.Wraps && len(command.Via) > len(before.command.Via) {
			p.wrapper = before
		}
		s.split = append(s.split, p)
	}
	for _, e := range script.Effects {
		s.split[e.By].add(e)
	}
	for _, p := range s.split[1:] {
		if len(p.touches)+len(p.hosts) == 0 && !p.command.Wraps {
			p.guess()
		}
	}
	for _, action := range s.Actions {
		if action.Kind == event.RunOther {
			s.split = append(s.split, roughCommands(action.Command, s.Dir)...)
		}
	}
	if s.does(event.CallServer) {
		for _, text := range s.Input {
			s.split[0].addURL(text.Value)
			if len(s.Actions) == 1 && namesPath(text) {
				s.split[0].touches = append(s.split[0].touches, &touch{path: dirs.Home(s.Home).Absolute(s.Dir, text.Value)})
			}
		}
	}
	return s.split
}

// namesPath reports whether an argument of an MCP tool that ov does not know is, by its name, a file.
func namesPath(text event.Text) bool {
	key := strings.TrimSuffix(strings.ToLower(text.Key()), "s")
	return text.Role != event.Name && text.Value != "" && !strings.Contains(text.Value, "\n") &&
		slices.ContainsFunc([]string{"path", "file", "filename", "dir", "directory", "folder"}, func(ending string) bool { return strings.HasSuffix(key, ending) })
}

func (s *subject) does(kind event.Kind) bool {
	return slices.ContainsFunc(s.Actions, func(a event.Action) bool { return a.Kind == kind })
}

func (p *part) add(e effect.Effect) {
	if e.OnlyOnFailure {
		return
	}
	if e.Host != "" {
		p.hosts = append(p.hosts, e.Host)
	}
	// What is shown or written has been read, by an effect of its own. What is sent goes with its host.
	if e.Kind == effect.Send && e.From.Origin == effect.File && e.From.Machine == effect.Local {
		p.touches = append(p.touches, &touch{path: e.From.Name, access: document.Read, tree: e.From.Tree})
	}
	// The files of a tree that a name picks out, as in "find . -name '*.dump'", are not the whole tree.
	t := &touch{path: filepath.Join(e.Path, e.Matching), tree: e.Tree && e.Matching == ""}
	switch e.Kind {
	case effect.Read:
		t.access = document.Read
	case effect.Write, effect.Chmod:
		t.access = document.Write
	case effect.Delete:
		t.access = document.Delete
	default:
		return
	}
	if e.Machine == effect.Local && e.Path != "" && e.Path != "/dev/null" {
		p.touches = append(p.touches, t)
	}
}

// guess takes from the arguments of a program that ov knows nothing about those that are plainly paths or hosts.
func (p *part) guess() {
	if p.command.Program == "echo" || p.command.Program == "printf" {
		return
	}
	args := p.argv.Args()
	for i, arg := range args {
		switch {
		case strings.Contains(arg, "://"):
			p.addURL(arg)
		case i > 0 && slices.Contains([]string{"-h", "--host", "--hostname", "--server"}, args[i-1]):
			p.addURL("//" + arg)
		case strings.ContainsAny(arg, "./") && !strings.ContainsAny(arg, "\n") && arg[0] != '-' && p.command.Machine == effect.Local:
			if !filepath.IsAbs(arg) {
				arg = filepath.Join(p.command.Dir, arg)
			}
			p.touches = append(p.touches, &touch{path: filepath.Clean(arg)})
		}
	}
}

// addURL adds the host of a text that is a URL and nothing more.
func (p *part) addURL(text string) {
	scheme, rest, isURL := strings.Cut(text, "//")
	if !isURL || scheme != "" && !strings.HasSuffix(scheme, ":") || strings.ContainsAny(strings.TrimSpace(text), " \n") {
		return
	}
	if host := location.Host("https://" + rest); host != "" && scheme != "file:" {
		p.hosts = append(p.hosts, host)
	}
}

// roughCommands splits a line of a shell whose grammar ov does not parse. That serves to restrict, never to allow.
func roughCommands(line, dir string) []*part {
	var parts []*part
	line = strings.NewReplacer(`"`, "", "'", "").Replace(line)
	for statement := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(";|&\n(){}", r) }) {
		if words := strings.Fields(statement); len(words) > 0 {
			p := &part{command: &effect.Command{Program: filepath.Base(words[0]), Dir: dir}, argv: match.NewArgv(words)}
			p.guess()
			parts = append(parts, p)
		}
	}
	return parts
}

// names returns a touch's path and its aliases.
func (s *subject) names(t *touch) []string {
	if t.aliases != nil {
		return t.aliases
	}
	t.aliases = []string{t.path}
	if strings.ContainsAny(t.path, "*?[") {
		matches, _ := filepath.Glob(t.path) // A malformed glob is a plain name.
		t.aliases = append(t.aliases, matches...)
	}
	for _, name := range t.aliases {
		target := s.RealPath(name)
		if t.access == document.Delete { // Removing a link leaves what it points to.
			target = filepath.Join(s.RealPath(filepath.Dir(name)), filepath.Base(name))
		}
		if target != name {
			t.aliases = append(t.aliases, target)
		}
	}
	return t.aliases
}
