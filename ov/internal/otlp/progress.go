package otlp

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/ov/internal/weburl"
	"github.com/ov-guard/ov/runtime/audit"
	"github.com/ov-guard/ov/shared/dirs"
)

const (
	formatVersion = 1
	// lossMemory is how long lost records are reported, since a background export has nobody to tell.
	lossMemory = 7 * 24 * time.Hour
)

// progress is what is remembered of one collector.
type progress struct {
	statefile.Format
	Cursor audit.Cursor `json:"cursor"`
	// Error is why the latest export stopped, if it did.
	Error string `json:"error,omitempty"`
	// NotBefore is the end of the wait that the collector asked for.
	NotBefore time.Time `json:"not_before,omitzero"`
	// BatchLimit is the most records in the next request, so that no later export repeats a refused one.
	BatchLimit int `json:"batch_limit,omitempty"`
	// RefusesAll holds back the log until the collector has passed a check.
	RefusesAll bool `json:"refuses_all,omitempty"`
	Loss       loss `json:"loss,omitzero"`
}

// loss counts the records that a collector would not take. Time and Cause are those of the last.
type loss struct {
	Records int       `json:"records"`
	Time    time.Time `json:"time"`
	Cause   string    `json:"cause"`
}

func (l loss) isRecent() bool { return time.Since(l.Time) < lossMemory }

func (p *progress) noteLoss(records int, cause string) {
	if records == 0 {
		return
	}
	if p.Loss.isRecent() {
		records += p.Loss.Records
	}
	p.Loss = loss{Records: records, Time: time.Now(), Cause: cause}
}

func (p *progress) save(path, failure string) error {
	p.Error = failure
	return statefile.Save(path, formatVersion, p)
}

func progressPath(home dirs.Home, address string) string {
	return filepath.Join(home.State(), "export-"+dirs.Digest(weburl.Display(address), 8)+".json")
}

func (c Collector) savedProgress(home dirs.Home) progress {
	var p progress
	if address, err := c.address(); err == nil {
		_ = statefile.Load(progressPath(home, address), formatVersion, &p) // No record is no error.
	}
	return p
}

// LastError returns why the latest export to the collector stopped, or "".
func (c Collector) LastError(home dirs.Home) string { return c.savedProgress(home).Error }

// RecentLoss describes the records that the collector has lately refused for good, or returns "".
func (c Collector) RecentLoss(home dirs.Home) string {
	l := c.savedProgress(home).Loss
	if !l.isRecent() {
		return ""
	}
	return fmt.Sprintf("the collector refused %d of the log's records for good; %s", l.Records, l.Cause)
}
