//go:build unix

package relay

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/ov-guard/ov/ov/internal/filter"
)

const (
	// delay is how long output gathers before it is judged. Most commands end sooner, and are judged whole.
	delay    = 100 * time.Millisecond
	readSize = 64 << 10
	// maxPipe is the most that a pipe can hold.
	maxPipe = 1 << 20
)

// stream is a pipe whose content goes to output once it has been judged.
type stream struct {
	inlet, outlet, output *os.File
	judged                func([]byte) []byte
	held                  []byte
	stop                  context.CancelFunc
	stopped               chan struct{}
}

func (s Shell) open(output *os.File) (*stream, error) {
	outlet, inlet, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	p := &stream{inlet: inlet, outlet: outlet, output: output, judged: s.judged}
	p.stop, p.stopped = stop, make(chan struct{})
	go p.follow(ctx)
	return p, nil
}

// follow passes on whole lines while the command runs.
func (p *stream) follow(ctx context.Context) {
	defer close(p.stopped)
	for ctx.Err() == nil {
		_ = p.outlet.SetReadDeadline(time.Now().Add(delay))
		for ctx.Err() == nil && len(p.held) < filter.MaxHeld {
			if p.read(p.outlet.Read) != nil {
				break
			}
		}
		if ctx.Err() != nil {
			return
		}
		length := filter.Settled(p.held)
		if length == 0 && len(p.held) >= filter.MaxHeld {
			length = len(p.held)
		}
		p.pass(length)
	}
}

func (p *stream) read(from func([]byte) (int, error)) error {
	p.held = slices.Grow(p.held, readSize)
	n, err := from(p.held[len(p.held):][:readSize])
	p.held = p.held[:len(p.held)+max(n, 0)]
	if n == 0 && err == nil {
		return io.EOF
	}
	return err
}

func (p *stream) pass(length int) {
	if length > 0 {
		_, _ = p.output.Write(p.judged(p.held[:length]))
		p.held = p.held[:copy(p.held, p.held[length:])]
	}
}

// drain passes on all that has been written so far, and reports whether any process can still write more.
func (p *stream) drain() (stillOpen bool) {
	p.stop()
	_ = p.inlet.Close()
	_ = p.outlet.SetReadDeadline(time.Now())
	<-p.stopped

	stillOpen = true
	if raw, err := p.outlet.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			withoutWaiting := func(into []byte) (int, error) { return syscall.Read(int(fd), into) }
			for limit := len(p.held) + maxPipe; err == nil && len(p.held) <= limit; {
				err = p.read(withoutWaiting)
			}
			stillOpen = !errors.Is(err, io.EOF)
		})
	}
	p.pass(len(p.held))
	return stillOpen
}
