package hookcmd

import (
	"errors"
	"slices"
	"strings"
)

// Guards is a set of built-in guards.
type Guards uint8

// The guards, and the set of them all.
const (
	Secrets Guards = 1 << iota
	Files
	Commands
	Fetch
	Redact
	MCP
	// Undo takes snapshots.
	Undo

	AllGuards = Secrets | Files | Commands | Fetch | Redact | MCP | Undo
)

var guardNames = [...]string{"secrets", "files", "commands", "fetch", "redact", "mcp", "undo"}

// Has reports whether any of the given guards is in the set.
func (g Guards) Has(guards Guards) bool { return g&guards != 0 }

// String lists the guards as --guards takes them.
func (g Guards) String() string {
	var names []string
	for i, name := range guardNames {
		if g.Has(1 << i) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ",")
}

// ParseGuards reads a comma-separated list. The error does not repeat the input.
func ParseGuards(list string) (Guards, error) {
	var guards Guards
	for name := range strings.SplitSeq(list, ",") {
		i := slices.Index(guardNames[:], strings.TrimSpace(name))
		if i < 0 {
			return 0, errors.New("list one or more of " + AllGuards.String())
		}
		guards |= 1 << i
	}
	return guards, nil
}
