package endpoint

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"
)

const (
	maxAttempts = 3
	firstPause  = 250 * time.Millisecond
	// MaxRetryAfter is the longest wait that a server is granted.
	MaxRetryAfter = 24 * time.Hour
)

// retryable is a failure that another attempt may not meet.
type retryable struct {
	error
	retryAfter time.Duration
}

func (e retryable) Unwrap() error { return e.error }

// Retryable marks an error for Retry. header is that of the server's answer, or nil if there was none.
func Retryable(err error, header http.Header) error {
	after := header.Get("Retry-After")
	if date, notDate := http.ParseTime(after); notDate == nil {
		return retryable{err, min(time.Until(date), MaxRetryAfter)}
	}
	seconds, _ := strconv.ParseFloat(after, 64)
	return retryable{err, time.Duration(min(seconds, MaxRetryAfter.Seconds()) * float64(time.Second))}
}

// RetryAfter returns the wait that the server asked for when it gave the error. With none it is not positive.
func RetryAfter(err error) time.Duration {
	failure, _ := errors.AsType[retryable](err)
	return failure.retryAfter
}

// Retry repeats an attempt that fails with a Retryable error. It starts no wait that would outlast the context.
func Retry[T any](ctx context.Context, attempt func() (T, error)) (T, error) {
	for number, pause := 1, firstPause; ; number, pause = number+1, 2*pause {
		result, err := attempt()
		failure, mayPass := errors.AsType[retryable](err)
		wait := max(pause, failure.retryAfter)
		deadline, limited := ctx.Deadline()
		tooLate := limited && time.Until(deadline) < wait
		if !mayPass || number == maxAttempts || tooLate {
			return result, err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return result, ctx.Err()
		}
	}
}
