package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/ov-guard/ov/ov/internal/child"
	"github.com/ov-guard/ov/ov/internal/judge"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/runtime/audit"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

const (
	runTool = "vault_run"

	defaultTimeoutSeconds = 120
	maxTimeoutSeconds     = 3600
	// outputLimit is for each of the two outputs. Together they are what Bash returns.
	outputLimit = 15_000
)

type runArguments struct {
	Command []string `json:"command" jsonschema:"The program and its arguments, one word each."`
	Secrets []string `json:"secrets,omitempty" jsonschema:"Each NAME or NAME=ENVVAR. With none, all are injected."`
	WorkDir string   `json:"work_dir,omitempty" jsonschema:"The default is the folder where the session started."`
	Timeout float64  `json:"timeout_seconds,omitempty" jsonschema:"When to end it: 120 by default, at most 3600."`
	inEnv
}

// ran is a result even when the command failed: hooks cannot redact an error.
type ran struct {
	ExitCode  int    `json:"exit_code"`
	Stdout    string `json:"stdout"`
	Stderr    string `json:"stderr"`
	TimedOut  bool   `json:"timed_out,omitempty"`
	Truncated bool   `json:"truncated,omitempty"`
	Note      string `json:"note,omitempty"`
}

func (t *tools) run(ctx context.Context, in runArguments) (ran, error) {
	command, err := t.prepare(in)
	if err != nil {
		return ran{}, err
	}
	seconds := cmp.Or(in.Timeout, defaultTimeoutSeconds)
	ctx, cancel := context.WithTimeout(ctx, time.Duration(seconds*float64(time.Second)))
	defer cancel()
	defer context.AfterFunc(t.serving, cancel)()

	result, err := child.Capture(ctx, command, outputLimit)
	out := ran{ExitCode: result.Status, Stdout: result.Stdout, Stderr: result.Stderr, Truncated: result.Truncated}
	switch {
	case result.Interrupted && errors.Is(ctx.Err(), context.DeadlineExceeded):
		out.TimedOut = true
		out.Note = "The command and all that it started were ended. Raise timeout_seconds if it needs longer."
	case result.Interrupted:
		out.Note = "The call was cancelled, and the command was ended."
	case result.LeftBehind:
		out.Note = `Processes left in the background were ended. ` +
			`To keep one running, use "ov run -- COMMAND" in a background shell.`
	}
	return out, err
}

// prepare refuses a call for every reason that can be known before it runs.
func (t *tools) prepare(in runArguments) (child.Command, error) {
	command := child.Command{Argv: in.Command, Dir: t.home.Absolute(t.dir, in.WorkDir)}
	if len(in.Command) == 0 {
		return command, errors.New(`command needs at least a program, as in ["npm", "test"]`)
	}
	if in.Timeout < 0 || in.Timeout > maxTimeoutSeconds {
		return command, fmt.Errorf("timeout_seconds must be above 0 and at most %d", maxTimeoutSeconds)
	}
	if info, err := os.Stat(command.Dir); err != nil || !info.IsDir() {
		return command, errors.New("work_dir is not a directory; give one that exists, or leave it out")
	}
	in.WorkDir = command.Dir
	if err := t.vet(in); err != nil {
		return command, err
	}
	secrets, err := t.store.Visible(t.project)
	if err != nil {
		return command, err
	}
	injection, err := secrets.Inject(in.Env, in.Secrets, os.LookupEnv)
	command.Variables, command.Masks = injection.Variables, injection.Masks
	return command, withNextStep(err)
}

// vet refuses what the hook would deny, for users who have no hook. What the hook would
// ask about goes ahead: by now the hook or the client's own prompt has put it to the user.
// It judges the decoded arguments, so that what is judged is what runs.
func (t *tools) vet(in runArguments) error {
	arguments, err := json.Marshal(in)
	if err != nil {
		return err
	}
	at := event.Place{Home: t.home, Dir: t.dir}
	tool, err := adapter.NewTool(event.ServerToolName("ov", runTool), arguments, at)
	if err != nil {
		return errors.New(verdict.ParseError.Verdict().Reason)
	}
	tool.ServerCall("ov", runTool)
	call, rules := facts.Of(tool.Event), policy.At(tool.Place).Under(hookcmd.Defaults())
	verdicts := judge.Recheck(call, rules)
	strictest := verdict.Strictest(verdicts)
	if strictest.Decision != verdict.Deny {
		return nil
	}
	if record, ok := audit.NewRecord(tool.Event, verdicts); ok {
		record.Summary = judge.Summary(call, rules)
		_ = audit.Of(t.home).Append(record) // A log that cannot be written changes no verdict.
	}
	return errors.New(strictest.Explanation())
}
