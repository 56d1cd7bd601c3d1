//go:build e2e

package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ov-guard/ov/e2e/harness"
)

// The chores here change what hooks remember between calls, while other hooks run.

// rotatePassword stores a new value, which the very next call must know.
func (u *hardUser) rotatePassword(ov runner, round int) error {
	password := fmt.Sprintf("marble-otter-%06d", round)
	if err := os.WriteFile(u.Path(".env.local"), []byte("ROTATED_PASSWORD="+password+"\n"), 0o644); err != nil {
		return err
	}
	shown := hardCall{tool: "Bash", input: harness.Input{"command": "./app"}, output: "saw " + password}
	shown.reply = "ROTATED_PASSWORD"
	return u.check(ov, shown, "rotated")
}

// raceForAllowance allows a call once, and then makes it from many hooks at the same time.
func (u *hardUser) raceForAllowance(ov runner) error {
	stopped := hardCall{tool: "Bash", input: harness.Input{"command": "docker compose down -v"}}
	event, envelope := stopped.envelope(u.Project, "raced")
	if _, err := ov(envelope, "hook", "claude-code", event); err != nil {
		return err
	}
	last, err := ov("", "log", "--rule", "volume-destroy", "--decision", "ask", "--last", "1", "--json")
	var record struct{ ID string }
	if err := errors.Join(err, json.Unmarshal([]byte(last), &record)); err != nil {
		return err
	}
	if _, err := ov("", "allow", record.ID); err != nil {
		return err
	}

	const racers = 16
	var asked, passed atomic.Int32
	var hooks sync.WaitGroup
	for range racers {
		hooks.Go(func() {
			switch reply, err := ov(envelope, "hook", "claude-code", event); {
			case err == nil && passes(reply):
				passed.Add(1)
			case strings.Contains(reply, "volume-destroy"):
				asked.Add(1)
			}
		})
	}
	hooks.Wait()
	if passed.Load() != 1 || asked.Load() != racers-1 {
		return fmt.Errorf("of %d hooks with one allowance, %d passed and %d asked", racers, passed.Load(), asked.Load())
	}
	return nil
}

// saveWork changes a file within a call, so that there is always a snapshot to take.
func (u *hardUser) saveWork(ov runner, round int) error {
	return u.duringCall(ov, "./generate", fmt.Sprint("work", round), func() error {
		return os.WriteFile(u.Path("work.txt"), []byte(fmt.Sprint("round ", round)), 0o644)
	})
}

// duringCall does what a command would, between its two hooks.
func (u *hardUser) duringCall(ov runner, command, id string, effect func() error) error {
	before := hardCall{tool: "Bash", input: harness.Input{"command": command}}
	after := before
	after.output = "done"
	err := errors.Join(u.check(ov, before, id), effect())
	event, envelope := after.envelope(u.Project, id)
	_, afterErr := ov(envelope, "hook", "claude-code", event)
	return errors.Join(err, afterErr)
}

// checkUndo wants the store of snapshots to work after all that it has been through, and to hold no credential file.
func (u *hardUser) checkUndo(ov runner) {
	u.t.Helper()
	work := u.Read("work.txt")
	remove := func() error { return os.Remove(u.Path("work.txt")) }
	if err := u.duringCall(ov, "rm work.txt", "lost", remove); err != nil {
		u.t.Error(err)
	}
	if u.OV("undo", "--yes"); u.Read("work.txt") != work {
		u.t.Error("undo brought back another version of the work")
	}
	const everyBlob = `for objects in $(find ~/.local/state/ov/undo -name objects); do
		GIT_OBJECT_DIRECTORY=$objects git cat-file --batch-all-objects --batch; done`
	stored := u.Run("sh", "-c", everyBlob).Stdout
	if !strings.Contains(stored, work) || strings.Contains(stored, "PASSWORD=") {
		u.t.Error("the snapshots lack the work, or hold a credential file")
	}
}
