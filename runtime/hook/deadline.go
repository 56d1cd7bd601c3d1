package hook

import (
	"errors"
	"time"

	"github.com/ov-guard/ov/shared/verdict"
)

// within runs work, calls next once with its outcome, and returns next's exit status.
// If work is late, the timer calls next and ends the process. The work stays on
// this goroutine because growing a new one's stack costs a small call several percent.
func (s Server) within(
	deadline time.Duration, work func() (answered, error), next func(answered, verdict.Failure) int,
) int {
	timer := time.AfterFunc(deadline, func() { s.Exit(next(answered{}, verdict.Timeout)) })
	a, failure := attempt(work)
	if !timer.Stop() {
		select {} // The timer has the last word.
	}
	return next(a, failure)
}

// attempt runs work, and turns its error or its panic into a fixed word.
func attempt(work func() (answered, error)) (a answered, failure verdict.Failure) {
	failure = verdict.ScanFailed
	defer func() { _ = recover() }() // The panic's text may hold input.
	done, err := work()
	if word, ok := errors.AsType[verdict.Failure](err); ok || err == nil {
		return done, word
	}
	return a, failure
}
