// Package commit judges git add, commit and push by what they would really take. Only what is new counts.
package commit

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/ov/internal/git"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/runtime/guard"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// patience leaves the hook time to answer with an ask.
const patience = 3 * time.Second

// Check is the part of the secrets guard that asks Git.
func Check(call *facts.Call, settings guard.Settings) []verdict.Verdict {
	if call.Phase != event.BeforeTool || !call.Does(event.Run) || !call.Runs("git") {
		return nil
	}
	steps := stepsOf(call)
	if !slices.ContainsFunc(steps, step.takes) {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return check(ctx, call, steps, settings)
}

func check(ctx context.Context, call *facts.Call, steps []step, settings guard.Settings) []verdict.Verdict {
	search := &searcher{ctx: ctx, scanner: settings.Scanner(call.Place)}
	search.credentials = call.Credentials(settings.AddedCredential)
	search.scanner.Known = call.Secrets

	var verdicts []verdict.Verdict
	for root, own := range byRepository(steps) {
		if !slices.ContainsFunc(own, step.takes) {
			continue
		}
		l := &load{ctx: ctx, root: root, tip: head}
		l.staged, l.files, l.sources = map[string]bool{}, map[string]bool{}, map[string]string{}
		found, err := l.judge(own, search)
		// Any other failure is one that Git will meet too, such as a path outside the repository.
		if len(found) == 0 && (errors.Is(err, errTooMuch) || ctx.Err() != nil) {
			found = append(found, tooLarge())
		}
		verdicts = append(verdicts, found...)
	}
	return verdicts
}

// byRepository groups the steps by the root of their work tree, which may be one that a step makes.
func byRepository(steps []step) map[string][]step {
	groups := map[string][]step{}
	for _, s := range steps {
		root := rootOf(s.dir, groups)
		if s.verb == "init" {
			root = location.Join(s.dir, cmp.Or(append(s.operands, ".")...))
		}
		if root != "" {
			groups[root] = append(groups[root], s)
		}
	}
	return groups
}

// rootOf returns the nearest folder at or above dir that is a repository or has steps, or "".
func rootOf(dir string, groups map[string][]step) string {
	for below := ""; dir != below; dir, below = filepath.Dir(dir), dir {
		if groups[dir] != nil || dirs.IsRepository(dir) {
			return dir
		}
	}
	return ""
}

func (l *load) judge(steps []step, search *searcher) (verdicts []verdict.Verdict, err error) {
	if !dirs.IsRepository(l.root) {
		lent, done, err := git.Lend(l.ctx, l.root)
		if err != nil {
			return nil, err
		}
		defer done()
		l.env = lent.Env
	}
	for _, s := range steps {
		err = errors.Join(err, l.follow(s))
	}
	maps.Copy(l.files, l.staged)
	repo := l.repo(l.root)
	search.root = l.root

	err = errors.Join(err, search.inFiles(l.files, l.sources), search.inBlobs(repo, l.blobs))
	if leaks := search.takeNew(repo, l.history); len(leaks) > 0 {
		const what = "This would put a credential into Git, and so into every clone"
		v := stop(leaks, search.scanner, what, unstageAdvice)
		if l.guessed {
			v.Decision = verdict.Ask
		}
		verdicts = append(verdicts, v)
	}
	err = errors.Join(err, search.inBlobs(repo, l.pushed))
	if leaks := search.takeNew(repo, l.history); len(leaks) > 0 {
		const what = "This would push a commit that holds a credential"
		verdicts = append(verdicts, stop(leaks, search.scanner, what, rewriteAdvice))
	}
	return verdicts, err
}
