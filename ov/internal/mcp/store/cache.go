// Package store keeps what the gate remembers: scans and definitions' findings, which
// can be made again, and the user's decisions, which cannot. It holds no credential.
package store

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/ov-guard/ov/ov/internal/mcp/report"
	"github.com/ov-guard/ov/ov/internal/mcp/target"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/shared/dirs"
)

// format is the version of every file here.
const format = 1

// Store is one user's files.
type Store struct{ Home dirs.Home }

// Kind is one sort of cached report.
type Kind string

// The kinds.
const (
	// Scans holds reports on code.
	Scans Kind = "scans"
	// Definitions holds the findings of a target's last refused definition, for allow and triage to name.
	Definitions Kind = "definitions"
)

// Entry is a cached report.
type Entry struct {
	statefile.Format
	report.Report
	Expires time.Time `json:"expires"`
	// Rules is the mcpsource.Revision that made a scan.
	Rules int `json:"rules,omitempty"`
	// Stamp is the state of a local target's files, and Settings that of the look-ups.
	Stamp    string `json:"stamp,omitempty"`
	Settings string `json:"settings,omitempty"`
}

func (s Store) path(kind Kind, name, extension string) string {
	return filepath.Join(s.Home.Cache(), "mcp", string(kind), target.Hash(name)[:32]+extension)
}

// Get returns a target's entry, expired or not. One that cannot be read is as good as none, since it can be made again.
func (s Store) Get(kind Kind, name string) (Entry, bool) {
	var entry Entry
	if statefile.Load(s.path(kind, name, ".json"), format, &entry) != nil || entry.Target != name {
		return Entry{}, false
	}
	return entry, true
}

// Put stores an entry under its report's target.
func (s Store) Put(kind Kind, entry Entry) error {
	err := statefile.Save(s.path(kind, entry.Target, ".json"), format, &entry)
	if err == nil && len(entry.Blocking()) > 0 {
		err = s.flag()
	}
	return err
}

// Find returns a cached finding by its id, with the report that it is in.
func (s Store) Find(id string) (report.Report, report.Finding, bool) {
	for _, kind := range [...]Kind{Scans, Definitions} {
		dir := filepath.Dir(s.path(kind, "", ""))
		files, _ := os.ReadDir(dir) // no folder, no findings
		for _, file := range files {
			var entry Entry
			path := filepath.Join(dir, file.Name())
			if filepath.Ext(path) != ".json" || statefile.Load(path, format, &entry) != nil {
				continue
			}
			for _, f := range entry.Findings {
				if strings.EqualFold(f.ID, id) {
					return entry.Report, f, true
				}
			}
		}
	}
	return report.Report{}, report.Finding{}, false
}

// ScanTimeout is the longest that a scan may take. A claim older than this was left by one that died.
const ScanTimeout = 5 * time.Minute

// Claim reports whether the caller is the one to start a scan of a target.
func (s Store) Claim(name string) bool {
	return statefile.Due(s.path(Scans, name, ".claim"), ScanTimeout)
}

// Release ends a claim.
func (s Store) Release(name string) { _ = os.Remove(s.path(Scans, name, ".claim")) }
