//go:build unix

package filter

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/ov-guard/ov/runtime/hook"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/hookcmd"
)

// Main is "ov filter AGENT SESSION FLAGS". It returns the exit status of the command whose output it reads.
func Main(args []string, judge hook.Judge) int {
	command, err := hookcmd.Parse(append([]string{"hook", args[1], "outgoing"}, args[3:]...))
	if err == nil {
		err = syscall.SetNonblock(0, true) // A read can then have a deadline.
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "ov: only ov's own hooks start the filter:", err)
		return 2
	}
	// A signal to the command's group must not lose its last words. The end of the pipe follows.
	signal.Ignore(syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	stdin := os.NewFile(0, "stdin")
	r := redactor{command, args[2], hook.ProcessPlace(agent.ByID(command.Agent)).In(""), judge}
	// Only a signal keeps the status from arriving.
	s := stream{from: stdin, to: os.Stdout, redact: r.redact, status: 128 + int(syscall.SIGTERM)}
	held, err := s.copy()
	if held && err == nil {
		err = handOver(stdin, args)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "ov: cannot pass on the command's output:", err)
	}
	return s.status
}

// handOver leaves the pipe to another filter, so that the call ends while a process in the background goes on.
func handOver(pipe *os.File, args []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	next := exec.Command(self, args...)
	next.Stdin, next.Stdout = pipe, os.Stdout
	return next.Start()
}
