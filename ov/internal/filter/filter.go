// Package filter redacts a command's output as it arrives, for the clients that send
// a running command's output with no hook. It is the far end of adapter.Envelope.Filtered.
package filter

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strconv"
	"time"

	"github.com/ov-guard/ov/runtime/adapter"
)

const (
	// gatherFor is how long lines wait for the ones that follow, so that a value is judged in its context.
	gatherFor = 50 * time.Millisecond
	// holdFor is how long silence must last before half a line or half a private key is passed on.
	holdFor = time.Second
	// pieceSize is judged without waiting for more.
	pieceSize = 256 << 10
)

// source is a pipe.
type source interface {
	io.Reader
	SetReadDeadline(time.Time) error
}

// stream carries output from a source through redact.
type stream struct {
	from   source
	to     io.Writer
	redact func(string) string

	pending []byte
	// status is the command's exit status, once exited is set.
	status int
	exited bool
}

// copy ends with the pipe, or soon after the command does. It reports whether a process left behind holds the pipe.
func (s *stream) copy() (held bool, err error) {
	buffer := make([]byte, 64<<10)
	// due is when whole lines go out, and heard when the latest output came.
	var due, heard time.Time
	for {
		deadline := due
		if due.IsZero() && len(s.pending) > 0 {
			deadline = heard.Add(holdFor)
		}
		_ = s.from.SetReadDeadline(deadline)
		n, readErr := s.from.Read(buffer)
		if n > 0 {
			s.add(buffer[:n])
			if heard = time.Now(); due.IsZero() {
				due = heard.Add(gatherFor)
			}
		}
		late := errors.Is(readErr, os.ErrDeadlineExceeded)
		switch {
		case readErr != nil && !late, late && s.exited:
			return late, s.emit(len(s.pending))
		case late && due.IsZero(), len(s.pending) > MaxHeld:
			err = s.emit(len(s.pending))
		case late, !s.exited && len(s.pending) >= pieceSize && bytes.IndexByte(buffer[:n], '\n') >= 0:
			due, err = time.Time{}, s.emit(Settled(s.pending))
		}
		if err != nil {
			return false, err
		}
	}
}

// add takes more output, less the line with the exit status.
func (s *stream) add(more []byte) {
	from := max(0, len(s.pending)-len(adapter.ExitMark+"255"))
	s.pending = append(s.pending, more...)
	before, rest, marked := bytes.Cut(s.pending[from:], []byte(adapter.ExitMark))
	digits, after, ended := bytes.Cut(rest, []byte("\n"))
	if status, err := strconv.Atoi(string(digits)); marked && ended && err == nil {
		s.pending = append(s.pending[:from+len(before)], after...)
		s.status, s.exited = status, true
	}
}

func (s *stream) emit(length int) error {
	if length == 0 {
		return nil
	}
	_, err := io.WriteString(s.to, s.redact(string(s.pending[:length])))
	s.pending = s.pending[:copy(s.pending, s.pending[length:])]
	return err
}
