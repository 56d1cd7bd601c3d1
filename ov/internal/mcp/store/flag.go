package store

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"github.com/ov-guard/ov/ov/internal/statefile"
)

// The flag file exists once any entry has had a critical or high finding. It gets new
// content whenever a server may have become flagged, which voids every clearance.
func (s Store) flagPath() string { return filepath.Join(s.Home.Cache(), "mcp", "flagged") }

func (s Store) flag() error { return statefile.Write(s.flagPath(), []byte(rand.Text())) }

// Flags returns the flag file's content. For most users there is none, and no server can be flagged.
func (s Store) Flags() (state string, exists bool) {
	content, err := os.ReadFile(s.flagPath())
	return string(content), !statefile.Absent(err)
}

// VoidClearances has every server looked at afresh before its next tool call.
func (s Store) VoidClearances() error {
	if _, exists := s.Flags(); !exists {
		return nil
	}
	return s.flag()
}

const clearances Kind = "clearances"

// Clear notes that a server is not flagged, for as long as the flags and the client's settings are in this state.
// The note needs no care: one that is torn or missing matches no state.
func (s Store) Clear(server, state string) {
	if path := s.path(clearances, server, ""); os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = os.WriteFile(path, []byte(state), 0o600)
	}
}

// Cleared reports whether Clear was last called with this state.
func (s Store) Cleared(server, state string) bool {
	noted, _ := os.ReadFile(s.path(clearances, server, ""))
	return string(noted) == state
}
