package gate

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/ov/internal/mcp/source"
	"github.com/ov-guard/ov/ov/internal/mcp/store"
	"github.com/ov-guard/ov/ov/internal/mcp/target"
	"github.com/ov-guard/ov/shared/verdict"
)

type sightings = map[string]store.Sighting

// sessionStart is a task. It tells the user of the servers that are new, changed or flagged.
func (h *hook) sessionStart(v *verdict.Verdict) {
	servers, place := h.servers()
	_ = h.Store().VoidClearances() // a plugin may have changed; where this fails, none was stored
	var news []string
	before, now := map[string]sightings{}, map[string]sightings{}
	for _, server := range servers {
		// Servers are remembered by where they are defined, so the user's own are new once and not in each project.
		group := server.Path
		if server.Scope == installer.Local {
			group = h.Home.ProjectRoot(place.Dir)
		} else if server.Plugin != "" {
			group = "plugin " + server.Plugin
		}
		for i, s := range configuredSubjects(server, place) {
			if now[group] == nil {
				before[group], now[group] = h.Store().Seen(group), sightings{}
			}
			key := server.Name + strings.Repeat("+", i)
			seen, line := h.sight(s, before[group][key])
			now[group][key] = seen
			if line != "" {
				news = append(news, line)
			}
		}
	}
	for group := range now {
		_ = h.Store().See(group, before[group], now[group]) // at worst the user is told again
	}
	if news != nil {
		v.Notice = "ov: MCP servers to know about (`ov mcp audit` has the details):\n" + strings.Join(news, "\n")
	}
}

// sight compares a server with how it last looked, has it scanned if need be,
// and returns what to say of it, if anything.
func (h *hook) sight(s Subject, last store.Sighting) (store.Sighting, string) {
	entry, current := h.Cached(s.Target)
	scanning := !current && s.Target.Kind != target.Opaque && h.startScan(s.Target)
	r, _ := h.Assemble(s, entry.Report) // a decision that cannot be read leaves its finding open
	seen := store.Sighting{Definition: s.Definition.Digest, Code: entry.Digest}
	if s.Target.Kind == target.Local && !current {
		seen.Code = source.QuickDigest(s.Target.Name)
	}

	var states []string
	switch {
	case last.Definition == "":
		states = append(states, "new")
	case seen.Definition != last.Definition, seen.Code != last.Code && seen.Code != "" && last.Code != "":
		states = append(states, "changed")
	default:
		seen.Code = cmp.Or(seen.Code, last.Code)
	}
	flags := dangers(r)
	if len(flags) > 0 {
		_ = h.Remember(s) // the user can still allow the definition itself
		states = append(states, "flagged")
	}
	detail := summary(r)
	switch {
	case states == nil:
		return seen, ""
	case len(flags) > 0:
		detail = fmt.Sprintf("score %d/100: %s. ov asks before its tools are called.", r.Score(), flags[0].Title)
	case !s.Target.HasSource(): // its definition is all there is, and has just been checked
	case scanning:
		detail = "not yet scanned; a scan has started."
	case s.Target.Kind == target.Opaque:
		detail = "ov cannot read its source."
	case !current:
		detail = "not yet scanned."
	}
	return seen, fmt.Sprintf("  %s is %s: %s", s.title(), strings.Join(states, " and "), detail)
}
