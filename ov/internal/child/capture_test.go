//go:build unix

package child

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/ov-guard/ov/detectors/mask"
)

func script(dir, text string) Command {
	return Command{
		Argv: []string{"sh", "-c", text}, Dir: dir,
		Variables: []string{"WORDS=open sesame"}, Masks: []mask.Secret{{Value: "open sesame", Replacement: "***"}},
	}
}

// lifeline makes a FIFO for processes to hold. Opening it waits for the first of them,
// and reading it to its end for the last to die.
func lifeline(t *testing.T) (dir string, open func() *os.File) {
	t.Helper()
	dir = t.TempDir()
	if err := syscall.Mkfifo(filepath.Join(dir, "alive"), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir, func() *os.File {
		file, err := os.Open(filepath.Join(dir, "alive"))
		if err != nil {
			t.Error(err)
		}
		return file
	}
}

func TestCapture(t *testing.T) {
	got, err := Capture(t.Context(), script("/", `cat; echo "$WORDS in $PWD"; printf 'open \377' >&2; exit 3`), 100)
	if want := (Result{Status: 3, Stdout: "*** in /\n", Stderr: "open \ufffd"}); err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestLongOutputIsCutAfterMasking(t *testing.T) {
	got, err := Capture(t.Context(), script("", `echo first; yes "$WORDS" | head -n 100000; echo last`), 20)
	want := "first\n***\n\n[399991 bytes left out]\n\n***\nlast\n"
	if err != nil || got.Stdout != want || !got.Truncated {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestCancellingEndsTheWholeGroup(t *testing.T) {
	t.Parallel()
	dir, open := lifeline(t)
	ctx, cancel := context.WithCancel(t.Context())
	alive := make(chan *os.File)
	go func() {
		file := open()
		cancel()
		alive <- file
	}()
	got, err := Capture(ctx, script(dir, `echo begun; (trap "" TERM; exec sleep 600 >alive 2>&1) & wait`), 100)
	if err != nil || !got.Interrupted || got.Status != 128+int(syscall.SIGTERM) || got.Stdout != "begun\n" {
		t.Errorf("got %+v, %v", got, err)
	}
	_, _ = io.ReadAll(<-alive) // The test hangs if sleep is still there.
}

func TestWhatIsLeftOnTheOutputIsEnded(t *testing.T) {
	t.Parallel()
	dir, open := lifeline(t)
	alive := make(chan *os.File)
	go func() { alive <- open() }()
	got, err := Capture(t.Context(), script(dir, `exec 3>alive; sleep 600 & printf open`), 100)
	if want := (Result{Stdout: "open", LeftBehind: true}); err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
	_, _ = io.ReadAll(<-alive)
}

func TestHalfAValueFromAKilledCommandIsDropped(t *testing.T) {
	for ending, want := range map[string]string{"exit": "say open sesa", "kill -9 $$": "say "} {
		got, err := Capture(t.Context(), script("", "printf 'say open sesa'; "+ending), 100)
		if err != nil || got.Stdout != want {
			t.Errorf("after %s: got %+v, %v", ending, got, err)
		}
	}
}

func TestStartErrorIsMasked(t *testing.T) {
	command := script("", "")
	command.Argv = []string{"open sesame"}
	_, err := Capture(t.Context(), command, 100)
	if err == nil || !strings.HasPrefix(err.Error(), `cannot run "***": command not found`) {
		t.Errorf("got %v", err)
	}
}
