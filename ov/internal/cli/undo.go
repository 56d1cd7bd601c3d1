package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ov-guard/ov/ov/internal/judge"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/ov/internal/undo"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
)

// undoer is one run of "ov undo".
type undoer struct {
	cmd    *cobra.Command
	store  *undo.Store
	here   *facts.Call
	redact func(string) string

	yes, force, list, diff, clear, background bool
}

func undoCommand() *cobra.Command {
	var u undoer
	cmd := &cobra.Command{
		Use:   "undo [ID] [PATH...]",
		Short: "Bring back files that an agent deleted or overwrote",
		Long: "Show what the latest call that deleted or overwrote something did, and on a yes bring those\n" +
			"files back. Later work stays. An undo can itself be undone.",
		Example: "  ov undo\n  ov undo --list\n  ov undo 12 --diff\n  ov undo 12 src/billing --yes",
		RunE: func(cmd *cobra.Command, args []string) error {
			u.cmd = cmd
			return u.run(args)
		},
	}
	cmd.Flags().BoolVarP(&u.yes, "yes", "y", false, "do not ask first")
	cmd.Flags().BoolVar(&u.force, "force", false, "also replace files that have changed since, after saving them")
	cmd.Flags().BoolVar(&u.list, "list", false, "list the calls that can be undone")
	cmd.Flags().BoolVar(&u.diff, "diff", false, "show what would change, and change nothing")
	cmd.Flags().BoolVar(&u.clear, "clear", false, "empty this project's store of snapshots")
	backgroundFlag(cmd, &u.background)
	cmd.MarkFlagsMutuallyExclusive("list", "diff", "clear")
	return cmd
}

func (u *undoer) run(args []string) error {
	at, err := here()
	if err != nil {
		return err
	}
	if u.background && len(args) == 1 {
		at.Launch = args[0]
		u.open(at.In(args[0]), undo.At(at.Home, args[0]))
		return u.store.Work()
	}
	if len(args) > 0 && (u.list || u.clear) {
		return withHint(errors.New("--list and --clear take no ID or path"), "See `ov undo --help`.")
	}
	store := undo.Around(at.Home, new(facts.Disk).Resolve(at.Dir))
	if store == nil {
		say(u.cmd, "There are no snapshots of this project. The hooks take them; `ov doctor` checks those.")
		return u.nothingDone()
	}
	u.open(at, store)
	if u.clear {
		if err := store.Clear(); err != nil {
			return err
		}
		say(u.cmd, "Removed the snapshots of %s.", printable(store.Project))
		return nil
	}
	if err := store.Refresh(); errors.Is(err, statefile.ErrNewer) {
		return err
	} else if err != nil {
		warn(u.cmd, "the latest changes could not be saved: %v", err)
	}
	if u.list {
		return u.printList()
	}
	return u.undo(args)
}

// nothingDone is the answer when there is nothing to work on, which only an undo takes amiss.
func (u *undoer) nothingDone() error {
	if u.list || u.clear {
		return nil
	}
	return exitFound
}

func (u *undoer) open(at event.Place, store *undo.Store) {
	u.store, u.here = store, facts.Of(&event.Event{Place: at})
	settings := policy.At(at).Under(hookcmd.Defaults()).Tunings(u.here)[0].Settings
	scanner := settings.Scanner(at).Eager()
	scanner.Known = judge.SecretsOnce(at)
	u.redact = scanner.Redact
	// Each file gets fresh facts, since they remember the disk and this process changes it.
	store.IsCredential = func(file string) bool {
		return facts.Of(u.here.Event).Credentials(settings.AddedCredential).NeverStored(file)
	}
}

func (u *undoer) undo(args []string) error {
	entry, paths, err := u.pick(args)
	if err != nil {
		return err
	}
	if entry == nil {
		say(u.cmd, "No call has deleted or overwritten anything here.")
		return exitFound
	}
	steps := u.store.Plan(entry, paths, u.force)
	say(u.cmd, "%s", printable(strings.Join(heading(entry), "  ")))
	if len(steps) == 0 {
		say(u.cmd, "Nothing to bring back: the files are as they were before it. `ov undo --list` shows other calls.")
		return nil
	}
	if u.diff {
		u.printSteps(slices.DeleteFunc(slices.Clone(steps), isClear))
		return u.store.Preview(steps, u.printDiff)
	}
	if !u.yes {
		u.printSteps(steps)
		if !slices.ContainsFunc(steps, isClear) {
			return exitFound
		}
		if !confirmed(u.cmd, "Undo this?") {
			say(u.cmd, "Nothing was changed. `ov undo %d --yes` does not ask.", entry.ID)
			return nil
		}
	}
	steps, redo, err := u.store.Restore(entry, paths, u.force)
	if err != nil {
		return withHint(err, "Nothing was changed, since what is there now could not be saved first.")
	}
	left := slices.DeleteFunc(slices.Clone(steps), isClear)
	if u.yes {
		u.printSteps(steps)
	} else {
		u.printSteps(left)
	}
	if len(left) == len(steps) {
		return exitFound
	}
	done := "Restored " + countOf(len(steps)-len(left), "file") + "."
	if redo != nil {
		done += fmt.Sprintf(" `ov undo %d` takes that back.", redo.ID)
	}
	say(u.cmd, "%s", done)
	return nil
}

func isClear(step undo.Step) bool { return step.Obstacle == nil }

// pick returns the entry that args name, and their paths. With paths and no id, it is the latest that changed them.
func (u *undoer) pick(args []string) (entry *undo.Entry, paths []string, err error) {
	const hint = "`ov undo --list` shows what can be undone."
	if len(args) == 0 {
		return u.store.Latest(), nil, nil
	}
	entries := u.store.Entries()
	if id, notID := strconv.Atoi(args[0]); notID == nil {
		if entry, err = u.store.Entry(id); statefile.Absent(err) {
			return nil, nil, withHint(fmt.Errorf("this project has no snapshot %d", id), hint)
		}
		args = args[1:]
		if err != nil || len(args) == 0 {
			return entry, nil, err
		}
		entries = slices.Values([]*undo.Entry{entry})
	}
	for _, arg := range args {
		paths = append(paths, u.here.Disk.ResolveParent(u.here.Absolute(arg)))
	}
	for entry := range entries {
		if !slices.ContainsFunc(paths, func(path string) bool { return !entry.Touches(path) }) {
			return entry, paths, nil
		}
	}
	return nil, nil, withHint(fmt.Errorf("no such call changed %s", strings.Join(args, " and ")), hint)
}
