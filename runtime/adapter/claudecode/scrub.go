package claudecode

import (
	_ "embed"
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

const scriptEnd = ": ov-scrub-ends\n"

// setScript puts ov's part into the script that precedes every Bash command, or where the module is live takes it out.
func (e *envelope) setScript() error {
	ev := e.Event()
	file := ev.Getenv("CLAUDE_ENV_FILE")
	if file == "" || !e.Command.Guards.Has(hookcmd.Redact) {
		return nil
	}
	// With less reach, the module does not see what a skill's commands print.
	if e.module == everyRequest {
		return replaceScript(file, "")
	}
	// The installed path is kept where there is one, since a link outlives an upgrade.
	self := os.Args[0]
	if !filepath.IsAbs(self) {
		self, _ = os.Executable()
	}
	args := hookcmd.Command{Agent: profile.ID, Scrub: true, Options: e.Command.Options}.Args()
	return replaceScript(file, strings.NewReplacer(
		"@OV@", shellword.Join(self), "@ARGS@", shellword.Join(args...), "@SESSION@", shellword.Join(ev.Session),
	).Replace(scrubScript))
}

// replaceScript keeps all of a file that is not ov's. A resumed session starts again with the same one.
func replaceScript(file, script string) error {
	old, _ := os.ReadFile(file)
	content := string(old)
	// The second start is that of a session which 0.1 began.
	for _, start := range [...]string{": ov-scrub-starts", "# ov: a failed command"} {
		for strings.Contains(content, start) {
			before, rest, _ := strings.Cut(content, start)
			_, after, _ := strings.Cut(rest, scriptEnd)
			content = before + after
		}
	}
	if content != "" && !strings.HasSuffix(content, "\n") && script != "" {
		content += "\n"
	}
	if content += script; content == string(old) {
		return nil
	}
	return os.WriteFile(file, []byte(content), 0o600)
}

// commandOutput is some of what a command has printed, which "ov relay" holds back until it has the reply.
type commandOutput struct {
	event *event.Event
	// unseen is set when the request has no output, as from the script of a session which 0.1 began.
	unseen bool
}

const restartNote = "\nov has been upgraded, and cannot check the output of failed commands in this session. " +
	"Ask the user to restart Claude Code.\n"

// decodeOutput reads the session, the shell's line and the output, which have a NUL between them.
func decodeOutput(request []byte, at event.Place) (adapter.Call, error) {
	session, rest, _ := strings.Cut(string(request), "\x00")
	line, printed, ok := strings.Cut(rest, "\x00")
	e := event.NewRun(at, ownCommand(line))
	e.Agent, e.Phase, e.Result = profile.ID, event.Outgoing, []event.Text{{Value: printed}}
	if !ok {
		return commandOutput{event: e, unseen: true}, verdict.ParseError
	}
	e.Session = session
	return commandOutput{event: e}, nil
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

func (c commandOutput) Event() *event.Event { return c.event }

func (c commandOutput) Abilities() verdict.Abilities {
	return verdict.Abilities{Stop: true, Edit: true}
}

// Reply prints what is to stand for the output, or nothing if that may pass as it is.
func (c commandOutput) Reply(o verdict.Outcome) adapter.Reply {
	if c.unseen && o.Decision == verdict.Deny {
		return adapter.Reply{Stdout: []byte(restartNote)}
	}
	if o.Decision == verdict.Deny {
		return adapter.Reply{Stdout: []byte(adapter.WithheldNote + o.Reason + "\n")}
	}
	for _, edited := range verdict.Apply(c.event.Result, o.Edits) {
		if o.Context != "" {
			edited += "\n" + o.Context + "\n"
		}
		return adapter.Reply{Stdout: []byte(edited)}
	}
	return adapter.Reply{}
}
