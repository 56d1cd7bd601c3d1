package review

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ov-guard/ov/ov/internal/agents"
	"github.com/ov-guard/ov/shared/agent"
)

// FuzzLinesBackward makes a file from the lengths of its lines, which reach across chunks and the tail's limit.
func FuzzLinesBackward(f *testing.F) {
	seeds := [][]byte{
		{}, {0, 0}, {1, 2, 0}, {64, 64, 1}, {63, 1, 0, 200, 3}, {1, 255, 255, 2}, {255, 255, 255, 255, 255, 9},
	}
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, lengths []byte) {
		var lines []string
		for i, length := range lengths[:min(len(lengths), 8)] {
			lines = append(lines, strings.Repeat(fmt.Sprint(i), int(length)*int(length)*32))
		}
		file := strings.Join(lines, "\n")
		want := strings.Split(file, "\n")
		if len(file) > maxTail {
			want = strings.Split(file[len(file)-maxTail:], "\n")[1:]
		}
		slices.Reverse(want)

		var got []string
		for line := range linesBackward(strings.NewReader(file), int64(len(file))) {
			got = append(got, string(line))
		}
		blank := func(line string) bool { return line == "" }
		if got, want := slices.DeleteFunc(got, blank), slices.DeleteFunc(want, blank); !slices.Equal(got, want) {
			t.Errorf("got %d lines, want %d", len(got), len(want))
		}
	})
}

func TestHistoryKeepsTheNewest(t *testing.T) {
	var transcript strings.Builder
	for turn := range 7 {
		fmt.Fprintf(&transcript, `{"type":"user","promptSource":"sdk","message":{"content":"request %d"}}`+"\r\n\r\n",
			turn)
		for call := range 30 {
			fmt.Fprintf(&transcript, `{"type":"assistant","message":{"content":[{"type":"tool_use","name":"T%d.%d",`+
				`"input":{}}]}}`+"\n", turn, call)
			fmt.Fprintf(&transcript, `{"type":"user","message":{"content":[{"type":"tool_result",`+
				`"content":"%s"}]}}`+"\n", strings.Repeat("x", 20<<10))
		}
	}
	transcript.WriteString(`{"type":"user","promptSource":"sdk","message":{"content":"still being writ`)

	h := readHistory(agents.Transcripts(agent.ClaudeCode.ID), strings.NewReader(transcript.String()),
		int64(transcript.Len()))
	want := []string{"request 2", "request 3", "request 4", "request 5", "request 6"}
	if !slices.Equal(h.Requests, want) {
		t.Errorf("the requests are %q, want %q", h.Requests, want)
	}
	if len(h.Calls) != maxEarlierCalls || h.Calls[0].Tool != "T6.20" || h.Calls[9].Tool != "T6.29" {
		t.Errorf("the calls are %v", h.Calls)
	}
}
