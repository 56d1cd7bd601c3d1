package store

import (
	"bytes"
	"errors"
	"os"
	"testing"

	"github.com/ov-guard/ov/ov/internal/mcp/report"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/shared/dirs"
)

const fixtureTarget, fixtureFinding = "/srv/bad", "fac53d2723"

// withFixtures returns a store that holds the committed files, marked with that version.
func withFixtures(t *testing.T, version string) Store {
	s := Store{Home: dirs.Home(t.TempDir())}
	for name, path := range map[string]string{
		"scan.json":     s.path(Scans, fixtureTarget, ".json"),
		"decision.json": s.rulingPath(fixtureFinding),
		"servers.json":  s.rosterPath("group"),
	} {
		content, err := os.ReadFile("testdata/" + name)
		if err == nil {
			content = bytes.Replace(content, []byte(`"version": 1`), []byte(`"version": `+version), 1)
			err = statefile.Write(path, content)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func TestVersion1Opens(t *testing.T) {
	s := withFixtures(t, "1")
	entry, ok := s.Get(Scans, fixtureTarget)
	if !ok || len(entry.Blocking()) != 1 || entry.Score() != 70 || entry.Expires.IsZero() {
		t.Fatalf("got %+v", entry)
	}
	if err := s.Apply(&entry.Report); err != nil || entry.Findings[0].Decision != report.AcceptedRisk {
		t.Errorf("got %+v, %v", entry.Findings, err)
	}
	if seen := s.Seen("group")["dns"]; seen.Definition == "" || seen.Code == "" {
		t.Errorf("got %+v", seen)
	}
}

func TestNewerFilesLetNothingThrough(t *testing.T) {
	s := withFixtures(t, "2")
	if _, ok := s.Get(Scans, fixtureTarget); ok || s.Seen("group") != nil {
		t.Error("a newer file was read")
	}
	r := report.Report{Findings: []report.Finding{{ID: fixtureFinding}}}
	if err := s.Apply(&r); !errors.Is(err, statefile.ErrNewer) || r.Findings[0].Decision != "" {
		t.Errorf("got %+v, %v", r.Findings, err)
	}
}
