package undo

import (
	"context"
	"io/fs"
	"slices"
	"time"

	"github.com/ov-guard/ov/ov/internal/git"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// How long after its start a hook gives up on each thing. It must answer within five seconds.
const (
	waitLimit = 2 * time.Second
	gitLimit  = 3500 * time.Millisecond
	copyLimit = 4300 * time.Millisecond
)

// Keeper is undo's part in one hook call. It is the call's facts.Witness.
type Keeper struct {
	// Refusal is CannotSave as the policy leaves it, or the zero Verdict.
	Refusal verdict.Verdict
	// AddedCredential is as in guard.Settings.
	AddedCredential func(path string) (layer string)

	call    *facts.Call
	on      bool
	start   time.Time
	refused bool

	lazyStore *Store
	lazyTurn  *facts.Turn
}

// For returns the keeper of a call. If snapshots are not on, it only asks Git.
func For(call *facts.Call, on bool) *Keeper {
	return &Keeper{call: call, on: on && call.Home != "" && call.Project != "", start: time.Now()}
}

func (k *Keeper) store() *Store {
	if k.lazyStore == nil {
		k.lazyStore = At(k.call.Home, k.call.Disk.Resolve(k.call.Project))
	}
	return k.lazyStore
}

func (k *Keeper) settle(revive bool) bool { return k.store().settle(k.start.Add(waitLimit), revive) }

// Git implements facts.Witness.
func (k *Keeper) Git(dir string, args ...string) (string, error) {
	ctx, cancel := context.WithDeadline(context.Background(), k.start.Add(gitLimit))
	defer cancel()
	return git.Repo{Dir: dir}.Ask(ctx, args...)
}

// Born implements facts.Witness.
func (k *Keeper) Born(file string, info fs.FileInfo) time.Time { return born(file, info) }

// Saves implements facts.Witness.
func (k *Keeper) Saves() bool { return k.on && k.store().writable() && !k.store().has(failedFile) }

// Turn implements facts.Witness. A call with no session, as in "ov check", gets the project's newest.
func (k *Keeper) Turn() facts.Turn {
	if k.lazyTurn == nil {
		k.lazyTurn = &facts.Turn{}
		// Until the last prompt's note has been dealt with, the turn on disk is the one before.
		if k.Saves() && (!k.store().awaitsPrompt() || k.settle(false)) {
			session := ""
			if k.call.Session != "" {
				session = k.session()
			}
			*k.lazyTurn = k.store().turn(session)
		}
	}
	return *k.lazyTurn
}

func (s *Store) awaitsPrompt() bool {
	return slices.ContainsFunc(s.names(queueDir), func(name string) bool {
		n, _ := readNote(s.path(queueDir, name), nil)
		return n.Kind == prompted
	})
}

func (k *Keeper) session() string { return digest(k.call.Session) }

// caller starts the names of the notes of one agent or subagent, whose calls follow one another.
func (k *Keeper) caller() string { return k.session() + digest(k.call.Subagent) }

// noteName takes in the start of the arguments, since some agents give their calls no ids.
func (k *Keeper) noteName() string {
	arguments := k.call.RawInput[:min(len(k.call.RawInput), 1<<10)]
	return k.caller() + digest(k.call.CallID+string(arguments))
}

// CannotSave is the verdict on a call that would destroy work which undo could not bring back.
func CannotSave() verdict.Verdict {
	return verdict.Verdict{
		Decision: verdict.Ask, Guard: hookcmd.Undo.String(), Rule: verdict.CannotSave,
		Reason: "ov (" + verdict.CannotSave + "): This would destroy uncommitted work that `ov undo` could not " +
			"bring back, since it is too large, holds a credential, or saving has failed.",
		Advice: "Move the files aside instead, or commit them first.",
	}
}

// Check returns the refusal if the call would destroy work that is known not to be savable.
func (k *Keeper) Check() []verdict.Verdict {
	if !k.on || k.call.Phase != event.BeforeTool || k.Refusal.Rule == "" {
		return nil
	}
	files, unsavable := k.atStake()
	failing := len(files) > 0 && !k.Saves()
	k.refused = unsavable || failing && k.losesWork()
	if k.refused {
		return []verdict.Verdict{k.Refusal}
	}
	return nil
}

func (k *Keeper) losesWork() bool {
	return slices.ContainsFunc(k.call.Touches(), func(t *facts.Touch) bool {
		return t.Destroys() && (k.call.LossOf(t).Work || k.call.LossOf(t).Unknown)
	})
}
