package membership

import (
	"time"

	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/shared/dirs"
)

// Attempt is the outcome of the latest join or sync.
type Attempt struct {
	statefile.Format
	Time  time.Time `json:"time"`
	Error string    `json:"error,omitempty"`
	// ETag is the source's tag for the bundle with this Serial.
	ETag   string `json:"etag,omitempty"`
	Serial int64  `json:"serial,omitempty"`
}

// LastAttempt returns the zero Attempt if there is no record of one.
func LastAttempt(home dirs.Home) Attempt {
	var a Attempt
	if statefile.Load(Files{home}.LastSync(), Version, &a) != nil {
		return Attempt{}
	}
	return a
}

// SyncDue reports whether no sync has been started for interval, and if so counts one as started.
func SyncDue(home dirs.Home, interval time.Duration) bool {
	return statefile.Due(Files{home}.Stamp(), interval)
}

// Store writes the bundle before the membership that demands its serial.
func (f Files) Store(file []byte, t *Team) error {
	if err := statefile.Write(f.Bundle(), file); err != nil {
		return err
	}
	return statefile.Save(f.Membership(), Version, &t.Membership)
}

// Record stores the outcome of a join or a sync.
func (f Files) Record(a Attempt) error {
	SyncDue(f.Home, 0)
	a.Time = time.Now().UTC().Truncate(time.Second)
	return statefile.Save(f.LastSync(), Version, &a)
}
