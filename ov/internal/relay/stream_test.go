//go:build unix

package relay

import (
	"context"
	"os"
	"testing"
)

func TestLinesPassWhileTheCommandRuns(t *testing.T) {
	outlet, inlet, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	pieces := make(chan string, 2)
	ctx, stop := context.WithCancel(t.Context())
	p := &stream{inlet: inlet, outlet: outlet, stop: stop, stopped: make(chan struct{})}
	p.judged = func(piece []byte) []byte {
		pieces <- string(piece)
		return nil
	}
	_, _ = inlet.WriteString("line\n10%\rhalf a tok")
	go p.follow(ctx)
	if first := <-pieces; first != "line\n10%\r" {
		t.Errorf("judged %q first", first)
	}
	_, _ = inlet.WriteString("en")
	stillOpen := p.drain()
	if last := <-pieces; stillOpen || last != "half a token" {
		t.Errorf("judged %q last, and the pipe is open: %v", last, stillOpen)
	}
}
