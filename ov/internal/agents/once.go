package agents

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/runtime/hook"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

const (
	receiptVersion = 1
	// receiptLife is how long the user may take over a question before the second hook asks it again.
	receiptLife = 10 * time.Minute
	sessionLife = 7 * 24 * time.Hour
)

// receipt is what the first of two hooks leaves for the second. It holds nothing of the call.
type receipt struct {
	statefile.Format
	Entry    event.Agent      `json:"entry"`
	Options  string           `json:"options"`
	Decision verdict.Decision `json:"decision"`
	Edited   bool             `json:"edited"`
	Time     time.Time        `json:"time"`
}

// Once wraps the judge of the hook that is installed for entry, so that a call which an agent shows to both
// its own hook and an imported one is asked about and logged once. A hook stands down only on
// proof that the other has answered this very call; with none, or if anything fails, it judges.
func Once(entry event.Agent, judge hook.Judge) hook.Judge {
	return func(r hook.Request) hook.Answer {
		dir := sharedSession(entry, r.Event())
		if dir == "" || r.Failure != "" {
			return judge(r)
		}
		// The hooks may run side by side.
		if unlock, err := statefile.Lock(filepath.Join(dir, "lock")); err == nil {
			defer unlock()
		}
		path := filepath.Join(dir, digestOf(r.Event()))
		own := receipt{Entry: entry, Options: fmt.Sprint(r.Options), Time: time.Now()}
		first, isSecond := takeReceipt(path, entry)
		silence := hook.Answer{Reply: r.Reply(verdict.Outcome{})}
		letThroughAsItIs := first.Decision < verdict.Deny && !first.Edited
		if isSecond && first.Options == own.Options && letThroughAsItIs {
			return silence
		}

		answer := judge(r)
		outcome := verdict.Fit(answer.Verdicts, r.Abilities())
		own.Decision, own.Edited = outcome.Decision, len(outcome.Edits) > 0
		switch {
		case !isSecond:
			own.leave(path)
			if e := *r.Event(); own.Edited && e.Phase == event.BeforeTool {
				// A hook that runs after this one is shown the call as it was edited.
				e.Input, own.Edited = slices.Clone(e.Input), false
				for i, edited := range verdict.Apply(r.Event().Input, outcome.Edits) {
					e.Input[i].Value = edited
				}
				own.leave(filepath.Join(dir, digestOf(&e)))
			}
		case own.Decision == verdict.Ask && first.Decision == verdict.Ask && !own.Edited:
			return silence
		case own.Decision == first.Decision:
			answer.Verdicts = nil // The reply is repeated, but not the record.
		}
		return answer
	}
}

// sharedSession returns the folder of a session in which an imported hook runs, or "".
// That hook makes it, so an agent's own hook pays for receipts only where there are two.
func sharedSession(entry event.Agent, e *event.Event) string {
	_, imports := Adapter(e.Agent).(adapter.Importer)
	leavesTrace := e.Home != "" && e.Session != "" && e.Session != hookcmd.CanarySession
	if !imports || !leavesTrace {
		return ""
	}
	dir := filepath.Join(e.Home.State(), "receipts", dirs.Digest(string(e.Agent)+" "+e.Session, 12))
	if _, err := os.Stat(dir); err == nil {
		return dir
	}
	if entry == e.Agent {
		return ""
	}
	dirs.Sweep(filepath.Dir(dir), sessionLife)
	return dir
}

// leave does not wait for the disk: a lost receipt costs only a repeat.
func (r receipt) leave(path string) {
	r.Version = receiptVersion
	_ = os.WriteFile(path, adapter.Encode(r), 0o600)
}

// takeReceipt removes the receipt at path, and reports whether the other hook left it just now.
func takeReceipt(path string, entry event.Agent) (r receipt, ok bool) {
	if statefile.Load(path, receiptVersion, &r) != nil || os.Remove(path) != nil {
		return r, false
	}
	return r, r.Entry != entry && time.Since(r.Time).Abs() < receiptLife
}

// digestOf names a call by what both hooks are told of it.
func digestOf(e *event.Event) string {
	sum := sha256.New()
	// Only a server's tool has the same name for both.
	_, _ = fmt.Fprintf(sum, "%d %q %q %q", e.Phase, e.CallID, e.Dir, cmp.Or(string(e.Class), e.Tool))
	for _, text := range e.Input {
		_, _ = fmt.Fprintf(sum, "%q %d %s", text.Key(), len(text.Value), text.Value)
	}
	for _, text := range e.Result {
		if text.Role == event.Content {
			_, _ = io.WriteString(sum, text.Value)
		}
	}
	return hex.EncodeToString(sum.Sum(nil)[:12])
}
