package review

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/location"

	installer "github.com/ov-guard/ov/installer/claudecode"
	"github.com/ov-guard/ov/ov/internal/policy/match"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
)

// askRules lists the user's permissions.ask rules. It also looks in the default
// folder, which a project's settings could hide by setting CLAUDE_CONFIG_DIR for
// hooks, and in the main checkout, whose local settings a linked worktree shares.
func (p pending) askRules() ([]installer.Rule, error) {
	rules, err := p.place.AskRules()
	other := p.place
	other.ConfigDir, other.Dir = "", dirs.ProjectKey(p.Project)
	if err != nil || other == p.place {
		return rules, err
	}
	more, err := other.AskRules()
	return append(rules, more...), err
}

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
		return p.does(event.Run) && (whole || p.runsCommand(specifier))
	case "read", "grep", "glob":
		return whole && p.does(event.Read, event.Search) || !whole && p.touches(specifier, effect.Read)
	case "edit", "write", "multiedit", "notebookedit":
		return whole && p.does(event.Write) || !whole && p.touches(specifier, effect.Write, effect.Delete, effect.Chmod)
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
		return len(c.Words) > 0 && pattern.MatchForDeny(match.NewArgv(texts(c.Words)))
	})
}

// standsIn reports whether a pattern, in which * is any text, fits any run of whole words in text.
func standsIn(pattern, text string) bool {
	pieces := strings.Split(strings.Join(strings.Fields(strings.TrimSuffix(pattern, " *")), " "), "*")
	for i := range pieces {
		pieces[i] = regexp.QuoteMeta(pieces[i])
	}
	fits, err := regexp.MatchString(`(^|[^\w-])`+strings.Join(pieces, ".*")+`($|[^\w-])`, strings.Join(strings.Fields(text), " "))
	return fits || err != nil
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
	roots := match.Roots{Home: strings.ToLower(p.Home), Project: strings.ToLower(p.place.Dir)}
	return slices.ContainsFunc(p.paths(kinds...), func(file string) bool { return err != nil || glob.MatchForDeny(strings.ToLower(file), roots) })
}

func (p pending) fetches(domain string) bool {
	return slices.ContainsFunc(p.Actions, func(a event.Action) bool {
		host := location.Host(a.URL)
		return a.Kind == event.Fetch && (match.Host(domain).Match(host) || match.Host("*."+domain).Match(host))
	})
}
