package review

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/ov-guard/ov/ov/internal/review/model"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

const (
	ledgerVersion = 1
	nameSize      = 16
	ledgerLife    = 30 * 24 * time.Hour
)

// ledger is a folder that holds one session's count of calls and its verdicts.
// It takes no lock and syncs nothing: a verdict that is lost is asked for again.
type ledger string

func ledgerOf(home dirs.Home, session string) ledger {
	return ledger(filepath.Join(home.State(), "review", dirs.Digest(session, nameSize)))
}

// countCall adds a call and returns its number. Each is one byte appended to a
// file, so parallel hooks get different numbers.
func (l ledger) countCall() (int64, error) {
	if err := os.MkdirAll(string(l), 0o700); err != nil {
		return 0, err
	}
	tally, err := os.OpenFile(filepath.Join(string(l), "calls"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	defer tally.Close()
	_, writeErr := tally.WriteString(".")
	number, err := tally.Seek(0, io.SeekCurrent)
	if number == 1 {
		dirs.Sweep(filepath.Dir(string(l)), ledgerLife)
	}
	return number, errors.Join(writeErr, err)
}

type storedVerdict struct {
	statefile.Format
	Decision verdict.Decision `json:"decision"`
	Reason   string           `json:"reason"`
}

// verdictKey is the same for the same call, under the same requests, put to the same
// model. It is made from the call as it is: two that differ may be alike once redacted.
func verdictKey(config model.Config, e *event.Event, requests []string) string {
	asked := []any{config, instructions, e.Dir, e.Project, e.Tool, decode(e.RawInput), requests}
	return dirs.Digest(encode(asked), nameSize)
}

func (l ledger) file(key string) string { return filepath.Join(string(l), key+".json") }

func (l ledger) recall(key string) (Outcome, bool) {
	var stored storedVerdict
	err := statefile.Load(l.file(key), ledgerVersion, &stored)
	return Outcome{Decision: stored.Decision, Rule: "reused", Reason: stored.Reason}, err == nil
}

func (l ledger) remember(key string, o Outcome) {
	stored := storedVerdict{statefile.Format{Version: ledgerVersion}, o.Decision, o.Reason}
	_ = os.WriteFile(l.file(key), []byte(encode(stored)), 0o600)
}
