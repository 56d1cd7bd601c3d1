package judge

import (
	"path/filepath"
	"time"

	"github.com/ov-guard/ov/ov/internal/detach"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/ov/internal/policy/membership"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

const (
	// syncInterval keeps a session that runs for days up to date, and mendInterval
	// retries for one that is failing closed.
	syncInterval = time.Hour
	mendInterval = time.Minute
	// ExportWindow is how long one background export answers for what is logged.
	ExportWindow = 30 * time.Second
)

// upkeep is all that a hook does beside judging: it records, warns, and starts the background work.
func upkeep(call adapter.Call, rules policy.Rules, sofar []verdict.Verdict) []verdict.Verdict {
	e := call.Event()
	verdicts := rules.Notes(e, sofar)
	if client, ok := call.(adapter.Upkeeper); ok {
		verdicts = append(verdicts, client.Upkeep(sofar)...)
	}
	if e.Phase == event.SessionStart {
		verdicts = append(verdicts, introduceVault(e.Place)...)
	}
	if rules.Team != nil {
		verdicts = append(verdicts, verdict.Later(func() { startSync(e, rules.Team) }))
	}
	if len(rules.Exports()) > 0 {
		verdicts = append(verdicts, verdict.Later(func() { startExport(e.Home) }))
	}
	return verdicts
}

// startSync ignores a failure to start, as startExport does: the next call tries again, and no verdict depends on it.
func startSync(e *event.Event, team *membership.Team) {
	interval := syncInterval
	if e.Phase == event.SessionStart {
		interval = 0
	} else if team.Fault != nil {
		interval = mendInterval
	}
	if membership.SyncDue(e.Home, interval) {
		_ = detach.Start("/", "policy", "sync", "--background")
	}
}

func startExport(home dirs.Home) {
	if statefile.Due(filepath.Join(home.State(), "export.stamp"), ExportWindow) {
		_ = detach.Start("/", "log", "export", "--background")
	}
}
