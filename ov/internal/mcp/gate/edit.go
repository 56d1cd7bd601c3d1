package gate

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/ov-guard/ov/ov/internal/mcp/target"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

func (h *hook) holdsServers(path string) bool {
	return agent.ReaderOfServers(path, h.call.Place) != nil
}

// edit composes the file that a write would leave, and vets the servers that it adds or changes.
func (h *hook) edit(action event.Action) []verdict.Verdict {
	old, err := statefile.Read(action.Path, maxSettings)
	content := string(old)
	for _, change := range action.Changes {
		if change.Whole || change.Old == "" && content == "" {
			content = change.New
			continue
		}
		// The client matches an edit whatever the file's line endings.
		content = strings.ReplaceAll(content, "\r\n", "\n")
		from, count := strings.ReplaceAll(change.Old, "\r\n", "\n"), 1
		if change.All {
			count = strings.Count(content, from)
		}
		if err != nil || !strings.Contains(content, from) || count*len(change.New) > maxSettings {
			return []verdict.Verdict{unseen()}
		}
		content = strings.Replace(content, from, change.New, count)
	}
	// The client starts nothing from a broken file, and the edit that mends it is vetted.
	document, _ := decode([]byte(content))
	return h.install(h.added(action.Path, old, document))
}

// added returns the subjects of the servers in a document that the file did not define in just that way before.
func (h *hook) added(path string, old []byte, document object) []Subject {
	previous, _ := decode(old)
	before := entriesIn(previous)
	place := h.Place
	// The servers of a project's file start in that project.
	if strings.EqualFold(filepath.Base(path), ".mcp.json") {
		place = target.Place{Home: h.Home, Dir: filepath.Dir(path)}
	}
	var subjects []Subject
	for _, e := range entriesIn(document) {
		i, found := slices.BinarySearchFunc(before, e, func(a, b entry) int {
			return strings.Compare(a.project+"\x00"+a.name, b.project+"\x00"+b.name)
		})
		if !found || !reflect.DeepEqual(before[i], e) {
			subjects = append(subjects, e.subjects(place)...)
		}
	}
	return subjects
}
