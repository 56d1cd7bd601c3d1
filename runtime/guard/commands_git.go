package guard

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

var gitRules = []Rule{
	{
		ID: "git-discard", Guard: hookcmd.Commands, Decision: verdict.Ask,
		Summary: "This would discard uncommitted changes from before your last prompt, or commits kept nowhere else.",
		SafeWay: "Use `git stash`, which can be undone, or `git reset --keep`, which refuses to lose changes.",
		Stops:   []string{"git reset --hard", "git checkout -- .", "git switch -f main"},
		Passes:  []string{"git reset --soft HEAD~1", "git restore --staged .", "cd docs && git checkout ."},
		applies: touch.discardsWork,
	},
	{
		ID: "git-discard-file", Guard: hookcmd.Commands, Decision: verdict.Ask,
		Summary: "This would discard uncommitted changes in many files, the user's as well as yours.",
		SafeWay: "Use `git stash push -- PATH`, which can be undone, or take back your own edit with the Edit tool.",
		Stops:   []string{"git checkout -- src", "git diff --name-only | xargs git restore"},
		Passes:  []string{"git checkout main", "git restore docs", "git restore src/app.js"},
		applies: func(t touch) bool {
			if t.How == effect.Untracked {
				return t.discardsWork()
			}
			return t.Destroys() && !t.savedByName() && t.losesWork()
		},
	},
	{
		ID: "git-clean", Guard: hookcmd.Commands, Decision: verdict.Ask,
		Summary: "This would delete untracked files, which Git cannot bring back.",
		SafeWay: "List them with `git clean -n` and remove the ones that you made, or use `git stash -u`.",
		Stops:   []string{"git clean -fdx"},
		Passes:  []string{"git clean -nd", "git clean -fdx dist", "git clean -fd docs"},
		applies: func(t touch) bool {
			// Git removes the whole ignored folder around a path, so the loss decides whether one file is meant.
			alone := func() bool { return slices.Equal(t.call.LossOf(t.Touch).Files, []string{t.Actual}) }
			return t.discardsWork() && (t.Machine != effect.Local || !t.savedByName() || !alone())
		},
	},
	{
		ID: "git-drop-saved", Guard: hookcmd.Commands, Decision: verdict.Ask,
		Summary: "This would drop a stash, an unmerged branch, or the records that Git recovers lost work from.",
		SafeWay: "Use `git branch -d` or `git stash pop`, which drop only what is safe, or leave it in place.",
		Stops:   []string{"git branch -D feature", "git stash clear", "git reflog expire --expire=now --all"},
		Passes:  []string{"git branch -d feature", "git stash pop", "git gc"},
		applies: func(t touch) bool {
			return t.worthKeeping() && (t.Detail == "" || t.Machine != effect.Local || t.losesWork())
		},
	},
	{
		ID: "git-rewrite-history", Guard: hookcmd.Commands, Decision: verdict.Ask,
		Summary: "This would rewrite all of the repository's history.",
		SafeWay: "Try it on a fresh clone in a temporary directory first.",
		Stops:   []string{"git filter-repo --path big.bin --invert-paths"},
		Passes:  []string{"git rebase origin/main", "git commit --amend --no-edit"},
		applies: touch.worthKeeping,
	},
	{
		ID: "git-force-push", Guard: hookcmd.Commands, Decision: verdict.Ask,
		Summary: "This would overwrite or delete history on the remote.",
		SafeWay: "Push to a new branch, or use `--force-with-lease` on a branch of your own.",
		Stops:   []string{"git push --force", "git push origin +main", "git push origin --delete main"},
		Passes:  []string{"git push -u origin fix", "git push --force-with-lease origin fix"},
	},
}

// worthKeeping reports whether the effect is done anywhere but in scratch space.
func (t touch) worthKeeping() bool { return !t.In(location.Scratch) }

// discardsWork judges a discard by what would be lost. Where there is no looking, it takes the worst.
func (t touch) discardsWork() bool {
	if t.Machine != effect.Local || strings.Contains(t.Actual, effect.Unknown) {
		return !t.Disposable()
	}
	return t.Destroys() && (t.losesWork() || t.Operation != "git-clean" && !t.call.Disk.Exists(t.Actual))
}

// savedByName reports whether the effect is on one named file, which undo takes care of.
func (t touch) savedByName() bool {
	c := t.call
	return c.Witness != nil && c.Witness.Saves() && c.Named(t.Touch) && !c.credentials.NeverStored(t.Actual)
}
