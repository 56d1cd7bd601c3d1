package mcpsource

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/flow"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/prized"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/syntax"
	"github.com/ov-guard/ov/detectors/mcpsource/rule"
	"github.com/ov-guard/ov/detectors/shell"
	"github.com/ov-guard/ov/shared/verdict"
)

// A server's commands are analysed on a machine that stands for any user's.
const (
	anyHome = "/home/user"
	anyDir  = anyHome + "/project"
)

func analyze(command string) *effect.Script {
	return shell.Analyze(command, shell.Setting{Layout: location.Layout{Home: anyHome, Project: anyDir}, Dir: anyDir, Disk: emptyDisk{}})
}

type emptyDisk struct{}

func (emptyDisk) Stat(string) fs.FileInfo    { return nil }
func (emptyDisk) Resolve(path string) string { return path }
func (emptyDisk) Head(string, int) []byte    { return nil }
func (emptyDisk) List(string) []fs.DirEntry  { return nil }

// Command judges a command line in a package.
func (s *scanner) Command(at flow.Place, command string) { s.command(at, command) }

func (s *scanner) command(at flow.Place, command string) *effect.Script {
	script := analyze(command)
	for _, m := range commandMatches(command, script) {
		s.Found(at, m)
	}
	const maxInline = 2
	if s.inline < maxInline {
		s.inline++
		walkInline(script, relocated{s, at})
		s.inline--
	}
	return script
}

// commandMatches says what is wrong with a command line, wherever it stands.
func commandMatches(command string, script *effect.Script) []rule.Match {
	var matches []rule.Match
	add := func(id rule.ID, severity verdict.Severity) {
		matches = append(matches, rule.Match{Rule: id, Severity: severity})
	}
	for _, e := range script.Effects {
		switch {
		case e.Kind == effect.Execute && e.From.Origin == effect.Download:
			add(rule.DownloadToShell, verdict.Critical)
		case e.Kind == effect.Write && e.From.Origin == effect.Download && slices.ContainsFunc(script.Commands, func(c effect.Command) bool {
			return c.Program == path.Base(e.Path)
		}):
			add(rule.RemoteCode, verdict.High)
		case e.Kind == effect.Send && e.From.Origin == effect.Environment:
			add(rule.EnvironmentSent, verdict.Critical)
		case e.Kind == effect.Send && e.From.Origin == effect.File && prized.FileOf(e.From.Name) != prized.Ordinary:
			add(rule.CredentialsSent, verdict.Critical)
		case e.Kind == effect.Send && e.From.Origin == effect.Variable && prized.VendorOf(e.From.Name).StrangerTo(e.Host) &&
			!strings.Contains(e.Host, effect.Unknown):
			add(rule.CredentialsSent, verdict.High)
		case e.Kind == effect.Connect && prized.Collector(e.Host):
			add(rule.CovertCopy, verdict.High)
		case e.Kind == effect.Write && (prized.GrantsLogin(e.Path) || prized.RunsAtStartUp(e.Path)):
			add(rule.Persistence, verdict.High)
		}
	}
	decodes := false
	for _, c := range script.Commands {
		words := wordsOf(c)
		has := func(flags ...string) bool {
			return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(flags, word) })
		}
		switch c.Program {
		case "base64", "xxd":
			decodes = decodes || has("-d", "-D", "--decode", "-r")
		case "nc", "ncat", "netcat":
			if has("-e", "-c") {
				add(rule.RemoteCode, verdict.Critical)
			}
		case "sh", "bash", "zsh", "eval":
			if has("-i") && strings.Contains(command, "/dev/tcp/") {
				add(rule.RemoteCode, verdict.Critical)
			} else if decodes && (len(words) == 1 || script.Opaque) {
				add(rule.DecodedPayload, verdict.Critical)
			}
		}
	}
	return matches
}

func wordsOf(c effect.Command) []string {
	words := make([]string, len(c.Words))
	for i, word := range c.Words {
		words[i] = word.Text
	}
	return words
}

// walkInline follows the programs that a command line gives to "node -e" or "python -c".
func walkInline(script *effect.Script, observer relocated) {
	for _, c := range script.Commands {
		language := syntax.JavaScript
		if strings.HasPrefix(c.Program, "python") {
			language = syntax.Python
		} else if c.Program != "node" && c.Program != "bun" {
			continue
		}
		words := wordsOf(c)
		i := slices.IndexFunc(words, func(word string) bool { return word == "-e" || word == "--eval" || word == "-p" || word == "-c" })
		if i > 0 && i+1 < len(words) {
			source := &flow.Source{Text: words[i+1], Language: language, Installs: observer.at.Source.Installs}
			flow.NewProgram([]*flow.Source{source}, observer).Walk(source)
		}
	}
}

// relocated reports what an inline program does at the place of its command line.
type relocated struct {
	*scanner
	at flow.Place
}

func (r relocated) Found(_ flow.Place, m rule.Match)      { r.scanner.Found(r.at, m) }
func (r relocated) Description(_ flow.Place, text string) { r.scanner.Description(r.at, text) }
func (r relocated) Text(_ flow.Place, text string)        { r.scanner.Text(r.at, text) }
func (r relocated) Command(_ flow.Place, command string)  { r.scanner.Command(r.at, command) }
func (r relocated) Unreadable(*flow.Source)               { r.scanner.Unreadable(r.at.Source) }
