// Package child runs a command with secrets in its environment and masks them in
// its output. Foreground stands in for the command, for a person or a shell.
// Capture collects a bounded result, for an agent.
package child

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/ov-guard/ov/detectors/mask"
)

// Command is a program to run, with no shell in between.
type Command struct {
	Argv []string
	// Variables are NAME=VALUE, and replace inherited ones of the same name.
	Variables []string
	Masks     []mask.Secret
	// Dir is the working directory, or empty for this process's.
	Dir string
}

// StartError is a command that could not be started.
type StartError struct {
	// Status is what a shell exits with: 127 if the program is not there, otherwise 126.
	Status  int
	message string
}

func (e *StartError) Error() string { return e.message }

// launch hands the command to start, and finds the program as a shell would.
func (c Command) launch(start func(*exec.Cmd) error) (*exec.Cmd, error) {
	cmd := c.prepare(c.Argv)
	err := cmd.Err
	if err == nil {
		err = start(cmd)
	}
	if errors.Is(err, syscall.ENOEXEC) { // A script with no #! line.
		cmd = c.prepare(append([]string{"/bin/sh", cmd.Path}, c.Argv[1:]...))
		err = start(cmd)
	}
	if err == nil {
		return cmd, nil
	}
	return nil, c.startError(err)
}

func (c Command) prepare(argv []string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	if errors.Is(cmd.Err, exec.ErrDot) { // The user put a relative folder on PATH, and means it.
		cmd.Path, cmd.Err = filepath.Abs(cmd.Path)
	}
	cmd.Dir = c.Dir
	cmd.Env = append(cmd.Environ(), c.Variables...)
	return cmd
}

func (c Command) startError(err error) error {
	status, cause := 126, err.Error()
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		cause = errno.Error()
	}
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) || c.Argv[0] == "" {
		status, cause = 127, "command not found"
		if strings.ContainsAny(c.Argv[0], " =|;") {
			cause += "\nThe program and its arguments are separate words. For shell syntax, run sh -c 'SCRIPT'"
		}
	}
	if errors.Is(err, syscall.E2BIG) {
		cause += "\nThe secrets count towards that limit. Name only those that the command needs"
	}
	// A shell may have put a value where the program's name belongs.
	var message strings.Builder
	masked := mask.New(c.Masks).NewWriter(&message)
	_, _ = fmt.Fprintf(masked, "cannot run %q: %s", c.Argv[0], cause)
	_ = masked.Close()
	return &StartError{status, message.String()}
}

// exitStatus is what a shell would put in $?.
func exitStatus(state *os.ProcessState) int {
	if signal := fatalSignal(state); signal != 0 {
		return 128 + int(signal)
	}
	return state.ExitCode()
}

func fatalSignal(state *os.ProcessState) syscall.Signal {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return status.Signal()
	}
	return 0
}
