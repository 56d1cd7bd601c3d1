package review

import (
	"bytes"
	"io"
	"iter"
	"os"
	"slices"

	"github.com/ov-guard/ov/ov/internal/agents"
	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/shared/event"
)

const (
	maxRequests     = 5
	maxEarlierCalls = 10
	// maxTail is how far back a transcript is read, whatever its size.
	maxTail   = 4 << 20
	tailChunk = 128 << 10
	// maxCallLine passes over the write of a large file, which is slow to decode and would be cut to its path.
	maxCallLine = 16 << 10
)

// History is what went before a call, oldest first.
type History struct {
	Requests []string
	Calls    []adapter.Entry
}

// recentHistory reads the end of the event's transcript. Without one the history is empty.
func recentHistory(e *event.Event) History {
	reader := agents.Transcripts(e.Agent)
	info, err := os.Stat(e.Transcript)
	if reader == nil || err != nil || !info.Mode().IsRegular() {
		return History{}
	}
	file, err := os.Open(e.Transcript)
	if err != nil {
		return History{}
	}
	defer file.Close()
	return readHistory(reader, file, info.Size())
}

func readHistory(reader adapter.Transcripts, transcript io.ReaderAt, size int64) History {
	var h History
	for line := range linesBackward(transcript, size) {
		wantsCalls := len(h.Calls) < maxEarlierCalls && len(line) <= maxCallLine
		if !wantsCalls && !reader.MayHoldRequest(line) {
			continue
		}
		for _, entry := range slices.Backward(reader.Entries(line)) {
			if entry.Request != "" {
				h.Requests = append(h.Requests, entry.Request)
			} else if len(h.Calls) < maxEarlierCalls {
				h.Calls = append(h.Calls, entry)
			}
		}
		if len(h.Requests) >= maxRequests {
			break
		}
	}
	slices.Reverse(h.Requests)
	slices.Reverse(h.Calls)
	return h
}

// linesBackward yields the whole lines in the last maxTail bytes, newest first. Each
// is valid until the next. One small buffer is reused, since touching fresh memory costs more than the search.
func linesBackward(file io.ReaderAt, size int64) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		floor := max(0, size-maxTail)
		buffer := make([]byte, tailChunk)
		for end := size; end > floor; {
			start := max(floor, end-int64(len(buffer)))
			chunk := buffer[:end-start]
			if _, err := file.ReadAt(chunk, start); err != nil {
				return
			}
			lines := bytes.Split(chunk, []byte("\n"))
			// The first line is whole only at the start of the file. Else the next chunk ends with it.
			for i := len(lines) - 1; i > 0 || i == 0 && start == 0; i-- {
				if !yield(lines[i]) {
					return
				}
			}
			if start == floor {
				return
			}
			end = start + int64(len(lines[0]))
			if len(lines) == 1 {
				buffer = make([]byte, min(4*len(buffer), maxTail))
			}
		}
	}
}
