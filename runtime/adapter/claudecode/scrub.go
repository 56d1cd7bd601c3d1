package claudecode

import (
	_ "embed"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/shellword"
	"github.com/ov-guard/ov/shared/verdict"
)

//go:embed scrub.sh
var scrubScript string

// Upkeep implements adapter.Upkeeper. It has the session's shells redact the output of failed commands.
func (e *envelope) Upkeep() []verdict.Verdict {
	if e.event.Phase != event.SessionStart || !e.command.Guards.Has(hookcmd.Redact) {
		return nil
	}
	return []verdict.Verdict{{Task: func(v *verdict.Verdict) {
		if err := e.armScrubber(); err != nil {
			v.Notice = "ov cannot redact the output of failed commands in this session: " + err.Error()
		}
	}}}
}

// armScrubber adds to the script that the client puts before every Bash command.
func (e *envelope) armScrubber() error {
	envFile := e.event.Getenv("CLAUDE_ENV_FILE")
	if envFile == "" {
		return nil
	}
	// The installed path is kept where there is one, since a link outlives an upgrade.
	self := os.Args[0]
	if !filepath.IsAbs(self) {
		self, _ = os.Executable()
	}
	args := hookcmd.Command{Agent: profile.ID, Scrub: true, Options: e.command.Options}.Args()
	script := strings.NewReplacer(
		"@OV@", shellword.Join(self), "@ARGS@", shellword.Join(args...), "@SESSION@", shellword.Join(e.event.Session),
	).Replace(scrubScript)
	if earlier, _ := os.ReadFile(envFile); strings.Contains(string(earlier), script) {
		return nil // A resumed or compacted session starts again with the same file.
	}
	file, err := os.OpenFile(envFile, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString("\n" + script)
	return errors.Join(err, file.Close())
}

const (
	maxFailedOutput = 128 << 20
	// failedPiece is the size of the pieces, each within the scanner's limit, in which the output is judged.
	failedPiece = 8 << 20
)

// failedCommand is the event that the client does not send: the end of a Bash
// call that failed. Its output is the file behind stdout, which is rewritten in place.
type failedCommand struct {
	event   *event.Event
	output  *os.File
	openErr error
}

// decodeFailed reads what the script above writes to ov.
func decodeFailed(request []byte, at event.Place) (adapter.Call, error) {
	session, line, _ := strings.Cut(string(request), "\n")
	c := &failedCommand{event: event.NewRun(at, ownCommand(line))}
	c.event.Agent, c.event.Phase, c.event.Session = profile.ID, event.AfterTool, session
	c.event.RawResult = adapter.Encode(object{"stdout": ""})
	c.output, c.openErr = reopen(os.Stdout)
	if c.openErr != nil {
		return c, nil
	}
	var whole strings.Builder
	size, err := io.Copy(&whole, io.LimitReader(c.output, maxFailedOutput+1))
	if size > maxFailedOutput {
		return c, verdict.TooLarge
	}
	for output := whole.String(); output != ""; {
		piece := output[:min(len(output), failedPiece)]
		if end := strings.LastIndexByte(piece, '\n'); len(piece) < len(output) && end >= 0 {
			piece = piece[:end+1]
		}
		c.event.Result = append(c.event.Result, event.Text{Value: piece, Path: []any{"stdout"}})
		output = output[len(piece):]
	}
	return c, err
}

// ownCommand returns the agent's command from the line that the client builds
// around it, where it is the last single-quoted argument of an eval.
func ownCommand(line string) string {
	const quoteInQuotes, opening = `'"'"'`, " && eval '"
	unquoted := strings.ReplaceAll(line, quoteInQuotes, "\x00")
	start := strings.LastIndex(unquoted, opening)
	if start < 0 {
		return line
	}
	command, _, _ := strings.Cut(unquoted[start+len(opening):], "'")
	return strings.ReplaceAll(command, "\x00", "'")
}

func (c *failedCommand) Event() *event.Event { return c.event }

func (c *failedCommand) Abilities() verdict.Abilities {
	return verdict.Abilities{Stop: true, Edit: true}
}

func (c *failedCommand) Reply(o verdict.Outcome) adapter.Reply {
	switch {
	case c.openErr != nil:
		message := "ov: scrub rewrites the file that its output goes to: " + c.openErr.Error() + "\n"
		return adapter.Reply{Stderr: []byte(message), Status: 1}
	case o.Decision == verdict.Deny:
		return adapter.Reply{Stdout: []byte(adapter.WithheldNote + o.Reason + "\n"), To: c}
	case len(o.Edits) == 0:
		return adapter.Reply{}
	}
	pieces := make([]string, len(c.event.Result))
	for i, text := range c.event.Result {
		pieces[i] = text.Value
	}
	for i, edited := range verdict.Apply(c.event.Result, o.Edits) {
		pieces[i] = edited
	}
	if o.Context != "" {
		pieces = append(pieces, "\n", o.Context, "\n")
	}
	return adapter.Reply{Stdout: []byte(strings.Join(pieces, "")), To: c}
}

// Write empties the output first, so that a full disk loses it rather than keeps the value.
func (c *failedCommand) Write(content []byte) (int, error) {
	err := c.output.Truncate(0)
	n, writeErr := c.output.WriteAt(content, 0)
	return n, errors.Join(err, writeErr)
}

// reopen opens for reading and writing the regular file that a write-only stream goes to.
func reopen(stream *os.File) (*os.File, error) {
	if info, err := stream.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, errors.New("that is not a regular file")
	}
	path, err := pathOf(stream)
	if err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_RDWR, 0)
}
