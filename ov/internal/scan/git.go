package scan

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/ov/internal/git"
)

// ignored is the set of the files and directories that Git ignores. A tracked file is never among them.
type ignored map[string]bool

// askIgnored asks Git what it ignores under dir, so that every rule means exactly what it
// means to Git. Outside a repository, an empty one is lent for the question.
func askIgnored(dir string, inRepository bool) (ignored, error) {
	// Git sets these for its hooks, and they would name that repository whatever dir is.
	environment := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"}, name)
	})
	ask := func(args ...string) (string, error) {
		cmd := git.Command(args...)
		cmd.Dir, cmd.Env = dir, environment
		return git.Output(cmd)
	}
	if !inRepository {
		empty, err := os.MkdirTemp("", "ov-scan-")
		if err != nil {
			return nil, err
		}
		defer func() { _ = os.RemoveAll(empty) }() // It holds nothing of the user's.
		if _, err := ask("init", "--quiet", "--bare", "--template=", empty); err != nil {
			return nil, err
		}
		environment = append(environment, "GIT_DIR="+empty, "GIT_WORK_TREE=.")
	} else if !IsRepository(dir) {
		// A user who names an ignored directory wants all of it scanned.
		if _, err := ask("check-ignore", "--quiet", "."); err == nil {
			return ignored{}, nil
		}
	}
	list, err := ask("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	rules := ignored{}
	for name := range strings.SplitSeq(list, "\x00") {
		rules[filepath.Join(dir, name)] = true
	}
	return rules, err
}

// IsRepository reports whether dir is the root of a Git work tree.
func IsRepository(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}
