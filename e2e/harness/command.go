package harness

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ov-guard/ov/e2e/internal/isolate"
)

// commandTimeout ends a command that hangs. It is far above what any should take.
const commandTimeout = 3 * time.Minute

// Output is what a finished command left.
type Output struct {
	Stdout, Stderr string
	Status         int
}

// Command prepares a program to run in the sandbox, as an ordinary user. Pass it to
// Try, or start it yourself: it ends with the test at the latest.
func (s *Sandbox) Command(program string, args ...string) *exec.Cmd {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), commandTimeout)
	s.t.Cleanup(cancel)
	argv := slices.Concat(s.launcher, []string{s.lookPath(program)}, args)
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.WaitDelay = s.Dir, time.Second
	for name, value := range s.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	isolate.Confine(cmd)
	s.must(isolate.HandOver(s.root + "/home"))
	s.must(isolate.HandOver(s.root + "/tmp"))
	return cmd
}

// lookPath searches the sandbox's PATH and never ours, which may lead to the developer's own claude or ov.
func (s *Sandbox) lookPath(program string) string {
	s.t.Helper()
	if strings.Contains(program, "/") {
		return s.Path(program)
	}
	for _, dir := range filepath.SplitList(s.Env["PATH"]) {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
			return path
		}
	}
	s.t.Fatalf("%s is not on the sandbox's PATH; see Need", program)
	return ""
}

// Try runs a Command to its end, whatever its exit status.
func (s *Sandbox) Try(cmd *exec.Cmd) Output {
	s.t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited && !errors.Is(err, exec.ErrWaitDelay) {
		s.must(err)
	}
	return Output{Stdout: stdout.String(), Stderr: stderr.String(), Status: cmd.ProcessState.ExitCode()}
}

// Pipe runs a program that must succeed, with that text on its stdin.
func (s *Sandbox) Pipe(stdin, program string, args ...string) Output {
	s.t.Helper()
	cmd := s.Command(program, args...)
	cmd.Stdin = strings.NewReader(stdin)
	out := s.Try(cmd)
	if out.Status != 0 {
		s.t.Fatalf("%s exited with %d\n%s%s", cmd, out.Status, out.Stdout, out.Stderr)
	}
	return out
}

// Run runs a program that must succeed.
func (s *Sandbox) Run(program string, args ...string) Output {
	s.t.Helper()
	return s.Pipe("", program, args...)
}

// OV runs an ov command that must succeed.
func (s *Sandbox) OV(args ...string) Output {
	s.t.Helper()
	return s.Run("ov", args...)
}

// TryOV runs an ov command, whatever its exit status.
func (s *Sandbox) TryOV(args ...string) Output {
	s.t.Helper()
	return s.Try(s.Command("ov", args...))
}

// InstallHooks runs "ov hook install claude-code" with those flags.
func (s *Sandbox) InstallHooks(flags ...string) Output {
	s.t.Helper()
	return s.OV(append([]string{"hook", "install", "claude-code"}, flags...)...)
}
