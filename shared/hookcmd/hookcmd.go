// Package hookcmd is the installed hook command line. The installer builds it
// and the runtime parses it, so the two cannot disagree.
package hookcmd

import (
	"errors"
	"slices"
	"strings"

	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// CanarySession is the session id of the calls that "ov doctor" makes. They are judged, but leave no trace.
const CanarySession = "ov-doctor"

var phaseWords = [...]string{
	event.BeforeTool:   "pre-tool-use",
	event.AfterTool:    "post-tool-use",
	event.Prompt:       "user-prompt-submit",
	event.SessionStart: "session-start",
	event.Permission:   "permission-request",
	event.Outgoing:     "outgoing",

	event.SettingsChange: "config-change",
}

const scrubWord = "scrub"

// ErrUnknownEvent means that the command line names no hook event, so no reply has the right shape.
var ErrUnknownEvent = errors.New("the hook event must be one of " + strings.Join(phaseWords[:], ", "))

// Options are the choices that every hook event takes.
type Options struct {
	BlockAt verdict.Severity
	Guards  Guards
	// Monitor logs what the user's own guards would have done, and stops nothing.
	Monitor bool
}

// Defaults returns the options of a command line that gives none.
func Defaults() Options {
	return Options{BlockAt: verdict.DefaultThreshold, Guards: AllGuards}
}

// Command is one hook command line.
type Command struct {
	Agent event.Agent
	Phase event.Phase
	// Scrub marks a call on some of a command's output, which "ov relay" makes where no hook would see it.
	Scrub bool
	Options
}

// Is reports whether args, the words after the program's name, are a hook call.
func Is(args []string) bool {
	return len(args) >= 2 && args[0] == "hook" && agent.ByID(event.Agent(args[1])) != nil
}

// Args returns the words after the program's name.
func (c Command) Args() []string {
	args := []string{"hook", string(c.Agent), phaseWords[c.Phase]}
	if c.Scrub {
		args[2] = scrubWord
	}
	return append(args, c.Flags()...)
}

// Flags spells the options as a hook, and ov install, take them.
func (o Options) Flags() []string {
	flags := []string{"--block-at", o.BlockAt.String()}
	if o.Guards != AllGuards {
		flags = append(flags, "--guards", o.Guards.String())
	}
	if o.Monitor {
		flags = append(flags, "--monitor")
	}
	return flags
}

// Parse is the inverse of Args. With any error but ErrUnknownEvent the
// command's Phase is still set, so that the caller can refuse in the right shape.
func Parse(args []string) (Command, error) {
	if !Is(args) || len(args) < 3 {
		return Command{}, ErrUnknownEvent
	}
	c := Command{Agent: event.Agent(args[1]), Phase: event.AfterTool, Scrub: args[2] == scrubWord, Options: Defaults()}
	if phase := slices.Index(phaseWords[:], args[2]); phase >= 0 {
		c.Phase = event.Phase(phase)
	} else if !c.Scrub {
		return Command{}, ErrUnknownEvent
	}
	for rest := args[3:]; len(rest) > 0; rest = rest[1:] {
		if rest[0] == "--monitor" {
			c.Monitor = true
			continue
		}
		flag, value, joined := strings.Cut(rest[0], "=")
		if !joined && len(rest) > 1 {
			rest = rest[1:]
			value = rest[0]
		}
		var err error
		switch flag {
		case "--block-at":
			c.BlockAt, err = verdict.ParseThreshold(value)
		case "--guards":
			c.Guards, err = ParseGuards(value)
		default:
			err = errors.New("a hook takes only --block-at, --guards and --monitor")
		}
		if err != nil {
			return c, err
		}
	}
	return c, nil
}
