//go:build unix

package child

import (
	"errors"
	"io"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/ov-guard/ov/detectors/mask"
)

const (
	// bufferSize is four times a pipe's default, so that the command and ov take turns less often.
	bufferSize = 256 << 10
	// largestPipe is the most that a command can have left in a pipe when it exits.
	largestPipe = 1 << 20
)

// stream carries one of a command's outputs through a masker.
type stream struct {
	// The command writes to sink, and ov reads it from source.
	source, sink *os.File
	dst          io.Writer
	masked       *mask.Writer
	// held is set if the command has gone but left a process behind that may still write.
	held bool
	err  error
}

// streams is a command's piped outputs.
type streams []*stream

func (all *streams) open(dst io.Writer) (sink *os.File, err error) {
	s := &stream{dst: dst}
	if s.source, s.sink, err = os.Pipe(); err == nil {
		widen(s.source)
		*all = append(*all, s)
	}
	return s.sink, err
}

func (all streams) close() {
	for _, s := range all {
		_, _ = s.sink.Close(), s.source.Close()
	}
}

// copyUntil masks the streams until wait returns, and then what is left in them.
// It does not wait for their end, which a background process may put off for days.
func (all streams) copyUntil(wait func(), masks []mask.Secret) {
	set := mask.New(masks) // Built while the command starts up.
	var copying sync.WaitGroup
	for _, s := range all {
		_ = s.sink.Close()
		s.masked = set.NewWriter(s.dst)
		copying.Go(s.copy)
	}
	wait()
	for _, s := range all {
		_ = s.source.SetReadDeadline(time.Now())
	}
	copying.Wait()
}

func (s *stream) copy() {
	// The struct hides WriteTo, which would copy in smaller pieces.
	buffer := make([]byte, bufferSize)
	_, err := io.CopyBuffer(s.masked, struct{ io.Reader }{s.source}, buffer)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		_ = s.source.SetReadDeadline(time.Time{})
		rest := &leftover{pipe: s.source, budget: largestPipe}
		_, err = io.CopyBuffer(s.masked, rest, buffer)
		if s.held = err == nil && !rest.ended; s.held {
			return
		}
	}
	// If our reader has gone, closing tells the command as a plain pipe would.
	s.err = err
	_ = s.source.Close()
}

// end writes what the masker still holds back.
func (s *stream) end(killed bool) error {
	switch {
	case s.err != nil:
		return s.err
	case killed:
		return s.masked.Abort()
	}
	return s.masked.Close()
}

// leftover reads what a pipe already holds, without waiting for more.
type leftover struct {
	pipe   *os.File
	budget int
	// ended is set if no process can write to the pipe any more.
	ended bool
}

func (l *leftover) Read(p []byte) (n int, err error) {
	raw, err := l.pipe.SyscallConn()
	if err != nil {
		return 0, err
	}
	if err := raw.Control(func(fd uintptr) { n, err = syscall.Read(int(fd), p) }); err != nil {
		return 0, err
	}
	if n <= 0 {
		l.ended = err == nil
		return 0, io.EOF
	}
	if l.budget -= n; l.budget < 0 {
		return n, io.EOF
	}
	return n, nil
}
