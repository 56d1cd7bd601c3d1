// Package otlp sends the decision log to an OpenTelemetry collector, as OTLP
// over HTTP in JSON. It remembers how far each collector has got, and moves on
// only once a batch is accepted, so a record arrives at least once.
package otlp

import (
	"crypto/sha256"
	"errors"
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
	// batchSize keeps a request near 500 KB, under the 1 MB that proxies commonly allow.
	batchSize = 500
)

// Progress is what is remembered of one collector.
type Progress struct {
	statefile.Format
	Cursor audit.Cursor `json:"cursor"`
	// Error is why the export at Time stopped, if it did.
	Time  time.Time `json:"time"`
	Error string    `json:"error,omitempty"`
}

// Count is what one export did. Rejected records are among the Sent, and are not sent again.
type Count struct {
	Sent     int `json:"sent"`
	Rejected int `json:"rejected"`
}

func progressPath(home dirs.Home, address string) string {
	digest := sha256.Sum256([]byte(weburl.Display(address)))
	return filepath.Join(home.State(), fmt.Sprintf("export-%x.json", digest[:8]))
}

// LastError returns why the latest export to the collector stopped, or "".
func (c Collector) LastError(home dirs.Home) string {
	var p Progress
	if address, err := c.address(); err == nil {
		_ = statefile.Load(progressPath(home, address), formatVersion, &p) // No record is no error.
	}
	return p.Error
}

// Export sends the records that the collector has not had yet.
func (c Collector) Export(home dirs.Home, sender Sender) (Count, error) {
	var count Count
	address, err := c.address()
	if err != nil {
		return count, err
	}
	path := progressPath(home, address)
	unlock, err := statefile.Lock(path + ".lock")
	if err != nil {
		return count, err
	}
	defer unlock()
	var progress Progress
	if err := statefile.Load(path, formatVersion, &progress); errors.Is(err, statefile.ErrNewer) {
		return count, err
	} else if err != nil {
		progress = Progress{} // Sending a record twice is better than never.
	}
	save := func(failure string) error {
		progress.Time, progress.Error = time.Now().UTC().Truncate(time.Second), failure
		return statefile.Save(path, formatVersion, &progress)
	}

	var batch []audit.Record
	send := func(upTo audit.Cursor) error {
		body, err := sender.payload(batch, c.Summaries)
		if err != nil {
			return err
		}
		rejected, err := c.deliver(address, body)
		if err != nil {
			return err
		}
		count.Sent, count.Rejected = count.Sent+len(batch), count.Rejected+rejected
		batch, progress.Cursor = batch[:0], upTo
		return save("")
	}
	end, err := audit.Of(home).Read(progress.Cursor, func(record audit.Record, past audit.Cursor) error {
		if batch = append(batch, record); len(batch) < batchSize {
			return nil
		}
		return send(past)
	})
	if err == nil && len(batch) > 0 {
		err = send(end)
	}
	if err != nil {
		_ = save(err.Error()) // The first error is the one to report.
	}
	return count, err
}
