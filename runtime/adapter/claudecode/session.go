package claudecode

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
)

// reach is how much ov's module sees of a session.
type reach uint8

const (
	noModule reach = iota
	// resultsOnly is what an organisation's guard leaves it: results and prompts, but no attachment and no request.
	resultsOnly
	everyRequest
)

// announcement holds what the module last said of itself: its client's process id, and its reach.
const announcement = ".module"

// reachOf returns the reach of the module in the client that started this hook. A session may be resumed in another.
func reachOf(e *event.Event) reach {
	file := notesOf(e).path(announcement)
	announced, err := os.ReadFile(file)
	if err != nil || e.Phase == event.SessionStart && isStale(file) {
		return noModule
	}
	switch client := e.Getenv("CLAUDE_PID"); string(announced) {
	case client + " requests\n":
		return everyRequest
	case client + " results\n":
		return resultsOnly
	}
	return noModule
}

// isStale reports whether an announcement is too old to be for the session start that follows it.
// In containers, each client may have the same process id.
func isStale(file string) bool {
	info, err := os.Stat(file)
	return err != nil || time.Since(info.ModTime()) > 10*time.Second
}

// announce is for a process that the module has started.
func announce(e *event.Event, reach string) {
	line := strconv.Itoa(os.Getppid()) + " " + reach
	file := notesOf(e).path(announcement)
	if old, _ := os.ReadFile(file); string(old) == line+"\n" {
		_ = os.Chtimes(file, time.Time{}, time.Now()) // A hook may be reading it.
		return
	}
	notesOf(e).take(announcement)
	notesOf(e).add(announcement, line)
}

// trustModule drops the refusals that stand in for a redaction which the module makes.
func (e *envelope) trustModule() {
	ev := e.Event()
	if ev.Notification {
		ev.Input, ev.Actions = []event.Text{{}}, nil // A prompt always has one text.
	}
	if ev.Getenv("CLAUDE_CODE_USE_BEDROCK") != "" {
		return // Its tokens are counted in a request that cannot be rewritten.
	}
	for i := range ev.Actions {
		ev.Actions[i].ExposedFrom = 0
	}
}

// notes is the start of the paths of the lists that one session's hooks keep. It is empty if they cannot keep any.
type notes string

// receipts lists the calls whose results the hook passed as they were, which the module need not carry again.
const receipts = ".receipts"

// ifMarked ends the receipt of a redacted result. Another hook's reply may displace ours,
// so it counts only if the module sees a marker, of which the original had none.
const ifMarked = " if marked"

// notices lists what the next hook is to tell the user, since the client shows no answer to a change of settings.
const notices = ".notices"

// noteLife is how long a list outlasts its last entry.
const noteLife = 7 * 24 * time.Hour

func notesDir(home dirs.Home) string { return filepath.Join(home.State(), "sessions") }

func notesOf(e *event.Event) notes {
	if e.Home == "" || e.Session == "" || strings.ContainsAny(e.Session, `/\`) {
		return ""
	}
	return notes(notesDir(e.Home) + string(filepath.Separator) + e.Session)
}

func (n notes) path(list string) string {
	if n == "" {
		return ""
	}
	return string(n) + list
}

// add appends a line to a list, if it can.
func (n notes) add(list, line string) {
	if n == "" {
		return
	}
	open := func() (*os.File, error) { return os.OpenFile(n.path(list), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600) }
	file, err := open()
	if err != nil && os.MkdirAll(filepath.Dir(string(n)), 0o700) == nil {
		file, err = open()
	}
	if err == nil {
		_, _ = file.WriteString(line + "\n")
		_ = file.Close()
	}
}

func (n notes) has(list, line string) bool {
	content, _ := os.ReadFile(n.path(list))
	return slices.Contains(strings.Split(string(content), "\n"), line)
}

// take returns a list, and empties it.
func (n notes) take(list string) string {
	content, err := os.ReadFile(n.path(list))
	if err == nil {
		_ = os.Remove(n.path(list))
	}
	return strings.TrimSpace(string(content))
}

// forgetOldNotes looks through the lists once a day at most.
func forgetOldNotes(home dirs.Home) {
	if home == "" {
		return
	}
	stamp := filepath.Join(notesDir(home), "swept")
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()) < 24*time.Hour {
		return
	}
	dirs.Sweep(notesDir(home), noteLife)
	_ = os.WriteFile(stamp, []byte("\n"), 0o600)
}
