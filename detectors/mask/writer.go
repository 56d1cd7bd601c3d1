package mask

import (
	"bytes"
	"io"
	"slices"

	"github.com/ov-guard/ov/detectors/output"
)

// chunkSize bounds how much of one Write is buffered at a time.
const chunkSize = 64 << 10

// State is what a Writer remembers between writes. It lets another process take over a stream.
type State struct {
	// Buffer[:Held] has been dealt with and is kept to look behind. The rest is held back.
	Buffer []byte
	Held   int
	// Buffer[:Covered] needs no output: it was written, or lies under a replacement that was.
	Covered int
}

// Writer masks what is written to it. The result does not depend on how the input is cut.
type Writer struct {
	State
	// Replaced counts the replacements written so far.
	Replaced int

	matcher matcher
	dst     io.Writer
	out     []byte
}

// NewWriter returns a Writer that writes to dst. Close it to get the last bytes.
func (s *Set) NewWriter(dst io.Writer) *Writer {
	return &Writer{matcher: matcher{Set: s, followed: map[*pattern]int{}}, dst: dst}
}

func (w *Writer) Write(p []byte) (n int, err error) {
	for chunk := range slices.Chunk(p, chunkSize) {
		w.Buffer = append(w.Buffer, chunk...)
		if err := w.flush(false); err != nil {
			return n, err
		}
		n += len(chunk)
	}
	return n, nil
}

// Close ends the stream and writes what was held back. It does not close the destination.
func (w *Writer) Close() error { return w.flush(true) }

// Abort is Close for a stream whose writer was killed, perhaps in the middle of a value.
// A held tail that is long enough to matter is dropped.
func (w *Writer) Abort() error {
	if len(w.Buffer)-w.Held > gramSize {
		return nil
	}
	return w.Close()
}

// find is the matcher's find on the text as a terminal shows it, since grep colours its match inside a value.
func (w *Writer) find(final bool) (spans []span, hold int) {
	w.matcher.text, w.matcher.final = w.Buffer, final
	if bytes.IndexByte(w.Buffer, escape) < 0 {
		return w.matcher.find(w.Held)
	}
	whole := string(w.Buffer)
	if !final {
		whole = whole[:max(w.Held, output.OpenCode(whole))]
	}
	behind, _ := output.WithoutColour(whole[:w.Held])
	rest, cuts := output.WithoutColour(whole[w.Held:])
	original := func(at int) int { return w.Held + cuts.Original(at-len(behind)) }
	w.matcher.text = []byte(behind + rest)
	spans, hold = w.matcher.find(len(behind))
	for i, s := range spans {
		spans[i].start, spans[i].end = original(s.start), original(s.end-1)+1
	}
	return spans, original(hold)
}

const escape = 0x1b

// flush writes all that is decided, in one call of the destination.
func (w *Writer) flush(final bool) (err error) {
	spans, hold := w.find(final)

	out := w.out[:0]
	for _, s := range spans {
		// A match that overlaps an earlier one only lengthens it.
		if s.start >= w.Covered {
			out = append(out, w.Buffer[w.Covered:s.start]...)
			out = append(out, w.matcher.secrets[s.secret].Replacement...)
			if bytes.IndexByte(w.Buffer[s.start:s.end], escape) >= 0 {
				out = append(out, output.ResetColour...) // The code that ends a colour may be among those replaced.
			}
			w.Replaced++
		}
		w.Covered = max(w.Covered, s.end)
	}
	if tail := w.Buffer[min(w.Covered, hold):hold]; len(out) == 0 {
		out = tail
	} else {
		out = append(out, tail...)
		w.out = out
	}
	if len(out) > 0 {
		_, err = w.dst.Write(out)
	}

	drop := max(hold-lookBehind, 0)
	w.Buffer = append(w.Buffer[:0], w.Buffer[drop:]...)
	w.Held, w.Covered = hold-drop, max(w.Covered, hold)-drop
	return err
}
