package undo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/ov/internal/git"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/shared/dirs"
)

const (
	noticeSuffix   = ".notice"
	tooLargeNotice = "ov: this project holds over 1 GiB, so `ov undo` covers only its untracked and newest files."
)

func lossNotice(id int, lost []finding) string {
	files, them := "1 file", "it"
	if len(lost) > 1 {
		files, them = strconv.Itoa(len(lost))+" files", "them"
	}
	what := "ov: a call deleted or overwrote " + files + " with uncommitted work."
	unsaved := len(slices.DeleteFunc(slices.Clone(lost), func(f finding) bool { return f.Before.Blob != "" }))
	switch unsaved {
	case 0:
		return fmt.Sprintf("%s If that was not meant, `ov undo %d --yes` brings %s back.", what, id, them)
	case len(lost):
		return fmt.Sprintf("%s Credential and huge files are not saved; `ov undo %d` names %s.", what, id, them)
	}
	return fmt.Sprintf("%s If that was not meant, `ov undo %d --yes` brings back all but %d.", what, id, unsaved)
}

// tell leaves a line for a session's next hook.
func (s *Store) tell(session, line string) error {
	name := filepath.Join(sessionsDir, session+noticeSuffix)
	earlier, _ := os.ReadFile(s.path(name))
	return s.replace(name, append(earlier, line+"\n"...))
}

// takeNotice returns what a session has yet to be told.
func (s *Store) takeNotice(session string) string {
	file := s.path(sessionsDir, session+noticeSuffix)
	notice, err := os.ReadFile(file)
	if err != nil || os.Remove(file) != nil {
		return ""
	}
	return strings.TrimSpace(string(notice))
}

// mayBeUnsaved reports whether a file holds work of which Git may have no copy.
func (s *Store) mayBeUnsaved(file string, r row, turn facts.Turn) bool {
	changed := turn.Unsaved[file] || time.Unix(0, r.modified).After(turn.Start)
	if !r.Mode.IsRegular() || r.Size == 0 || r.tracked && !changed {
		return false
	}
	return !location.ByProduct(file) && !location.Layout{Home: string(s.home), Project: s.Project}.Generated(file)
}

// mostCompared bounds the files whose two versions are read to tell a rewrite from an edit.
const mostCompared = 200

// lostWork returns the findings that are worth a word: work that is gone, and is nowhere else.
func (s *Store) lostWork(ctx context.Context, r *report) (lost []finding) {
	if r.Kind != Command && r.Kind != Writing {
		return nil
	}
	turn, moved := s.turn(r.Session), map[string]bool{}
	for _, f := range r.found {
		moved[f.After.Blob] = f.After.Blob != ""
	}
	var ids []string
	for _, f := range r.found {
		file := string(f.Path)
		own := !turn.Start.IsZero() && !turn.Unsaved[file] && time.Unix(0, f.was.modified).After(turn.Start)
		madeAgain := !f.was.tracked && f.After.Size > 0
		switch {
		case !s.mayBeUnsaved(file, f.was, turn), moved[f.Before.Blob], f.Grew:
		case own && (f.visible || madeAgain): // The agent knows what it does with its own files.
		default:
			lost, ids = append(lost, f), append(ids, f.Before.Blob, f.After.Blob)
		}
	}
	inGit, blobs, compared := s.inProjectsGit(ctx, ids), s.readBlobs(ctx), 0
	defer func() { _ = blobs.close() }() // A notice is not worth a failure.
	return slices.DeleteFunc(lost, func(f finding) bool {
		switch {
		case inGit[f.Before.Blob]:
			return true
		case f.After.Size == 0, f.was.tracked && inGit[f.After.Blob]: // It is gone, empty or reverted.
			return false
		}
		compared++
		return compared > mostCompared || !rewritten(blobs, f.Change)
	})
}

// rewritten reports whether most of a file's lines are gone.
func rewritten(blobs blobReader, c Change) bool {
	before, beforeErr := blobs.get(c.Before.Blob)
	after, afterErr := blobs.get(c.After.Blob)
	kept, balance := map[string]bool{}, 0
	for line := range bytes.Lines(after) {
		kept[string(bytes.TrimSpace(line))] = true
	}
	for line := range bytes.Lines(before) {
		if kept[string(bytes.TrimSpace(line))] {
			balance++
		} else {
			balance--
		}
	}
	return errors.Join(beforeErr, afterErr) == nil && balance < 0
}

// inProjectsGit returns those of the blobs that the project's own repository has, in a commit or a stash.
func (s *Store) inProjectsGit(ctx context.Context, ids []string) map[string]bool {
	found := map[string]bool{}
	if len(ids) == 0 || !dirs.IsRepository(s.Project) {
		return found
	}
	out, _ := git.Repo{Dir: s.Project}.Feed(ctx, strings.Join(ids, "\n")+"\n", "cat-file", "--batch-check")
	for line := range strings.Lines(out) {
		id, rest, _ := strings.Cut(line, " ")
		found[id] = strings.HasPrefix(rest, "blob")
	}
	return found
}

// mostWatched is how many files a hook looks at to learn, with no process, that a call has done harm.
const mostWatched = 24

// saveWatch picks files from all over the unsaved work.
func (s *Store) saveWatch(rows manifest, turn facts.Turn) error {
	var watch []byte
	count := 0
	for file, r := range rows { // in random order
		if count < mostWatched && s.mayBeUnsaved(file, r, turn) {
			watch = fmt.Appendf(watch, "%d %s\x00", r.Size, file)
			count++
		}
	}
	return s.replace(watchFile, watch)
}

// harmed reports whether a watched file has gone or shrunk.
func (s *Store) harmed() bool {
	watch, _ := os.ReadFile(s.path(watchFile))
	return slices.ContainsFunc(git.Fields(string(watch)), func(record string) bool {
		number, file, _ := strings.Cut(record, " ")
		size, _ := strconv.ParseInt(number, 10, 64)
		info, err := os.Lstat(file)
		return statefile.Absent(err) || err == nil && info.Size() < size
	})
}
