package undo

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// Upkeep returns the task that does the saving and the telling, for a call that is not denied.
// summary returns the call as one redacted line.
func (k *Keeper) Upkeep(summary func() string) []verdict.Verdict {
	phase := k.call.Phase
	isPrompt := phase == event.Prompt && !k.call.Notification
	aboutTool := phase == event.BeforeTool || phase == event.AfterTool
	if !k.on || !InOV || !isPrompt && !aboutTool {
		return nil
	}
	task := func(v *verdict.Verdict) {
		var err error
		kind := kindOf(k.call)
		switch {
		case isPrompt:
			err = k.prompted()
		case kind == "":
		case phase == event.AfterTool:
			err = k.after(kind, summary)
		default:
			err = k.before(k.note(kind, summary))
			if (err != nil || !k.Saves()) && !k.refused && k.losesWork() {
				*v = k.Refusal
				v.Lift = verdict.Never // Allowances have been looked at by now.
			}
		}
		v.Context = k.store().takeNotice(k.session())
		if v.Notice = v.Context; isPrompt || kind != "" {
			v.Notice = strings.TrimSpace(v.Notice + "\n" + k.failureNotice(err))
		}
	}
	return []verdict.Verdict{{Task: task}}
}

func (k *Keeper) prompted() error {
	s, name := k.store(), k.session()+"-prompt"
	s.enqueueOpen(k.session())
	for _, other := range s.names(openDir) {
		if strings.HasPrefix(other, k.session()) {
			_ = os.Remove(s.path(openDir, other)) // Pruning gets what stays.
		}
	}
	n := note{Call: Call{Kind: prompted, Time: time.Now()}, Session: k.session()}
	if err := s.leave(name, n, k.start); err != nil {
		return err
	}
	return k.hand(name)
}

// hand queues a note for the background process.
func (k *Keeper) hand(name string) error {
	if err := k.store().enqueue(name); err != nil {
		return err
	}
	_, err := k.store().wake()
	return err
}

// before has the call wait for a snapshot in flight, and copies what it visibly destroys.
func (k *Keeper) before(n note) error {
	s, name := k.store(), k.noteName()
	deadline := k.start.Add(copyLimit)
	s.dropIfRepeated(name)
	s.enqueueOpen(k.caller())
	isNew := !s.has(manifestFile)
	if isNew && !s.busy() {
		// No prompt has been heard of here.
		first := note{Call: Call{Kind: Between, Time: n.Time}, Session: n.Session}
		if err := s.leave(name, first, deadline); err != nil {
			return err
		}
		_ = s.enqueue(name) // Otherwise the call's own note takes its place.
	}
	files, _ := k.atStake()
	if len(files) == 0 && isNew {
		s.settle(deadline, true) // Until the first snapshot is whole, there is nothing to go back to.
	} else {
		k.settle(true)
	}
	n.Folders = foldersOf(files)
	err := s.leave(name, n, deadline, files...)
	if errors.Is(err, syscall.ENOSPC) {
		s.fail(err)
	}
	return err
}

// after starts the call's snapshot. It waits for that only if the call has plainly done harm, so as to say so at once.
func (k *Keeper) after(kind Kind, summary func() string) error {
	s, name := k.store(), k.noteName()
	switch {
	case s.has(filepath.Join(openDir, name)):
	case s.has(filepath.Join(openDir, name+seen)):
		name += seen
	default:
		// Not every agent gives a call the same id twice, or tells of it beforehand.
		open := s.names(openDir)
		isOwn := func(other string) bool {
			return strings.HasPrefix(other, k.caller()) && !strings.HasSuffix(other, seen)
		}
		n := k.note(kind, summary)
		n.Unheralded = true
		if i := slices.IndexFunc(open, isOwn); i >= 0 {
			name = open[i]
		} else if err := s.leave(name, n, k.start); err != nil {
			return err
		}
	}
	harmed := kind != Editing && s.harmed()
	err := k.hand(name)
	if err == nil && harmed {
		k.settle(true)
	}
	return err
}

func (k *Keeper) note(kind Kind, summary func() string) note {
	call := Call{Kind: kind, Time: time.Now(), Agent: string(k.call.Agent), Summary: summary()}
	n := note{Call: call, Session: k.session()}
	for _, t := range k.call.Touches() {
		if t.Is(effect.Write, effect.Delete) && t.In(location.InProject) {
			n.Paths = append(n.Paths, Path(t.Actual))
		}
	}
	return n
}

// failureNotice says that saving has failed, once in a session.
func (k *Keeper) failureNotice(err error) string {
	s := k.store()
	// A file that cannot be read, or is slow to, says nothing of the store.
	about, _ := errors.AsType[*fs.PathError](err)
	aboutOwnFile := about != nil && !location.Within(about.Path, s.dir) && !location.Within(s.dir, about.Path)
	if err == nil || aboutOwnFile || errors.Is(err, os.ErrDeadlineExceeded) {
		cause, missing := os.ReadFile(s.path(failedFile))
		if missing != nil {
			return ""
		}
		err = errors.New(cmp.Or(string(cause), "the disk is full"))
	}
	// The store may be the very thing that cannot be written.
	marks := []string{
		s.path(sessionsDir, k.session()+".told"), filepath.Join(os.TempDir(), "ov-"+digest(s.dir+k.session())),
	}
	for _, mark := range marks {
		if _, err := os.Lstat(mark); err == nil {
			return ""
		}
	}
	marked := slices.ContainsFunc(marks, func(mark string) bool { return os.Mkdir(mark, 0o700) == nil })
	if !marked && k.call.Phase != event.Prompt {
		return ""
	}
	cause, _, _ := strings.Cut(err.Error(), "\n")
	return "ov cannot save snapshots for `ov undo`: " + cause + ". Until that is mended, destructive calls ask."
}
