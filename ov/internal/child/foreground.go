//go:build unix

package child

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/term"
)

// Foreground runs the command on this process's standard streams, and returns the
// status to exit with. It masks each output that is not a terminal. With nothing
// to mask, the command replaces this process.
//
// If the command leaves a process behind that still holds an output, ov is started
// again with relayArgs, and must then call Relay.
func Foreground(c Command, relayArgs ...string) (status int, err error) {
	var outputs streams
	defer func() { outputs.close() }()
	stdout, stderr, err := outputs.route(len(c.Masks) > 0)
	if err != nil {
		return 0, err
	}
	if len(outputs) == 0 {
		_, err := c.launch(func(cmd *exec.Cmd) error { return syscall.Exec(cmd.Path, cmd.Args, cmd.Environ()) })
		return 0, err
	}

	signals := catchSignals()
	cmd, err := c.launch(func(cmd *exec.Cmd) error {
		cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = os.Stdin, stdout, stderr, dieWithParent()
		return cmd.Start()
	})
	if err != nil {
		return 0, err
	}
	go signals.forward(cmd.Process)
	outputs.copyUntil(func() { _ = cmd.Wait() }, c.Masks) // ProcessState says how it went.

	for _, s := range outputs {
		if s.held {
			err = s.handOver(c.Masks, relayArgs)
		} else {
			err = s.end(fatalSignal(cmd.ProcessState) != 0)
		}
		if err != nil && !errors.Is(err, syscall.EPIPE) {
			return 0, fmt.Errorf("cannot pass on the command's output: %w", err)
		}
	}
	status = exitStatus(cmd.ProcessState)
	if first := outputs[0]; first.dst == os.Stdout && first.masked.Replaced > 0 {
		if unheard := reportAltered(first.masked.Replaced); unheard && status == 0 {
			status = statusAltered
		}
	}
	dieOf(fatalSignal(cmd.ProcessState))
	return status, nil
}

// route returns the command's stdout and stderr: our own, or pipes that lead to them.
func (all *streams) route(masking bool) (stdout, stderr *os.File, err error) {
	through := func(own *os.File) (*os.File, error) {
		if !masking || term.IsTerminal(int(own.Fd())) {
			return own, nil
		}
		return all.open(own)
	}
	if stdout, err = through(os.Stdout); err != nil {
		return nil, nil, err
	}
	// After 2>&1, one pipe keeps the two in order and finds a value split between them.
	if len(*all) > 0 && sameFile(os.Stdout, os.Stderr) {
		return stdout, stdout, nil
	}
	stderr, err = through(os.Stderr)
	return stdout, stderr, err
}
