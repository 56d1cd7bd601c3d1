package judge

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ov-guard/ov/ov/internal/git"
)

const gitPatience = 2 * time.Second

// inGit returns a text that has those of a file's lines which Git holds: in its own staged or committed
// version, or in any other tracked file. What Git cannot say in time counts as not held.
func inGit(file string, lines []string) string {
	ctx, cancel := context.WithTimeout(context.Background(), gitPatience)
	defer cancel()
	repo, name := git.Repo{Dir: filepath.Dir(file)}, "./"+filepath.Base(file)
	saved, err := repo.Feed(ctx, ":"+name+"\nHEAD:"+name+"\n", "cat-file", "--batch")
	// With many lines, to search the whole index is quicker than to learn that there is no need.
	const few = 100
	missing := func(line string) bool { return !strings.Contains(saved, line) }
	if err != nil || len(lines) <= few && !slices.ContainsFunc(lines, missing) {
		return saved
	}
	// The values go in on stdin, where no other process sees them.
	elsewhere, _ := repo.Feed(ctx, strings.Join(lines, "\n"), "grep", "--cached", "-hoIF", "-f", "-", "--", ":/")
	return saved + "\n" + elsewhere
}
