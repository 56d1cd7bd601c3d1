// Package vet is the slow half of vetting MCP servers: it fetches and scans them, and records the user's decisions.
package vet

import (
	"context"
	"errors"

	"github.com/ov-guard/ov/ov/internal/mcp/gate"
	"github.com/ov-guard/ov/ov/internal/mcp/report"
)

// Vetter scans servers for one user in one directory.
type Vetter struct {
	gate.Gate
	Settings Settings
}

// Vet returns the report on a subject, from the cache if that has a complete and current one
// and rescan is false. The report holds even with an error, which is about storing it.
func (g Vetter) Vet(ctx context.Context, s gate.Subject, rescan bool) (report.Report, error) {
	entry, current := g.Cached(s.Target)
	var err error
	if rescan || !current || len(entry.Gaps) > 0 || entry.Settings != g.lookUps(s.Target) {
		entry, err = g.scan(ctx, s.Target, entry)
	}
	r, unreadable := g.Assemble(s, entry.Report)
	return r, errors.Join(err, unreadable, g.Remember(s))
}
