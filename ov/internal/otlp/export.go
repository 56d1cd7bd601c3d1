// Package otlp sends the decision log to an OpenTelemetry collector, as OTLP over HTTP
// in JSON. It remembers how far each collector has got, and moves past a record only
// once it is accepted, or refused on its own by a collector that takes others.
package otlp

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/ov-guard/ov/ov/internal/endpoint"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/runtime/audit"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/verdict"
)

// batchSize keeps a request near 500 KB, under the 1 MB that proxies commonly allow.
const batchSize = 500

// Count is what one export did. Rejected records are among the Sent, and are not sent again.
type Count struct {
	Sent     int `json:"sent"`
	Rejected int `json:"rejected"`
	// Dropped are the ids of the records that were refused one by one, and are not among the Sent.
	Dropped []string `json:"dropped,omitempty"`
}

// export is one run of Export.
type export struct {
	Collector
	sender        Sender
	address, path string
	progress      progress
	count         Count
	// pending are the records that have been read and not sent, and ends the cursor past each.
	pending []audit.Record
	ends    []audit.Cursor
	// takesRecords is set once the collector has accepted something.
	takesRecords bool
}

// Export sends the records that the collector has not had yet.
func (c Collector) Export(home dirs.Home, sender Sender) (Count, error) {
	address, err := c.address()
	if err != nil {
		return Count{}, err
	}
	e := export{Collector: c, sender: sender, address: address, path: progressPath(home, address)}
	unlock, err := statefile.Lock(e.path + ".lock")
	if err != nil {
		return Count{}, err
	}
	defer unlock()
	if err := statefile.Load(e.path, formatVersion, &e.progress); errors.Is(err, statefile.ErrNewer) {
		return Count{}, err
	} else if err != nil {
		e.progress = progress{} // Sending a record twice is better than never.
	}
	// A longer wait than any that is granted means that the clock was put back.
	if wait := time.Until(e.progress.NotBefore); wait > 0 && wait <= endpoint.MaxRetryAfter {
		return Count{}, errors.New(e.progress.Error)
	}
	if err = e.sendAll(audit.Of(home)); err != nil {
		if wait := endpoint.RetryAfter(err); wait > 0 {
			e.progress.NotBefore = time.Now().Add(wait)
			err = fmt.Errorf("%w, and asked for nothing before %s", err, e.progress.NotBefore.Format(time.DateTime))
		}
		_ = e.progress.save(e.path, err.Error()) // The first error is the one to report.
	}
	return e.count, err
}

func (e *export) sendAll(log audit.Log) error {
	if e.progress.RefusesAll {
		if err := e.check(); err != nil {
			return err
		}
	}
	_, err := log.Read(e.progress.Cursor, func(record audit.Record, past audit.Cursor) error {
		e.pending, e.ends = append(e.pending, record), append(e.ends, past)
		if len(e.pending) < batchSize {
			return nil
		}
		return e.sendBatch()
	})
	for err == nil && len(e.pending) > 0 {
		err = e.sendBatch()
	}
	return err
}

// sendBatch sends the first of the pending records. A refusal halves the next batch and
// a success doubles it, which finds both a bad record and the size that a proxy allows.
func (e *export) sendBatch() error {
	limit := cmp.Or(max(0, e.progress.BatchLimit), batchSize)
	size := min(limit, len(e.pending))
	rejected, err := e.send(e.pending[:size])
	switch refused := errors.Is(err, errRefused); {
	case err == nil:
		e.count.Sent += size
		e.count.Rejected += rejected
		e.progress.BatchLimit = min(2*limit, batchSize)
		e.progress.noteLoss(rejected, "the collector's own log says why")
	case !refused:
		return err
	case size > 1:
		e.progress.BatchLimit = size / 2
		return e.progress.save(e.path, "")
	default:
		if err := e.check(); err != nil {
			return err
		}
		id := e.pending[0].ID
		e.count.Dropped = append(e.count.Dropped, id)
		e.progress.noteLoss(1, fmt.Sprintf("for the last, %s, %v", id, err))
	}
	e.progress.Cursor = e.ends[size-1]
	e.pending, e.ends = e.pending[size:], e.ends[size:]
	return e.progress.save(e.path, "")
}

// check tells a bad record from a collector that refuses all, which must not cost the whole log.
func (e *export) check() error {
	if e.takesRecords {
		return nil
	}
	plain := audit.Record{ID: rand.Text(), Time: time.Now()}
	plain.Decision, plain.Rule = verdict.Log, "export-check"
	e.progress.RefusesAll = true
	if _, err := e.send([]audit.Record{plain}); errors.Is(err, errRefused) {
		return fmt.Errorf("%w; it takes no record at all, so check its headers, and that it reads OTLP in JSON", err)
	} else if err != nil {
		return err
	}
	e.progress.RefusesAll = false
	return nil
}

func (e *export) send(records []audit.Record) (rejected int, err error) {
	body, err := e.sender.payload(records, e.Summaries)
	if err != nil {
		return 0, err
	}
	if rejected, err = e.deliver(e.address, body); err == nil {
		e.takesRecords = true
	}
	return rejected, err
}
