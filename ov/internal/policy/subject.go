package policy

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/ov/internal/policy/document"
	"github.com/ov-guard/ov/ov/internal/policy/match"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/wildcard"
)

// subject is a call as rules see it. Each view of it is worked out when a rule first needs it.
type subject struct {
	*facts.Call
	toolNames []string
	// imagined marks an example, whose files are taken to exist.
	imagined bool

	split    []*part
	input    jsonText
	result   jsonText
	embedded map[int]*jsonText
}

func newSubject(known *facts.Call) *subject {
	return &subject{Call: known, toolNames: known.ToolNames()}
}

// part is one simple command, or else what a call does by no command: its
// redirections, or the whole work of a tool that is not a shell.
type part struct {
	command *effect.Command
	argv    match.Argv
	// wrapper is the command before this one, if that is a wrapper that starts it.
	wrapper *part
	// touches are its effects on local files. One has no Kind if its path is only
	// named to a program that ov does not know.
	touches []effect.Effect
	hosts   []string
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
	if s.Does(event.CallServer) {
		for _, text := range s.Input {
			s.split[0].addURL(text.Value)
			if len(s.Actions) == 1 && namesPath(text) {
				s.split[0].touches = append(s.split[0].touches, effect.Effect{Path: s.Absolute(text.Value)})
			}
		}
	}
	return s.split
}

// namesPath reports whether an argument of an MCP tool that ov does not know is, by its name, a file.
func namesPath(text event.Text) bool {
	key := strings.TrimSuffix(strings.ToLower(text.Key()), "s")
	oneLine := text.Value != "" && !strings.Contains(text.Value, "\n")
	return text.Role != event.Name && oneLine &&
		wildcard.MatchAny([]string{"*path", "*file", "*filename", "*dir", "*directory", "*folder"}, key)
}

func (p *part) add(e effect.Effect) {
	if e.OnlyOnFailure {
		return
	}
	if e.Host != "" {
		p.hosts = append(p.hosts, e.Host)
	}
	// What is shown or written has been read, by an effect of its own. What is sent goes with its host.
	if e.Kind == effect.Send && e.From.Origin == effect.File {
		e = effect.Effect{Kind: effect.Read, Path: e.From.Name, Tree: e.From.Tree, Machine: e.From.Machine}
	}
	onDisk := e.Machine == effect.Local && e.Path != "" && e.Path != "/dev/null"
	if onDisk && accessOf(e) != "" {
		p.touches = append(p.touches, e)
	}
}

// accessOf returns a policy's word for what an effect does to its file, or "".
func accessOf(e effect.Effect) document.Access {
	switch e.Kind {
	case effect.Read:
		return document.Read
	case effect.Write, effect.Chmod:
		return document.Write
	case effect.Delete:
		return document.Delete
	default:
		return ""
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
		case looksLikePath(arg) && p.command.Machine == effect.Local:
			if !filepath.IsAbs(arg) {
				arg = filepath.Join(p.command.Dir, arg)
			}
			p.touches = append(p.touches, effect.Effect{Path: filepath.Clean(arg)})
		}
	}
}

func looksLikePath(arg string) bool {
	return strings.ContainsAny(arg, "./") && !strings.Contains(arg, "\n") && arg[0] != '-'
}

// addURL adds the host of a text that is a URL and nothing more.
func (p *part) addURL(text string) {
	scheme, rest, hasSlashes := strings.Cut(text, "//")
	isURL := hasSlashes && (scheme == "" || strings.HasSuffix(scheme, ":"))
	if !isURL || strings.ContainsAny(strings.TrimSpace(text), " \n") {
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
	separates := func(r rune) bool { return strings.ContainsRune(";|&\n(){}", r) }
	for statement := range strings.FieldsFuncSeq(line, separates) {
		if words := strings.Fields(statement); len(words) > 0 {
			p := &part{command: &effect.Command{Program: filepath.Base(words[0]), Dir: dir}, argv: match.NewArgv(words)}
			p.guess()
			parts = append(parts, p)
		}
	}
	return parts
}
