package gate

import (
	"strings"

	installer "github.com/ov-guard/ov/installer/claudecode"
	"github.com/ov-guard/ov/ov/internal/detach"
	"github.com/ov-guard/ov/ov/internal/mcp/store"
	"github.com/ov-guard/ov/ov/internal/mcp/target"
	"github.com/ov-guard/ov/runtime/guard"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// GuardName is the guard of every verdict on a server.
const GuardName = "mcp"

// maxScans is how many scans one hook call starts. The rest wait for the next.
const maxScans = 8

// hook is the gate during one hook call.
type hook struct {
	Gate
	call    *guard.Call
	started int
}

// Guard is the mcp guard, for a call of any phase.
func Guard(c *guard.Call) []verdict.Verdict {
	h := hook{Gate: Gate{Place: target.Place{Home: dirs.Home(c.Home), Dir: c.Dir}}, call: c}
	var verdicts []verdict.Verdict
	switch {
	case c.Phase == event.SessionStart && c.Home != "":
		verdicts = h.sessionStart()
	case c.Phase == event.BeforeTool:
		for _, action := range c.Actions {
			switch {
			case action.Kind == event.CallServer && c.Home != "":
				verdicts = append(verdicts, h.toolCall(action.Server)...)
			case action.Kind == event.Write && holdsServers(action.Path):
				verdicts = append(verdicts, h.edit(action)...)
			case action.Kind == event.Run && (strings.Contains(action.Command, "mcp") || strings.Contains(action.Command, stateFile)):
				verdicts = append(verdicts, h.command(action.Command)...)
			}
		}
	}
	for i := range verdicts {
		verdicts[i].Guard = GuardName
	}
	return verdicts
}

// install answers the adding of servers.
func (h *hook) install(subjects []Subject) []verdict.Verdict {
	var verdicts []verdict.Verdict
	for _, s := range subjects {
		entry, current := h.Cached(s.Target)
		if !current {
			entry = store.Entry{}
		}
		r, _ := h.Assemble(s, entry.Report) // a decision that cannot be read leaves its finding open
		scanning := !current && h.startScan(s.Target)
		switch {
		case len(r.Blocking()) > 0:
			h.note(s)
			verdicts = append(verdicts, flagged(s, r))
		case !current:
			verdicts = append(verdicts, unscanned(s, scanning))
		case len(r.OpenGaps()) > 0:
			verdicts = append(verdicts, incomplete(s, r))
		default:
			verdicts = append(verdicts, passed(s, r))
		}
	}
	return verdicts
}

func (h *hook) mayStore() bool { return !h.call.Rehearsal && h.Home != "" }

// note remembers the definition of a server that the user is being told about.
func (h *hook) note(s Subject) {
	if h.mayStore() {
		_ = h.Remember(s) // the user can still allow the definition itself
	}
}

// startScan reports whether a scan of the target is now under way. Of all the hooks that ask, one starts it.
func (h *hook) startScan(t target.Target) bool {
	if !h.mayStore() || h.started >= maxScans {
		return false
	}
	if name := t.String(); h.Store().Claim(name) {
		if detach.Start("/", "mcp", "scan", "--for-hook", "--", name) != nil {
			h.Store().Release(name)
			return false
		}
		h.started++
	}
	return true
}

// servers lists the configured servers, and gives the place where they start.
func (h *hook) servers() ([]installer.Server, target.Place) {
	client := installer.InHook(h.Home, h.Dir)
	servers, _ := client.Servers() // the client starts nothing from a file that cannot be read
	return servers, target.Place{Home: h.Home, Dir: client.Dir}
}
