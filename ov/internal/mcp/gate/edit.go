package gate

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/ov/internal/mcp/target"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

func (h *hook) holdsServers(path string) bool {
	return agent.ReaderOfServers(path, h.call.Place) != nil
}

func serversIn(path string, content []byte) ([]installer.Server, error) {
	onlyServers := strings.HasSuffix(strings.ToLower(path), "mcp.json")
	return installer.ServersIn(path, content, onlyServers)
}

// edit vets the servers that a file tool adds or changes.
func (h *hook) edit(action event.Action) []verdict.Verdict {
	before, _ := statefile.Read(action.Base(), maxSettings) // a change to what cannot be read does not apply
	after, ok := action.Apply(string(before))
	// The client starts nothing from a broken file, and the edit that mends it is vetted.
	servers, err := serversIn(action.Path, []byte(after))
	if !ok || installer.TooDeep(err) {
		return []verdict.Verdict{unseen()}
	}
	return h.install(h.added(action.Path, servers))
}

// shellWrite answers a command that writes a settings file.
// The content is known if it is copied or stands in the command.
func (h *hook) shellWrite(write effect.Effect, script *effect.Script) []verdict.Verdict {
	var sources []string
	switch {
	case write.From.Origin == effect.File && onlyCopies(script):
		content, _ := statefile.Read(write.From.Name, maxSettings) // what cannot be read is unseen
		sources = []string{string(content)}
	case write.From.Origin != effect.File && write.From.Origin != effect.Download:
		sources = literalOutputs(script)
	}
	var before []byte
	if write.How == effect.Append {
		before, _ = statefile.Read(write.Path, maxSettings) // there may be no file yet
	}
	var documents [][]installer.Server
	for _, content := range sources {
		if servers, err := serversIn(write.Path, slices.Concat(before, []byte(content))); err == nil {
			documents = append(documents, servers)
		}
	}
	if len(documents) != 1 || write.How != effect.Replace && write.How != effect.Append {
		return []verdict.Verdict{unseen()}
	}
	// Text with no server in it may have been meant for another file.
	if len(documents[0]) == 0 && !onlyPrints(script) && !onlyCopies(script) {
		return []verdict.Verdict{unseen()}
	}
	return h.install(h.added(write.Path, documents[0]))
}

func onlyCopies(script *effect.Script) bool { return runsOnly(script, "cp", "mv", "cd", "mkdir") }

func onlyPrints(script *effect.Script) bool {
	return runsOnly(script, "cat", "tee", "echo", "printf", "cd", "mkdir")
}

func runsOnly(script *effect.Script, programs ...string) bool {
	isOther := func(c effect.Command) bool { return !slices.Contains(programs, c.Program) }
	return !slices.ContainsFunc(script.Commands, isOther)
}

// literalOutputs returns the texts that a command line spells out: for echo or printf, or as here-documents.
func literalOutputs(script *effect.Script) []string {
	texts := slices.Clone(script.HereDocuments)
	for _, c := range script.Commands {
		if (c.Program == "echo" || c.Program == "printf") && len(c.Words) > 1 {
			last := c.Words[len(c.Words)-1].Text
			if c.Program == "printf" || c.Words[1].Text == "-e" {
				last = strings.ReplaceAll(last, `\n`, "\n")
			}
			texts = append(texts, last)
		}
	}
	for i, text := range texts {
		texts[i] = strings.ReplaceAll(text, effect.Unknown, unknownValue)
	}
	return texts
}

// added returns the subjects of those servers that the file does not yet define in just that way.
func (h *hook) added(path string, servers []installer.Server) []Subject {
	content, _ := statefile.Read(path, maxSettings) // with no old file, or a broken one, every server is new
	previous, _ := serversIn(path, content)
	before := map[[2]string]installer.Definition{}
	for _, s := range previous {
		before[[2]string{s.Project, s.Name}] = s.Definition
	}
	servers = slices.DeleteFunc(servers, func(s installer.Server) bool {
		return reflect.DeepEqual(before[[2]string{s.Project, s.Name}], s.Definition)
	})
	return pendingSubjects(servers, h.placeOf(path, h.call.Place))
}

// placeOf returns where a file's servers start: in the project that it belongs to, or here if it is the user's own.
func (g Gate) placeOf(file string, at event.Place) target.Place {
	dir := filepath.Dir(file)
	reader := agent.ReaderOfServers(file, at)
	switch {
	case reader == nil:
	case dir == reader.Folder(at), dir == string(g.Home):
		return g.Place
	case strings.HasPrefix(filepath.Base(dir), ".") && !strings.HasPrefix(filepath.Base(file), "."):
		dir = filepath.Dir(dir)
	}
	return target.Place{Home: g.Home, Dir: dir}
}
