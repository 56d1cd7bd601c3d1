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
		return retryable{err, time.Until(date)}
	}
	seconds, _ := strconv.ParseFloat(after, 64)
	return retryable{err, time.Duration(min(seconds, time.Hour.Seconds()) * float64(time.Second))}
}

// Retry repeats an attempt that fails with a Passing error. It starts no wait that would outlast the context.
func Retry[T any](ctx context.Context, attempt func() (T, error)) (T, error) {
	for number, pause := 1, firstPause; ; number, pause = number+1, 2*pause {
		result, err := attempt()
		failure, mayPass := errors.AsType[retryable](err)
		wait := max(pause, failure.retryAfter)
		if deadline, limited := ctx.Deadline(); !mayPass || number == maxAttempts || limited && time.Until(deadline) < wait {
			return result, err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return result, ctx.Err()
		}
	}
}
