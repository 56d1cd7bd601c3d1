// Package git asks Git about a repository.
package git

import (
	"errors"
	"os/exec"
	"strings"
)

// Command returns a Git command that runs no program that the repository configures.
func Command(args ...string) *exec.Cmd {
	return exec.Command("git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
}

// Output runs cmd. Its error is the first line that Git printed.
func Output(cmd *exec.Cmd) (string, error) {
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		line, _, _ := strings.Cut(string(exit.Stderr), "\n")
		return "", errors.New(strings.TrimPrefix(line, "fatal: "))
	}
	return string(out), err
}
