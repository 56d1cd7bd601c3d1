package guard

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/verdict"
)

const explanation = redact.MarkerInProse + " stands where ov hid a credential from you; the #tag tells values apart. " +
	"The real value is still there, so programs that use it work. Do not try to reveal it. " +
	"Copy a marker exactly when you rewrite the file that it came from, and ov puts the value back. " +
	"If an edit over one is not found, leave the marker out of the edit, or write the whole file. " +
	"It works in no other file, command or URL. To use the value there, put it in the vault " +
	"(vault_create_secret with `file` and `line`) and run the command with vault_run or `ov run`."

// explanationLife is how long a session's note is kept. Losing one costs only a repeat.
const explanationLife = 7 * 24 * time.Hour

func (c *call) explainedDir() string { return filepath.Join(c.Home.State(), "explained") }

// explainedNote is an empty file that says the marker has been explained in this agent's context.
func (c *call) explainedNote() string {
	return filepath.Join(c.explainedDir(), dirs.Digest(c.Session+"/"+c.Subagent, 12))
}

// explained has a redaction say what the marker means, the first time in an agent's context.
func (c *call) explained(v verdict.Verdict) verdict.Verdict {
	earlier := v.Task
	v.Context = explanation
	v.Task = func(v *verdict.Verdict) {
		earlier(v)
		if !c.firstExplanation() {
			v.Context = ""
		}
	}
	return v
}

// firstExplanation reports whether the model has yet to be told what the marker means.
func (c *call) firstExplanation() bool {
	if c.Home == "" || c.Session == "" || os.MkdirAll(c.explainedDir(), 0o700) != nil {
		return true
	}
	note, err := os.OpenFile(c.explainedNote(), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err == nil {
		_ = note.Close()
	}
	return !errors.Is(err, fs.ErrExist)
}

// forgetExplanations runs when a session starts, which it does again after its context is cleared or compacted.
func forgetExplanations(c *call) []verdict.Verdict {
	if c.Home == "" {
		return nil
	}
	return []verdict.Verdict{verdict.Later(c.removeNotes)}
}

func (c *call) removeNotes() {
	_ = os.Remove(c.explainedNote()) // There may be none.
	dirs.Sweep(c.explainedDir(), explanationLife)
}
