package hook

import (
	"errors"
	"io"
	"sync/atomic"

	"github.com/ov-guard/ov/shared/verdict"
)

// MaxEnvelope is the size of the largest envelope that is read.
const MaxEnvelope = 128 << 20

// input is the envelope as it arrives. What has arrived can be read at any
// time, so that a call that times out is still refused in its tool's shape.
type input struct {
	buffer []byte
	size   atomic.Int64
}

func newInput() *input { return &input{buffer: reserve(MaxEnvelope + 1)} }

func (in *input) bytes() []byte { return in.buffer[:in.size.Load()] }

func (in *input) fill(r io.Reader) error {
	for {
		n, err := r.Read(in.buffer[in.size.Load():])
		switch {
		case in.size.Add(int64(n)) > MaxEnvelope:
			return verdict.TooLarge
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return verdict.ParseError
		}
	}
}
