//go:build unix

package rewrite

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func addX(old []byte) ([]byte, error) { return append(slices.Clip(old), 'x'), nil }

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q, %v; want %q", path, got, err, want)
	}
}

func TestParallelWritersLoseNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "file")
	var writers sync.WaitGroup
	for range 50 {
		writers.Go(func() {
			if err := File(path, 0o600, addX); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	wantContent(t, path, strings.Repeat("x", 50))
	if left, _ := os.ReadDir(filepath.Dir(path)); len(left) != 1 {
		t.Errorf("left %v behind", left)
	}
}

func TestStartsAgainAfterAnotherProgramsWrite(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	must(t, File(path, 0o600, func(old []byte) ([]byte, error) {
		if old == nil {
			must(t, os.WriteFile(path, []byte("theirs "), 0o600))
		}
		return addX(old)
	}))
	wantContent(t, path, "theirs x")

	err := File(path, 0o600, func(old []byte) ([]byte, error) {
		return []byte("ours"), os.WriteFile(path, []byte(string(old)+"y"), 0o600)
	})
	if !errors.Is(err, errChanged) {
		t.Errorf("got %v", err)
	}
	wantContent(t, path, "theirs x"+strings.Repeat("y", maxAttempts))
}

func TestKeepsMode(t *testing.T) {
	for _, mode := range []os.FileMode{0o400, 0o640, 0o666} {
		path := filepath.Join(t.TempDir(), "file")
		must(t, errors.Join(os.WriteFile(path, nil, 0o600), os.Chmod(path, mode), File(path, 0o600, addX)))
		if info, err := os.Stat(path); err != nil || info.Mode() != mode {
			t.Errorf("got %v, %v; want %v", info.Mode(), err, mode)
		}
	}
}

func TestWritesThroughLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	// Neither link leads anywhere yet, and ".." must start from the real folder.
	must(t, errors.Join(os.MkdirAll("a/b", 0o700), os.Symlink("a/b", "folder"),
		os.Symlink("../new/real", "a/b/link"), os.Symlink("made", "dangling")))
	must(t, errors.Join(File("folder/link", 0o600, addX), File("folder/link", 0o600, addX),
		File("dangling/file", 0o600, addX)))
	wantContent(t, "a/new/real", "xx")
	wantContent(t, "made/file", "x")
	if _, err := os.Readlink("a/b/link"); err != nil {
		t.Error(err)
	}
}

func TestRefusesWhatIsNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, errors.Join(os.Mkdir("folder", 0o700), syscall.Mkfifo("pipe", 0o600), os.Symlink("loop", "loop"),
		os.Symlink("gone/../knot", "knot"), os.WriteFile("huge", nil, 0o600), os.Truncate("huge", maxSize+1)))
	for _, path := range []string{"folder", "pipe", "loop", "knot", "huge", "huge/below"} {
		if err := File(path, 0o600, addX); err == nil {
			t.Errorf("wrote %s", path)
		}
	}
}

func TestLockByFolder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file.lock")
	var holders sync.WaitGroup
	for range 10 {
		holders.Go(func() {
			defer LockByFolder(path)()
			if err := errors.Join(os.Mkdir(path+".inside", 0o700), os.Remove(path+".inside")); err != nil {
				t.Error("two holders at once:", err)
			}
		})
	}
	holders.Wait()

	// A dead process's lock is passed by, and is not ours to remove.
	must(t, errors.Join(os.Mkdir(path, 0o700), os.Chtimes(path, time.Unix(1, 0), time.Unix(1, 0))))
	LockByFolder(path)()
	must(t, os.Remove(path))
}
