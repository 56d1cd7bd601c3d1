package scan

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/ov-guard/ov/ov/internal/git"
	"github.com/ov-guard/ov/shared/dirs"
)

// ignored is the set of the files and directories that Git ignores. A tracked file is never among them.
type ignored map[string]bool

// askIgnored asks Git what it ignores under dir, so that every rule means exactly what it
// means to Git. Outside a repository, an empty one is lent for the question.
func askIgnored(dir string, inRepository bool) (ignored, error) {
	ctx, repo := context.Background(), git.Repo{Dir: dir}
	if !inRepository {
		absolute, err := filepath.Abs(dir)
		if err != nil {
			return nil, err
		}
		lent, done, err := git.Lend(ctx, absolute)
		if err != nil {
			return nil, err
		}
		defer done()
		repo = lent
	} else if !dirs.IsRepository(dir) {
		// A user who names an ignored directory wants all of it scanned.
		if _, err := repo.Ask(ctx, "check-ignore", "--quiet", "."); err == nil {
			return ignored{}, nil
		}
	}
	list, err := repo.Ask(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	rules := ignored{}
	for name := range strings.SplitSeq(list, "\x00") {
		rules[filepath.Join(dir, name)] = true
	}
	return rules, err
}
