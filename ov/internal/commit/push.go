package commit

import (
	"context"
	"slices"
	"strings"

	"github.com/ov-guard/ov/ov/internal/git"
)

const head = "HEAD"

// push takes every version of a file in the commits that no remote has.
func (l *load) push(s step) error {
	if s.has("d", "--delete") {
		return nil
	}
	tips := l.tipsOf(s)
	l.pushedTips = append(l.pushedTips, tips...)
	blobs, err := versionsIn(l.ctx, l.repo(s.dir), slices.Concat(tips, notShared()))
	l.pushed = append(l.pushed, blobs...)
	return err
}

// tipsOf returns the revisions that a push sends.
func (l *load) tipsOf(s step) []string {
	var named []string
	for _, refspec := range s.operands[min(1, len(s.operands)):] {
		if source, _, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":"); source != "" {
			named = append(named, source)
		}
	}
	var tips []string
	for _, name := range named {
		// A branch that this very command makes, or moves, ends at the tip.
		moved := name == head || name == l.rewound
		if moved || l.resolve(name) == "" {
			name = l.tip
		}
		tips = append(tips, name)
	}
	switch {
	case s.has("--all", "--branches", "--mirror"):
		tips = append(tips, "--branches")
	case s.has("--tags"):
		tips = append(tips, "--tags")
	case len(s.operands) < 2 || s.vague:
		tips = append(tips, l.tip)
	}
	return append(tips, l.merged...)
}

// versionsIn lists what the commits that args choose add or change. Of a merge, that is what neither parent has.
func versionsIn(ctx context.Context, repo git.Repo, args []string) ([]git.Blob, error) {
	log := []string{"log", "--format=", "--root", "-c", "--ignore-missing"}
	out, err := repo.Ask(ctx, slices.Concat(log, git.RawChanges(), args)...)
	if err != nil {
		return nil, err
	}
	return git.Blobs(out)
}

// resolve returns the commit that a revision names after the steps so far, or "" unless that is exactly one.
func (l *load) resolve(revision string) string {
	if rest, relative := strings.CutPrefix(revision, head); relative {
		revision = l.tip + rest
	}
	out, _ := l.repo(l.root).Ask(l.ctx, "rev-list", "--no-walk", "--end-of-options", revision, "--")
	if commits := strings.Fields(out); len(commits) == 1 {
		return commits[0]
	}
	return ""
}

// switchTo follows a checkout or a switch, whose last operand is the branch or the start of a new one.
func (l *load) switchTo(s step) {
	if len(s.operands) == 0 {
		return
	}
	if commit := l.resolve(s.operands[len(s.operands)-1]); commit != "" {
		l.tip, l.switched = commit, true
	}
}

// rewind follows a reset or an amendment, which is how a leak is taken out before a push. It reports whether it could.
func (l *load) rewind(revision string) bool {
	if l.committed || l.switched {
		return false // The revision would count from a commit that is not HEAD yet.
	}
	commit := l.resolve(revision)
	if commit == "" {
		return false
	}
	branch, _ := l.repo(l.root).Ask(l.ctx, "symbolic-ref", "--short", head)
	l.tip, l.base, l.rewound = commit, commit, strings.TrimSpace(branch)
	return true
}
