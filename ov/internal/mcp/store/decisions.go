package store

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/ov-guard/ov/ov/internal/mcp/report"
	"github.com/ov-guard/ov/ov/internal/statefile"
)

// Ruling is one decision of the user's, on a finding or a gap.
type Ruling struct {
	statefile.Format
	Decision report.Decision `json:"decision"`
	Target   string          `json:"target"`
	Digest   string          `json:"digest,omitempty"`
	Reason   string          `json:"reason,omitempty"`
	Time     time.Time       `json:"time"`
}

// Each ruling is a file named for its id, so that writers need no lock and a hook reads only those it needs.
func (s Store) rulingPath(id string) string {
	return filepath.Join(s.Home.Data(), "mcp-decisions", filepath.Base(id)+".json")
}

// Decide stores a ruling on the finding or gap with that id. One with no Decision opens it again.
func (s Store) Decide(id string, ruling Ruling) error {
	return statefile.Save(s.rulingPath(id), format, &ruling)
}

// Apply fills in a report's decisions. What cannot be read stays open, and the error says why.
func (s Store) Apply(r *report.Report) (err error) {
	decision := func(id string) report.Decision {
		var ruling Ruling
		failure := statefile.Load(s.rulingPath(id), format, &ruling)
		if failure == nil {
			return ruling.Decision
		} else if !statefile.Absent(failure) {
			err = fmt.Errorf("a decision cannot be read: %w", failure)
		}
		return ""
	}
	for i, f := range r.Findings {
		r.Findings[i].Decision = decision(f.ID)
	}
	for i, g := range r.Gaps {
		r.Gaps[i].Decision = decision(g.ID)
	}
	return err
}
