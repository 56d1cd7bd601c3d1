// Package hook serves one hook call. Whatever happens, it answers once and in
// time: the agent lets a call through when its hook crashes or hangs.
package hook

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/runtime/audit"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

const (
	// Deadline is half of the timeout that the installer gives the agent.
	Deadline = 5 * time.Second
	// permissionDeadline is a backstop: the reviewer keeps its own, shorter deadline.
	permissionDeadline = 5 * time.Minute
	// grace is the time allowed for wording a failure, and again for logging.
	grace = 2 * time.Second
)

// Request is a call to judge.
type Request struct {
	adapter.Call
	hookcmd.Options
	// Failure is set when the call could not be read or checked, and is to be refused.
	Failure verdict.Failure
}

// Answer is the verdicts on a call, and the reply to it.
type Answer struct {
	Verdicts []verdict.Verdict
	Reply    adapter.Reply
	// Summary says in the log what the call was.
	Summary string
}

// Judge answers a request. It is the only way from this package to the rest of ov.
type Judge func(Request) Answer

// Server answers hook calls.
type Server struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Place          event.Place
	Adapter        adapter.Adapter
	Judge          Judge
	Deadline       time.Duration
	// Exit ends the process when a call is answered while its check is still running.
	Exit func(status int)
}

// answered is a call with its answer.
type answered struct {
	call adapter.Call
	Answer
}

// Serve answers the call whose command line is args, and returns the exit status.
func (s Server) Serve(args []string) int {
	command, argsErr := hookcmd.Parse(args)
	if errors.Is(argsErr, hookcmd.ErrUnknownEvent) {
		// No reply has a known shape here, but status 2 blocks whatever the event is.
		_, _ = fmt.Fprintf(s.Stderr, "ov: %s: %v. Mend the settings with `ov install`.\n",
			verdict.InvalidArguments, argsErr)
		return 2
	}
	if argsErr != nil {
		command.Options = hookcmd.Defaults()
	}
	deadline := s.Deadline
	if command.Phase == event.Permission {
		deadline = permissionDeadline
	}
	in := newInput()
	check := func() (answered, error) {
		if err := in.fill(s.Stdin); err != nil || argsErr != nil {
			return answered{}, err
		}
		call, err := s.Adapter.Decode(command, in.bytes(), s.Place)
		if err != nil {
			return answered{}, err
		}
		return answered{call, s.Judge(Request{Call: call, Options: command.Options})}, nil
	}
	return s.within(deadline, check, func(a answered, failure verdict.Failure) int {
		if argsErr != nil {
			failure = verdict.InvalidArguments
		}
		if failure == "" {
			return s.deliver(a)
		}
		return s.refuse(Request{s.shapeOf(command, in.bytes()), command.Options, failure})
	})
}

// shapeOf reads as much of a call as it can, so that a refusal has its shape. Reading may be what has failed.
func (s Server) shapeOf(command hookcmd.Command, raw []byte) (call adapter.Call) {
	defer func() {
		if recover() != nil {
			call, _ = s.Adapter.Decode(command, nil, s.Place)
		}
	}()
	call, _ = s.Adapter.Decode(command, raw, s.Place)
	return call
}

// refuse answers a call that could not be checked. The judge words that, since a policy may only be monitoring.
func (s Server) refuse(r Request) int {
	if r.Event().Phase == event.Permission {
		return 0 // With no decision the person is asked.
	}
	word := func() (answered, error) { return answered{r.Call, s.Judge(r)}, nil }
	return s.within(grace, word, func(a answered, again verdict.Failure) int {
		if again != "" {
			verdicts := []verdict.Verdict{r.Failure.Verdict()}
			a = answered{r.Call, Answer{Verdicts: verdicts, Reply: r.Reply(verdict.Fit(verdicts, r.Abilities()))}}
		}
		return s.deliver(a)
	})
}

// deliver replies and then logs. A log that fails or hangs changes nothing.
func (s Server) deliver(a answered) int {
	status := s.print(a.Reply)
	e := a.call.Event()
	record, worthLogging := audit.NewRecord(e, a.Verdicts)
	if !worthLogging || e.Home == "" || e.Session == hookcmd.CanarySession {
		return status
	}
	record.Summary = a.Summary
	add := func() (answered, error) { return answered{}, audit.Of(e.Home).Append(record) }
	return s.within(grace, add, func(answered, verdict.Failure) int { return status })
}

func (s Server) print(r adapter.Reply) (status int) {
	if len(r.Stderr) > 0 {
		_, _ = s.Stderr.Write(r.Stderr)
	}
	if len(r.Stdout) > 0 {
		if _, err := s.Stdout.Write(r.Stdout); err != nil {
			return max(r.Status, 1)
		}
	}
	return r.Status
}
