package store

import (
	"maps"
	"path/filepath"

	"github.com/ov-guard/ov/ov/internal/mcp/target"
	"github.com/ov-guard/ov/ov/internal/statefile"
)

// Sighting is how a configured server looked when a session last started: the digests of its definition and its code.
type Sighting struct {
	Definition string `json:"definition"`
	Code       string `json:"code,omitempty"`
}

type roster struct {
	statefile.Format
	Servers map[string]Sighting `json:"servers"`
}

func (s Store) rosterPath(group string) string {
	return filepath.Join(s.Home.State(), "mcp-servers", target.Hash(group)[:32]+".json")
}

// Seen returns the sightings of one group of servers, by name. If they cannot be read, every server is new.
func (s Store) Seen(group string) map[string]Sighting {
	var r roster
	if statefile.Load(s.rosterPath(group), format, &r) != nil {
		return nil
	}
	return r.Servers
}

// See replaces the sightings of a group, if they differ from those seen before.
func (s Store) See(group string, before, now map[string]Sighting) error {
	if maps.Equal(before, now) {
		return nil
	}
	return statefile.Save(s.rosterPath(group), format, &roster{Servers: now})
}
