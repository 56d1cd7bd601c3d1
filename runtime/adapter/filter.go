package adapter

import (
	"os"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/shell"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/shellword"
	"github.com/ov-guard/ov/shared/verdict"
)

// Some clients send the output of a command that is still running with no hook. Such a command
// is piped through "ov filter AGENT SESSION FLAGS". It keeps its spelling, so the client's rules still forbid it.
const (
	// FilterWord is that command's name.
	FilterWord = "filter"
	// ExitMark precedes the exit status and a newline, which follow the command's output down the pipe.
	ExitMark = "\x00" + exitWord

	exitWord    = "ov-exit "
	filterStart = "{ (:; "
	// shieldedStart keeps the rest of the pipeline alive when the command signals its whole group.
	shieldedStart = "trap '' TERM; { (trap - TERM; "
	filterPipe    = "\n); printf '\\000" + exitWord + "%d\\n' $?; } 2>&1 | "
)

// filterEnd is what follows a command that is filtered.
func (e *Envelope) filterEnd() string {
	self, _ := os.Executable()
	words, flags := []string{self, FilterWord, string(e.event.Agent), e.event.Session}, e.Command.Args()[3:]
	return filterPipe + shellword.Join(append(words, flags...)...)
}

// Filtered returns the edits that pipe the call's command through the filter, or else the outcome's own.
// Use it only where nothing needs approval: the client would no longer see a command that the user has allowed.
func (e *Envelope) Filtered(o verdict.Outcome) []verdict.Edit {
	redacts := e.Command.Guards.Has(hookcmd.Redact) && !e.Command.Monitor
	runs := e.event.Class == event.ShellTool && e.event.Does(event.Run) && o.Decision < verdict.Ask
	if !redacts || !runs || e.Input.Raw() == nil || len(o.Edits) > 0 {
		return o.Edits
	}
	index, command := e.command()
	// In a pipeline $$ is another process, and a client looks for apply_patch by its place.
	signalsItself := strings.Contains(command, "$$") && strings.Contains(command, "kill")
	if signalsItself || strings.Contains(command, "apply_patch") || !shell.IsComplete(command) {
		return nil
	}
	start := filterStart
	if strings.Contains(command, "kill") {
		start = shieldedStart
	}
	return []verdict.Edit{
		{Text: index, With: start},
		{Text: index, Start: len(command), End: len(command), With: e.filterEnd()},
	}
}

// Unfilter undoes Filtered before Interpret, since later hooks are shown the command as it was rewritten.
func (e *Envelope) Unfilter() {
	index, command := e.command()
	rest, ok := cutFilterStart(command)
	if !ok || e.Input.Raw() == nil {
		return
	}
	inner, ok := strings.CutSuffix(rest, e.filterEnd())
	if !ok || !shell.IsComplete(inner) {
		return
	}
	edit := verdict.Edit{Text: index, End: len(command), With: inner}
	if original, err := ReadMember(e.Input.Rewritten([]verdict.Edit{edit})); err == nil {
		e.Input = *original
	}
}

// Unfiltered returns a command from a transcript as the model wrote it.
func Unfiltered(command string) string {
	rest, ok := cutFilterStart(command)
	if end := strings.LastIndex(rest, filterPipe); ok && end >= 0 {
		return rest[:end]
	}
	return command
}

func cutFilterStart(command string) (string, bool) {
	if rest, ok := strings.CutPrefix(command, shieldedStart); ok {
		return rest, true
	}
	return strings.CutPrefix(command, filterStart)
}

// command returns the argument "command" and its index.
func (e *Envelope) command() (int, string) {
	for i, text := range slices.Backward(e.Input.Texts) {
		if len(text.Path) == 1 && text.Path[0] == "command" {
			return i, text.Value
		}
	}
	return -1, ""
}
