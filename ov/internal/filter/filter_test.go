package filter

import (
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ov-guard/ov/runtime/adapter"
)

// script is a pipe that gives its texts in turn. An empty one is a pause that outlasts the deadline.
type script []string

func (*script) SetReadDeadline(time.Time) error { return nil }

func (s *script) Read(p []byte) (int, error) {
	if len(*s) == 0 {
		return 0, io.EOF
	}
	next := (*s)[0]
	if *s = (*s)[1:]; next == "" {
		return 0, os.ErrDeadlineExceeded
	}
	return copy(p, next), nil
}

func TestPiecesAreJudgedWhole(t *testing.T) {
	const exit3, begin, end = adapter.ExitMark + "3\n", "-----BEGIN KEY-----\n", "-----END KEY-----\n"
	for name, c := range map[string]struct {
		reads  script
		pieces []string
		status int
		held   bool
	}{
		"quick":        {script{"a\n", "b" + exit3}, []string{"a\nb"}, 3, false},
		"slow":         {script{"a\nb", "", "c\n", "", exit3}, []string{"a\n", "bc\n"}, 3, false},
		"a prompt":     {script{"name? ", "", "", "ok\n" + exit3}, []string{"name? ", "ok\n"}, 3, false},
		"a key":        {script{"a\n" + begin, "", end, "", exit3}, []string{"a\n", begin + end}, 3, false},
		"a split mark": {script{"a" + exit3[:4], exit3[4:10], "\n"}, []string{"a"}, 3, false},
		"left behind":  {script{"a\n" + exit3 + "b\n", ""}, []string{"a\nb\n"}, 3, true},
		"killed":       {script{"a"}, []string{"a"}, 0, false},
	} {
		var out strings.Builder
		var pieces []string
		s := stream{from: &c.reads, to: &out, redact: func(text string) string {
			pieces = append(pieces, text)
			return strings.ToUpper(text)
		}}
		held, err := s.copy()
		if err != nil || held != c.held || s.status != c.status {
			t.Errorf("%s: held %v, status %d, %v", name, held, s.status, err)
		}
		if !slices.Equal(pieces, c.pieces) || out.String() != strings.ToUpper(strings.Join(pieces, "")) {
			t.Errorf("%s: judged %q, and wrote %q", name, pieces, out.String())
		}
	}
}
