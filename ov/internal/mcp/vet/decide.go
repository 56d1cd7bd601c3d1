package vet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/ov-guard/ov/ov/internal/mcp/gate"
	"github.com/ov-guard/ov/ov/internal/mcp/report"
	"github.com/ov-guard/ov/ov/internal/mcp/store"
	"github.com/ov-guard/ov/runtime/audit"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// Allow accepts all that stands in a subject's way now, and returns a report of just that.
// A later finding, or the same one in other code, is not covered.
func (g Vetter) Allow(ctx context.Context, s gate.Subject) (report.Report, error) {
	// The user allows what they were shown, so a current result is not scanned again.
	entry, current := g.Cached(s.Target)
	if !current {
		var err error
		if entry, err = g.scan(ctx, s.Target, entry); err != nil {
			return report.Report{}, err
		}
	}
	if refused, ok := g.Store().Get(store.Definitions, s.Target.String()); ok && s.Definition.Digest == "" {
		entry.Findings = append(entry.Findings, refused.Findings...)
		s.Definition.Digest = refused.Digest
	}
	r, err := g.Assemble(s, entry.Report)
	if err != nil {
		return r, err
	}
	r.Findings, r.Gaps = r.Blocking(), r.OpenGaps()
	var ids []string
	for _, f := range r.Findings {
		ids = append(ids, f.ID)
	}
	for _, gap := range r.Gaps {
		ids = append(ids, gap.ID)
	}
	if ids == nil {
		return r, nil
	}
	return r, g.decide("allow", r, store.Ruling{Decision: report.Allowed}, ids...)
}

// ErrNoFinding reports an id that is in no cached result.
var ErrNoFinding = errors.New("no scan has a finding with that id")

// Triage records the user's view of one finding. With no decision it opens the finding again.
func (g Vetter) Triage(id string, decision report.Decision, reason string) (report.Report, report.Finding, error) {
	r, finding, ok := g.Store().Find(id)
	if !ok {
		return r, finding, ErrNoFinding
	}
	return r, finding, g.decide("triage", r, store.Ruling{Decision: decision, Reason: reason}, finding.ID)
}

// decide logs a decision and then stores it, so that none takes effect unlogged.
func (g Vetter) decide(verb string, r report.Report, ruling store.Ruling, ids ...string) error {
	at := event.Place{Project: g.Home.ProjectRoot(g.Dir)}
	record, _ := audit.NewRecord(&event.Event{Tool: "ov mcp " + verb, CallID: ids[0], Place: at},
		[]verdict.Verdict{{Decision: verdict.Log, Guard: gate.GuardName, Rule: "mcp-" + verb}})
	record.Summary = fmt.Sprintf("%s: %s %s", r.Target, cmp.Or(ruling.Decision, "open"), strings.Join(ids, " "))
	if err := audit.Of(g.Home).Append(record); err != nil {
		return err
	}
	ruling.Target, ruling.Digest, ruling.Time = r.Target, r.Digest, time.Now().UTC().Truncate(time.Second)
	for _, id := range ids {
		if err := g.Store().Decide(id, ruling); err != nil {
			return err
		}
	}
	return g.Store().VoidClearances() // a finding may be open again
}
