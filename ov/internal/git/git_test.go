package git_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/ov-guard/ov/ov/internal/git"
)

func TestRunsNothingOfTheRepositoryAndLeavesItsIndex(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("HOME", t.TempDir())
	setUp := exec.Command("sh", "-ec", `git init -q; echo a >a; echo 'a filter=x' >.gitattributes; git add .
		git config filter.x.clean 'touch .git/filtered; cat'; git config filter.x.required true
		git config core.fsmonitor 'touch .git/watched'; touch -t 200101010000 a`)
	setUp.Dir = dir
	if out, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	traces := func() (count int) {
		for _, name := range []string{"filtered", "watched"} {
			if _, err := os.Stat(filepath.Join(dir, ".git", name)); err == nil {
				count++
			}
		}
		return count
	}
	index := func() string {
		content, _ := os.ReadFile(filepath.Join(dir, ".git", "index"))
		return string(content)
	}
	before := index()

	out, err := git.Repo{Dir: dir}.Ask(t.Context(), "status", "--porcelain", "-z")
	if err != nil || len(git.Fields(out)) != 2 || traces() != 0 || index() != before {
		t.Errorf("got %q, %v, with %d programs run", out, err, traces())
	}
	if err := exec.Command("git", "-C", dir, "status").Run(); err != nil || traces() != 2 {
		t.Errorf("plain Git, the control, ran %d programs: %v", traces(), err)
	}
}

func TestDeadline(t *testing.T) {
	ctx, cancel := context.WithDeadline(t.Context(), time.Time{})
	defer cancel()
	if _, err := (git.Repo{Dir: t.TempDir()}).Ask(ctx, "version"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
