package undo

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/ov-guard/ov/ov/internal/statefile"
)

// longestSnapshot ends one that a stuck file system or Git would hold for ever.
const longestSnapshot = 10 * time.Minute

// InOV is set by a program that answers to "undo --background". Any other takes no snapshots:
// a test binary that started itself in the background would run its tests again, without end.
var InOV bool

// wake starts the background process, unless one is at work: that looks at the queue again before it ends.
func (s *Store) wake() (started bool, err error) {
	if !InOV {
		return false, errors.ErrUnsupported
	}
	lock, err := s.tryLock()
	if lock == nil {
		return false, err
	}
	return true, errors.Join(s.startWorker(lock), lock.Close())
}

// Work is the background process. Its parent has taken the lock for it.
func (s *Store) Work() error { return s.release(inheritedLock()) }

// release empties the queue and lets go of the lock.
func (s *Store) release(lock *os.File) error {
	for {
		err := s.drain()
		if err = errors.Join(err, lock.Close()); err != nil || !s.busy() {
			return err
		}
		// A note came in just now, and its hook found the lock taken.
		if lock, err = s.tryLock(); lock == nil {
			return err
		}
	}
}

func (s *Store) busy() bool { return len(s.names(queueDir)) > 0 }

// mostQueued bounds the notes that wait for saving to work again.
const mostQueued = 20

// drain takes snapshots until no note awaits one. The caller holds the lock.
func (s *Store) drain() error {
	ctx, cancel := context.WithTimeout(context.Background(), longestSnapshot)
	defer cancel()
	for queued := s.names(queueDir); len(queued) > 0; queued = s.names(queueDir) {
		h, err := s.prepare(ctx)
		if err == nil {
			err = s.snapshot(ctx, queued)
		}
		if err != nil {
			s.dropPartialPacks()
			s.fail(err)
			return errors.Join(err, s.dequeue(queued[:max(0, len(queued)-mostQueued)]))
		}
		_ = os.Remove(s.path(failedFile)) // Mostly there is none.
		due := s.pruneDue(h)
		if err := s.dequeue(queued); err != nil {
			return err
		}
		if due {
			_ = s.prune(ctx, time.Now(), maxHistoryBytes) // It loses nothing by failing, and is tried again.
		}
	}
	return nil
}

// fail marks the store until a snapshot succeeds. On a full disk an empty mark says enough.
func (s *Store) fail(cause error) { _ = os.WriteFile(s.path(failedFile), []byte(cause.Error()), 0o600) }

func (s *Store) dequeue(names []string) (err error) {
	for _, name := range names {
		err = errors.Join(err, os.Remove(s.path(queueDir, name)))
	}
	return err
}

// settle waits until the queue is empty or the deadline. With revive, it restarts a process that has died.
func (s *Store) settle(deadline time.Time, revive bool) (settled bool) {
	const mostRevivals, revivalGap = 2, 50 * time.Millisecond
	start, revivals := time.Now(), 0
	var checked time.Time
	for s.busy() {
		if time.Now().After(deadline) || s.has(failedFile) {
			return false
		}
		if revive && time.Since(checked) > revivalGap {
			started, err := s.wake()
			if checked = time.Now(); started {
				revivals++
			}
			if err != nil || revivals > mostRevivals {
				return false
			}
		}
		time.Sleep(max(300*time.Microsecond, time.Since(start)/20))
	}
	return true
}

// Refresh takes a snapshot now, so that the entries include calls of whose end no hook has heard.
func (s *Store) Refresh() error {
	if err := statefile.Load(s.path(headerFile), formatVersion, &header{}); errors.Is(err, statefile.ErrNewer) {
		return err
	}
	lock, err := s.lock()
	if err != nil {
		return err
	}
	s.enqueueOpen("")
	return s.release(lock)
}
