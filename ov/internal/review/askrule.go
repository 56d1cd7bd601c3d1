package review

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/ov/internal/policy/match"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/wildcard"
)

// isCaughtBy reports whether one of the user's permissions.ask rules may be why
// the client prompts. It reads each rule more widely than the client does: a
// wrong yes costs a prompt, and a wrong no overrides the user.
func (p pending) isCaughtBy(rule installer.Rule) bool {
	tool, specifier, _ := strings.Cut(strings.TrimSpace(rule.Text), "(")
	tool, specifier = strings.TrimSpace(tool), strings.TrimSpace(strings.TrimSuffix(specifier, ")"))
	named := match.Name(tool).Match(p.Tool)
	whole := specifier == "" || specifier == "*"
	if named && (whole || p.hasArgument(specifier)) {
		return true
	}

	// A rule for one tool also governs the others that do the same thing.
	switch strings.ToLower(tool) {
	case "bash", "monitor":
		return p.Does(event.Run) && (whole || p.runsCommand(specifier))
	case "read", "grep", "glob":
		return whole && p.Does(event.Read, event.Search) || !whole && p.touches(specifier, effect.Read)
	case "edit", "write", "multiedit", "notebookedit":
		return whole && p.Does(event.Write) || !whole && p.touches(specifier, effect.Write, effect.Delete, effect.Chmod)
	case "webfetch":
		if domain, ok := strings.CutPrefix(specifier, "domain:"); ok {
			return p.fetches(strings.ToLower(strings.TrimSpace(domain)))
		}
	}
	return named
}

// hasArgument reads a specifier of the form "name:value".
func (p pending) hasArgument(specifier string) bool {
	name, pattern, _ := strings.Cut(specifier, ":")
	value, ok := p.arguments[strings.TrimSpace(name)]
	return ok && standsIn(strings.TrimSpace(pattern), fmt.Sprint(value))
}

func (p pending) runsCommand(specifier string) bool {
	specifier = strings.NewReplacer(`\(`, "(", `\)`, ")", `\\`, `\`).Replace(specifier)
	if prefix, ok := strings.CutSuffix(specifier, ":*"); ok {
		specifier = prefix + "*"
	}
	if slices.ContainsFunc(p.Actions, func(a event.Action) bool { return standsIn(specifier, a.Command) }) {
		return true
	}
	pattern, err := match.ParseCommand(specifier)
	return err == nil && p.runs(func(c effect.Command) bool {
		return len(c.Words) > 0 && pattern.MatchForDeny(match.NewArgv(c.Texts()))
	})
}

// standsIn reports whether a pattern, in which * is any text, fits any run of whole words in text.
func standsIn(pattern, text string) bool {
	words := func(text string) string {
		separates := func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("*_-", r)
		}
		return " " + strings.Join(strings.FieldsFunc(text, separates), " ") + " "
	}
	return wildcard.MatchWords("*"+words(pattern)+"*", words(text))
}

// touches reads a path rule, in which "//" is the root and "~/" the home directory.
// The client starts any other at some folder; here it may start at every folder.
func (p pending) touches(specifier string, kinds ...effect.Kind) bool {
	var pattern string
	switch {
	case specifier[0] == '!':
		return false // An exception only narrows other rules.
	case strings.HasPrefix(specifier, "//"):
		pattern = specifier[1:]
	case specifier[0] == '~', strings.HasPrefix(specifier, "../"):
		pattern = specifier
	default:
		pattern = path.Join("**", specifier)
	}
	glob, err := match.ParsePath(strings.ToLower(pattern))
	roots := match.Roots{Home: strings.ToLower(string(p.Home)), Project: strings.ToLower(p.Launch)}
	return slices.ContainsFunc(p.paths(kinds...), func(file string) bool {
		return err != nil || glob.MatchForDeny(strings.ToLower(file), roots)
	})
}

func (p pending) fetches(domain string) bool {
	return slices.ContainsFunc(p.Actions, func(a event.Action) bool {
		host := location.Host(a.URL)
		return a.Kind == event.Fetch && (match.Host(domain).Match(host) || match.Host("*."+domain).Match(host))
	})
}
