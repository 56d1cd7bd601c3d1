package allowance

import (
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/ov-guard/ov/shared/dirs"
)

func TestParallelHooksAgreeOnTheKey(t *testing.T) {
	home := dirs.Home(t.TempDir())
	fingerprints := make([]string, 16)
	var running sync.WaitGroup
	for i := range fingerprints {
		running.Go(func() { fingerprints[i], _ = Of(home, "/project").Fingerprint("value") })
	}
	running.Wait()
	other, err := Of(dirs.Home(t.TempDir()), "/project").Fingerprint("value")
	for _, f := range fingerprints {
		if f == "" || f != fingerprints[0] || f == other || err != nil {
			t.Fatalf("got %q, and %q, %v in another home", fingerprints, other, err)
		}
	}
}

func TestAFingerprintCannotNameAnotherFile(t *testing.T) {
	if err := Of(dirs.Home(t.TempDir()), "/project").Add("id", "rule", []string{"../key"}); err == nil {
		t.Error("it was accepted")
	}
}

// The fixture is the folder of a user who allowed one value in /home/dev/project.
func TestStoredFormats(t *testing.T) {
	home := dirs.Home(t.TempDir())
	if err := os.CopyFS(home.Data(), os.DirFS("testdata/v1")); err != nil {
		t.Fatal(err)
	}
	set := Of(home, "/home/dev/project")
	list, err := set.List()
	listed := err == nil && len(list) == 1 && list[0].Rule == "github-token"
	tooWide := set.Has("other") || Of(home, "/elsewhere").Has("accepted")
	if !listed || !set.Has("accepted") || tooWide {
		t.Fatalf("format 1 reads as %+v, %v", list, err)
	}
	if err := os.WriteFile(set.path(list[0].Fingerprint), []byte(`{"version":2}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := set.List(); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Errorf("a newer format gave %v", err)
	}
}
