package gate

import (
	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/ov/internal/agents"
	"github.com/ov-guard/ov/ov/internal/detach"
	"github.com/ov-guard/ov/ov/internal/mcp/store"
	"github.com/ov-guard/ov/ov/internal/mcp/target"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// GuardName is the guard of every verdict on a server.
const GuardName = "mcp"

// maxScans is how many scans one hook call starts. The rest wait for the next.
const maxScans = 8

// hook is the gate during one hook call.
type hook struct {
	Gate
	call   *facts.Call
	guards hookcmd.Guards
	// tasks are what is to be stored or started beside the verdicts' own, and started counts the scans.
	tasks   []verdict.Verdict
	started int
}

// Check is the mcp guard, for a call of any phase. guards are all that are on.
func Check(c *facts.Call, guards hookcmd.Guards) []verdict.Verdict {
	h := &hook{Gate: Gate{Place: target.Place{Home: c.Home, Dir: c.Dir}}, call: c, guards: guards}
	var verdicts []verdict.Verdict
	switch {
	case c.Phase == event.SessionStart && c.Home != "":
		verdicts = append(verdicts, verdict.Verdict{Rule: verdict.MCPServers, Task: h.sessionStart})
	case c.Phase == event.BeforeTool:
		for _, action := range c.Actions {
			switch {
			case action.Kind == event.CallServer && c.Home != "":
				verdicts = append(verdicts, h.toolCall(action.Server)...)
			case action.Kind == event.Write && h.holdsServers(action.Path):
				verdicts = append(verdicts, h.edit(action)...)
			case action.Kind == event.Run:
				verdicts = append(verdicts, h.command(action.Command)...)
			}
		}
	}
	verdicts = append(verdicts, h.tasks...)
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
		switch {
		case len(r.Blocking()) > 0:
			h.follow(s)
			verdicts = append(verdicts, flagged(s, r))
		case !current:
			v := unscanned(s, false)
			v.Task = func(v *verdict.Verdict) { v.Reason = unscanned(s, h.startScan(s.Target)).Reason }
			verdicts = append(verdicts, v)
		case len(r.OpenGaps()) > 0:
			verdicts = append(verdicts, incomplete(s, r))
		default:
			verdicts = append(verdicts, passed(s, r))
		}
	}
	return verdicts
}

func (h *hook) later(work func()) {
	if h.Home != "" {
		h.tasks = append(h.tasks, verdict.Later(work))
	}
}

// follow remembers the definition of a server that the user is being told about, and renews its scan if that is old.
func (h *hook) follow(s Subject) {
	h.later(func() {
		_ = h.Remember(s) // the user can still allow the definition itself
		if _, current := h.Cached(s.Target); !current {
			h.startScan(s.Target)
		}
	})
}

// startScan reports whether a scan of the target is now under way. Of all the hooks that ask, one starts it.
func (h *hook) startScan(t target.Target) bool {
	if h.Home == "" || h.started >= maxScans {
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
	servers, _ := agents.Servers(h.call.Agent, h.call.Place) // the client starts nothing from a broken file
	return servers, target.Place{Home: h.Home, Dir: h.call.Launch}
}
