package gate

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ov-guard/ov/detectors/mcpsource"
	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/ov/internal/agents"
	"github.com/ov-guard/ov/ov/internal/mcp/target"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/wildcard"
)

// maxSettings is the largest settings file that is read. Claude Code's own grows to several megabytes.
const maxSettings = 64 << 20

// Configured lists the servers that any agent would start here. The error names the files that could not be read.
func (g Gate) Configured() ([]Subject, error) {
	servers, err := agents.Servers("", event.Place{Home: g.Home, Environ: os.Environ()}.In(g.Dir))
	var subjects []Subject
	for _, server := range servers {
		subjects = append(subjects, configuredSubjects(server, g.Place)...)
	}
	return subjects, err
}

// Resolve works out what a user means by a target. A bare word is a path if that
// exists, else a configured server's name, else an npm package. No error repeats the text.
func (g Gate) Resolve(text string) ([]Subject, error) {
	if t, ok := target.Parse(text, g.Place); ok {
		return []Subject{{Target: t}}, nil
	}
	if strings.HasPrefix(strings.TrimLeft(text, "\ufeff \t\r\n"), "{") {
		return definedIn("", []byte(text), g.Place)
	}
	if wildcard.MatchAny([]string{"http*://*", "ws*://*"}, strings.ToLower(text)) {
		return subjectsOf("", installer.Definition{URL: text}, g.Place, ""), nil
	}
	path := g.Place.Resolve(text)
	if info, err := os.Stat(path); err == nil && text != "" {
		if info.IsDir() || !wildcard.MatchAny([]string{"*.json", "*.jsonc", "*.toml"}, strings.ToLower(path)) {
			return []Subject{{Target: target.Target{Kind: target.Local, Name: g.Root(path)}}}, nil
		}
		content, err := statefile.Read(path, maxSettings)
		if err != nil {
			return nil, err
		}
		return definedIn(path, content, g.placeOf(path, event.Place{Home: g.Home, Environ: os.Environ()}))
	}
	var named []Subject
	configured, _ := g.Configured() // audit reports unreadable settings
	for _, s := range configured {
		if s.Server == text {
			named = append(named, s)
		}
	}
	origin := mcpsource.NPMOrigin(text)
	switch {
	case named != nil:
		return named, nil
	case origin.Kind == mcpsource.NPM && filepath.Ext(text) != ".json":
		return []Subject{{Target: target.Of(origin, g.Place)}}, nil
	case strings.Contains(text, " ") && origin.Kind != mcpsource.Path && !strings.Contains(text, "\n"):
		return subjectsOf("", installer.Definition{Command: text}, g.Place, ""), nil
	case origin.Kind == mcpsource.Path && g.scanned(path):
		return []Subject{{Target: target.Target{Kind: target.Local, Name: path}}}, nil
	}
	return nil, errors.New("the target is no existing path, configured server, package, URL, command or definition")
}

func definedIn(path string, content []byte, place target.Place) ([]Subject, error) {
	servers, err := installer.ServersIn(path, content, true)
	if err != nil {
		return nil, fmt.Errorf("the definition cannot be read: %w", err)
	}
	if len(servers) == 0 {
		return nil, errors.New(`it defines no server: it needs "command", "url" or "mcpServers"`)
	}
	return pendingSubjects(servers, place), nil
}
