package dirs

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func TestProjects(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		err = os.CopyFS(root, fstest.MapFS{
			".git/HEAD":                          {},
			"app/.git/worktrees/topic/commondir": {Data: []byte("../..\n")},
			"app/.git/modules/lib/HEAD":          {},
			"app/lib/.git":                       {Data: []byte("gitdir: ../.git/modules/lib\n")},
			"topic/.git":                         {Data: []byte("gitdir: " + root + "/app/.git/worktrees/topic\r\n")},
			"link":                               {Data: []byte("app"), Mode: os.ModeSymlink},
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	for dir, want := range map[string]string{
		"app/src/deep": "app",
		"topic/src":    "app",
		"link/src":     "app",
		"app/lib/src":  "app/lib",
		"notes":        "notes",
	} {
		if got := ProjectKey(Home(root).ProjectRoot(filepath.Join(root, dir))); got != filepath.Join(root, want) {
			t.Errorf("%s belongs to %s, want %s", dir, got, want)
		}
	}
}
