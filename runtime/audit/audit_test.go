package audit

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

func add(t *testing.T, log Log, id int) {
	record, _ := NewRecord(&event.Event{CallID: strconv.Itoa(id)}, []verdict.Verdict{{Decision: verdict.Deny}})
	if err := log.Append(record); err != nil {
		t.Error(err)
	}
}

func read(t *testing.T, log Log, from Cursor) ([]Record, Cursor) {
	t.Helper()
	records, cursor, err := log.Select(from, Filter{})
	if err != nil {
		t.Fatal(err)
	}
	return records, cursor
}

func TestReaderMissesNothingWhileWritersRotate(t *testing.T) {
	const writers, each = 16, 50
	log := Log{dir: filepath.Join(t.TempDir(), "state"), segmentSize: 32 << 10}
	var running sync.WaitGroup
	for w := range writers {
		running.Go(func() {
			for i := range each {
				add(t, log, w*each+i)
			}
		})
	}
	done := make(chan struct{})
	go func() { running.Wait(); close(done) }()

	seen, cursor := map[string]int{}, Cursor{}
	for finished := false; !finished; {
		select {
		case <-done:
			finished = true
		default:
		}
		var records []Record
		records, cursor = read(t, log, cursor)
		for _, record := range records {
			seen[record.ToolUseID]++
		}
	}
	for id := range writers * each {
		if count := seen[strconv.Itoa(id)]; count != 1 {
			t.Fatalf("record %d was read %d times", id, count)
		}
	}
	if cursor.Segment < 3 {
		t.Errorf("the log never rotated: %+v", cursor)
	}
}

func TestLogIsBoundedAndPrivate(t *testing.T) {
	log := Log{dir: t.TempDir(), segmentSize: 1 << 10}
	for id := range 200 {
		add(t, log, id)
	}
	files, _ := os.ReadDir(log.dir)
	info, err := os.Stat(log.Path())
	records, _ := read(t, log, Cursor{})
	rotated := err == nil && len(files) == keptSegments+1
	if !rotated || info.Mode().Perm() != 0o600 || records[len(records)-1].ToolUseID != "199" {
		t.Errorf("%d files, %v, %v", len(files), info, err)
	}
}

func TestNewestAgreesWithSelect(t *testing.T) {
	log := Log{dir: t.TempDir(), segmentSize: 1 << 10}
	for id := range 20 {
		add(t, log, id)
	}
	all, end := read(t, log, Cursor{})
	for count := range len(all) + 2 {
		got, cursor, err := log.Newest(count, Filter{})
		sameID := func(a, b Record) bool { return a.ID == b.ID }
		if err != nil || cursor != end || !slices.EqualFunc(got, all[max(0, len(all)-count):], sameID) {
			t.Fatalf("the newest %d are %+v at %+v, %v", count, got, cursor, err)
		}
	}
}

func TestHalfALineSpoilsNoOtherRecord(t *testing.T) {
	log := Log{dir: t.TempDir(), segmentSize: segmentSize}
	if err := os.WriteFile(log.Path(), []byte(`{"v":1,"id":"ab`), 0o600); err != nil {
		t.Fatal(err)
	}
	add(t, log, 7)
	if records, _ := read(t, log, Cursor{}); len(records) != 1 || records[0].ToolUseID != "7" {
		t.Errorf("got %+v", records)
	}
}

func TestCursorIntoADeletedLogStartsAgain(t *testing.T) {
	log := Log{dir: t.TempDir(), segmentSize: segmentSize}
	add(t, log, 1)
	for _, stale := range []Cursor{{Segment: 9}, {Segment: 1, Offset: 1 << 20}} {
		if records, _ := read(t, log, stale); len(records) != 1 {
			t.Errorf("%+v gave %d records", stale, len(records))
		}
	}
}

func TestWhatWasDoneDecidesTheRecord(t *testing.T) {
	record, _ := NewRecord(&event.Event{}, []verdict.Verdict{
		{Rule: "logged", Decision: verdict.Log}, {Rule: "watched", Decision: verdict.Deny, Monitored: true},
		{Rule: "asked", Decision: verdict.Ask}, {Notice: "hello"},
	})
	if record.Rule != "asked" || len(record.Also) != 2 || record.Also[0].Rule != "watched" {
		t.Errorf("got %+v", record)
	}
	if _, ok := NewRecord(&event.Event{}, []verdict.Verdict{{Notice: "hello"}}); ok {
		t.Error("a notice alone was recorded")
	}
}

func TestStoredFormats(t *testing.T) {
	records, _ := read(t, Log{dir: "testdata/v1"}, Cursor{})
	denial := len(records) == 2 && records[0].Rule == "github-token" && len(records[0].Fingerprints) == 1
	if !denial || !records[1].Also[0].Monitored {
		t.Errorf("format 1 reads as %+v", records)
	}
	if byAgent, _, _ := (Log{dir: "testdata/v1"}).Newest(9, Filter{Agent: "claude-code"}); len(byAgent) != 2 {
		t.Errorf("of records that name no agent, Claude Code has %+v", byAgent)
	}
	newer := Log{dir: t.TempDir()}
	if err := os.WriteFile(newer.Path(), []byte(`{"v":2,"decision":{}}`+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, _, err := newer.Select(Cursor{}, Filter{}); err == nil {
		t.Error("a newer format was read without an error")
	}
}
