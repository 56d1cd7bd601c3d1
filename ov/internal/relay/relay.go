//go:build unix

// Package relay runs an agent's shell with its output passing through a hook,
// so that nothing unchecked reaches the agent however the command ends.
// In all else the shell is as the agent would have started it.
package relay

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
)

// Shell is one command of an agent's.
type Shell struct {
	// Program is the shell, and Line its argument. With no Program, stdin is what gets relayed.
	Program, Line string
	Session       string
	// Hook is the arguments of the ov that judges the output. It is sent the session, the line and
	// some output with a NUL between them, and prints what is to replace that output, if anything is.
	Hook []string
}

// Run returns the shell's exit status, or dies of the signal that ended it.
func (s Shell) Run() (int, error) {
	// A signal to the process group is the shell's to handle, and we must outlive it.
	signal.Notify(make(chan os.Signal, 1),
		syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2)
	if s.Program == "" {
		return 0, s.linger()
	}

	shell := exec.Command(s.Program, "-c", s.Line)
	shell.Stdin = os.Stdin
	outputs := []*os.File{os.Stdout, os.Stderr}
	if sameFile(os.Stdout, os.Stderr) {
		outputs = outputs[:1] // One pipe keeps the order of the two.
	}
	var streams []*stream
	for _, output := range outputs {
		pipe, err := s.open(output)
		if err != nil {
			return 0, err
		}
		streams = append(streams, pipe)
	}
	shell.Stdout, shell.Stderr = streams[0].inlet, streams[len(streams)-1].inlet
	if err := shell.Run(); shell.ProcessState == nil {
		return 0, err
	}
	for _, pipe := range streams {
		if stillOpen := pipe.drain(); stillOpen {
			s.handOver(pipe)
		}
	}

	if status, ok := shell.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		// Go's runtime would turn several signals into an exit status, so a shell dies in our place.
		const sh = "/bin/sh"
		die := "ulimit -c 0; kill -" + strconv.Itoa(int(status.Signal())) + " $$"
		_ = syscall.Exec(sh, []string{sh, "-c", die}, nil)
		return 128 + int(status.Signal()), nil
	}
	return shell.ProcessState.ExitCode(), nil
}

func sameFile(a, b *os.File) bool {
	first, errA := a.Stat()
	second, errB := b.Stat()
	return errors.Join(errA, errB) == nil && os.SameFile(first, second)
}

func self(args ...string) *exec.Cmd {
	path, _ := os.Executable() // With none, the command fails to start.
	return exec.Command(path, args...)
}

// handOver leaves a process to serve the jobs that outlive the shell, which a closed pipe would kill.
func (s Shell) handOver(pipe *stream) {
	successor := self(append([]string{"relay", "", s.Line, s.Session}, s.Hook...)...)
	successor.Stdin, successor.Stdout = pipe.outlet, pipe.output
	if err := successor.Start(); err != nil {
		_, _ = fmt.Fprintln(pipe.output, "ov cannot relay the output of this command's background jobs:", err)
	}
}

// linger relays stdin to its end.
func (s Shell) linger() error {
	pipe, err := s.open(os.Stdout)
	if err != nil {
		return err
	}
	_, err = io.Copy(pipe.inlet, os.Stdin)
	pipe.drain()
	return err
}

// judged returns what the agent may see of some output.
func (s Shell) judged(printed []byte) []byte {
	hook := self(s.Hook...)
	hook.Stdin = io.MultiReader(strings.NewReader(s.Session+"\x00"+s.Line+"\x00"), bytes.NewReader(printed))
	hook.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Out of reach of the command's "kill 0".
	replacement, err := hook.Output()
	switch {
	case err != nil:
		return fmt.Appendf(nil, "[Output withheld] ov could not check it (%v). Have the user run `ov doctor`.\n", err)
	case len(replacement) > 0:
		return replacement
	}
	return printed
}
