// Package gate answers a hook about MCP servers from what package vet has stored. It never waits on a scan.
package gate

import (
	"slices"
	"time"

	"github.com/ov-guard/ov/detectors/mcpsource"
	"github.com/ov-guard/ov/ov/internal/mcp/report"
	"github.com/ov-guard/ov/ov/internal/mcp/source"
	"github.com/ov-guard/ov/ov/internal/mcp/store"
	"github.com/ov-guard/ov/ov/internal/mcp/target"
)

// Gate is what is known of servers, for one user in one directory.
type Gate struct {
	target.Place
}

// Store returns the user's scans and decisions.
func (g Gate) Store() store.Store { return store.Store{Home: g.Home} }

// Cached returns the last scan of a target, and whether it still speaks for it.
func (g Gate) Cached(t target.Target) (entry store.Entry, current bool) {
	entry, found := g.Store().Get(store.Scans, t.String())
	fresh := found && entry.Rules == mcpsource.Revision && time.Now().Before(entry.Expires)
	return entry, fresh && (t.Kind != target.Local || unchanged(t.Name, entry))
}

// unchanged reads a local target's files only if their stamp has moved, as it does after a touch or a checkout.
func unchanged(root string, entry store.Entry) bool {
	return entry.Stamp == source.Stamp(root) || len(entry.Gaps) == 0 && entry.Digest == source.QuickDigest(root)
}

func (g Gate) scanned(name string) bool {
	_, found := g.Store().Get(store.Scans, name)
	return found
}

// Assemble joins the scan of a subject's code, if any, with its definition's findings and the user's decisions.
func (g Gate) Assemble(s Subject, code report.Report) (report.Report, error) {
	r := code
	r.Target = s.Target.String()
	// The copies are never nil, so that JSON shows empty lists.
	r.Findings = append(append([]report.Finding{}, code.Findings...), s.definitionReport().Findings...)
	r.Gaps, r.Notes = append([]report.Gap{}, code.Gaps...), append([]string{}, code.Notes...)
	if !s.Target.HasSource() {
		r.Digest, r.Notes = s.Definition.Digest, append(r.Notes, "Only the definition was checked.")
	}
	if s.Target.Kind == target.Remote {
		r.Abilities = &mcpsource.Abilities{Hosts: []string{s.Target.Name}}
	}
	r.Sort()
	err := g.Store().Apply(&r)
	return r, err
}

func (s Subject) definitionReport() report.Report {
	r := report.Report{Target: s.Target.String(), Digest: s.Definition.Digest}
	for _, f := range s.Definition.Findings {
		f.File = "definition:" + f.File
		r.Add(r.Digest, f)
	}
	return r
}

// Remember keeps a definition's findings, so that allow and triage can name them though the definition was never saved.
func (g Gate) Remember(s Subject) error {
	if s.Definition.Digest == "" {
		return nil
	}
	r := s.definitionReport()
	if old, _ := g.Store().Get(store.Definitions, r.Target); slices.Equal(old.Findings, r.Findings) {
		return nil
	}
	return g.Store().Put(store.Definitions, store.Entry{Report: r})
}
