package agent

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/wildcard"
)

// Folder returns the folder of the user's settings for an agent that is started at a place.
func (p *Profile) Folder(at event.Place) string {
	if moved := p.movedFolder(at); moved != "" {
		return moved
	}
	return filepath.Join(string(at.Home), p.UserFolder)
}

func (p *Profile) movedFolder(at event.Place) string {
	value := at.Getenv(p.FolderVariable)
	if value == "" || p.FolderVariable == "" {
		return ""
	}
	return filepath.Join(at.Home.Absolute(at.Launch, value), p.FolderInVariable)
}

// usualName spells a path as the profile's patterns do: in lower case, and as if the user's folder had not been moved.
// folded is the path in lower case.
func (p *Profile) usualName(path, folded string, at event.Place) string {
	if moved := p.movedFolder(at); moved != "" && strings.HasPrefix(path+"/", moved+"/") {
		return strings.ToLower("/" + p.UserFolder + path[len(moved):])
	}
	return folded
}

// HoldsHooks reports whether a change to a file could remove ov from any agent.
func HoldsHooks(file string, at event.Place) bool {
	folded := strings.ToLower(file)
	return first(func(p *Profile) bool { return wildcard.MatchAny(p.HookFiles, p.usualName(file, folded, at)) }) != nil
}

// IsHookFolder reports whether a directory is one of an agent's own, with such files below it.
func IsHookFolder(dir string, at event.Place) bool {
	return first(func(p *Profile) bool {
		dir := p.usualName(dir, strings.ToLower(dir), at)
		isOnTheWay := func(pattern string) bool { return leadsTo(pattern, dir) }
		return p.namedIn(dir) && slices.ContainsFunc(p.HookFiles, isOnTheWay)
	}) != nil
}

// leadsTo reports whether dir is one of the folders that a pattern names on the way to its files.
func leadsTo(pattern, dir string) bool {
	for end := len(pattern) - 1; end > 0; end-- {
		isNamed := pattern[end] == '/' && end > 1 && !strings.HasSuffix(pattern[:end], "/*")
		if isNamed && wildcard.Match(pattern[:end], dir) {
			return true
		}
	}
	return false
}

// ReaderOfServers returns the first agent that reads MCP servers from a file, or nil.
func ReaderOfServers(file string, at event.Place) *Profile {
	folded := strings.ToLower(file)
	return first(func(p *Profile) bool { return wildcard.MatchAny(p.ServerFiles, p.usualName(file, folded, at)) })
}

// IsLogin reports whether a path in lower case is a file in which an agent keeps its credentials.
func IsLogin(file string) bool {
	return first(func(p *Profile) bool { return wildcard.MatchAny(p.Logins, file) }) != nil
}

// NamesSettings reports whether a path or a command line names any agent's settings.
func NamesSettings(text string, at event.Place) bool {
	// Claude Code keeps whole checkouts there.
	folded := strings.ReplaceAll(strings.ToLower(text), ".claude/worktrees/", "")
	return first(func(p *Profile) bool {
		moved := p.movedFolder(at)
		return p.namedIn(folded) || moved != "" && strings.Contains(text, moved)
	}) != nil
}

func (p *Profile) namedIn(text string) bool {
	return slices.ContainsFunc(p.Settings, func(name string) bool { return HasName(text, name) })
}

// HasName reports whether the name of a file or a program stands in text, and is not just part of a longer one.
func HasName(text, name string) bool {
	inName := func(at int) bool {
		if at < 0 || at == len(text) {
			return false
		}
		c := text[at]
		isLetter := 'a' <= c|0x20 && c|0x20 <= 'z'
		return isLetter || strings.IndexByte("0123456789._-", c) >= 0
	}
	for at := 0; ; at++ {
		found := strings.Index(text[at:], name)
		if found < 0 {
			return false
		}
		at += found
		if !inName(at-1) && !inName(at+len(name)) {
			return true
		}
	}
}
