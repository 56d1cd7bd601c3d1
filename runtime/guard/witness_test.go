package guard_test

import (
	"io/fs"
	"os/exec"
	"time"

	"github.com/ov-guard/ov/runtime/facts"
)

// witness asks the real Git, and knows of no prompt, so all unsaved work is older.
type witness struct{}

func (witness) Git(dir string, args ...string) (string, error) {
	git := exec.Command("git", args...)
	git.Dir, git.Env = dir, []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_OPTIONAL_LOCKS=0"}
	out, err := git.Output()
	return string(out), err
}

func (witness) Turn() facts.Turn { return facts.Turn{} }

func (witness) Born(_ string, info fs.FileInfo) time.Time { return info.ModTime() }

func (witness) Saves() bool { return true }
