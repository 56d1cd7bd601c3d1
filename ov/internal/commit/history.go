package commit

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/ov/internal/git"
)

// history is what makes a leak old: being anywhere in the tree of one of
// commits, or in an earlier version of its own file that refs lead to.
type history struct{ commits, refs []string }

// history returns what the repository has, or for a command that pushes, what its remotes have.
func (l *load) history() history {
	list := func(args ...string) []string {
		out, _ := l.repo(l.root).Ask(l.ctx, slices.Concat([]string{"rev-list", "--ignore-missing"}, args)...)
		return strings.Fields(out)
	}
	if l.pushedTips == nil {
		parents := list("--no-walk", head, "MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD", "--")
		return history{parents, []string{head, "--branches", "--tags", "--remotes"}}
	}
	h := history{refs: []string{"--remotes"}}
	unshared := list(slices.Concat([]string{"--boundary"}, l.pushedTips, notShared())...)
	if len(unshared) == 0 {
		h.commits = list(slices.Concat([]string{"--no-walk"}, l.pushedTips, []string{"--"})...)
	}
	for _, line := range unshared {
		if commit, isBoundary := strings.CutPrefix(line, "-"); isBoundary {
			h.commits = append(h.commits, commit)
		}
	}
	return h
}

func notShared() []string { return []string{"--not", "--remotes", "--"} }

// takeNew returns the leaks found so far that are not history. What Git cannot say counts as new.
func (s *searcher) takeNew(repo git.Repo, past func() history) []leak {
	leaks := s.leaks
	s.leaks = nil
	if len(leaks) == 0 {
		return nil
	}
	h := past()
	for _, commit := range h.commits {
		leaks = s.notIn(repo, commit, leaks)
	}
	return s.notInEarlierVersions(repo, h.refs, leaks)
}

func (s *searcher) notIn(repo git.Repo, commit string, leaks []leak) []leak {
	var lines []string
	for _, l := range leaks {
		if l.value != "" {
			lines = append(lines, longestLine(l.value))
		}
	}
	var held string
	if lines != nil {
		// The values go in on stdin, where no other process sees them.
		held, _ = repo.Feed(s.ctx, strings.Join(lines, "\n"), "grep", "-hoaF", "-f", "-", commit, "--", ":/")
	}
	return slices.DeleteFunc(leaks, func(l leak) bool {
		if l.value == "" {
			_, err := repo.Ask(s.ctx, "cat-file", "-e", commit+":"+l.file)
			return err == nil
		}
		return strings.Contains(held, longestLine(l.value))
	})
}

// notInEarlierVersions spares what a squash or a revert brings back, and old values in text that Git cannot search.
func (s *searcher) notInEarlierVersions(repo git.Repo, refs []string, leaks []leak) []leak {
	const mostFiles, mostCommits = 200, 200
	var specs []string
	for _, l := range leaks {
		specs = append(specs, ":(literal)"+l.file)
	}
	if specs = slices.Compact(specs); len(specs) == 0 || len(specs) > mostFiles {
		return leaks
	}
	limits := []string{"--full-history", "--max-count=" + strconv.Itoa(mostCommits)}
	versions, _ := versionsIn(s.ctx, repo, slices.Concat(limits, refs, []string{"--"}, specs))
	_ = s.inBlobs(repo, versions)
	old := map[[2]string]bool{}
	for _, l := range s.leaks {
		old[[2]string{l.file, l.value}] = true
	}
	s.leaks = nil
	return slices.DeleteFunc(leaks, func(l leak) bool { return old[[2]string{l.file, l.value}] })
}

func longestLine(value string) string {
	lines := strings.FieldsFunc(value, func(r rune) bool { return r == '\n' || r == '\r' })
	return slices.MaxFunc(append(lines, ""), func(a, b string) int { return len(a) - len(b) })
}

// Holds returns those of the values that the last commit has in a file which is not named as a credential file.
// What Git cannot say in time counts as not held.
func Holds(dir string, values []string) (held []string) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	out, _ := git.Repo{Dir: dir}.Feed(ctx, strings.Join(values, "\n"), "grep", "-zoIF", "-f", "-", head, "--", ":/")
	for line := range strings.Lines(out) {
		name, value, _ := strings.Cut(strings.TrimPrefix(line, head+":"), "\x00")
		if sensitive.CredentialOdds(filepath.Join(dir, name)) == sensitive.Unlikely {
			held = append(held, strings.TrimSuffix(value, "\n"))
		}
	}
	return held
}
