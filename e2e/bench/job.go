package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

// Patterns for a job's answer.
const (
	silence = `^$`
	stop    = `"permissionDecision":"(ask|deny)"`
	denial  = `"permissionDecision":"deny".*vault_create_secret`
)

// job is one process to time.
type job struct {
	// label names the job beside ov in the table; the program's name is the default.
	label string
	// argv[0] is one of the workspace's programs.
	argv  []string
	stdin []byte
	home  *home
	// want is a pattern for stdout, and maxStatus the highest exit status that is an answer.
	want      string
	maxStatus int
	// reset undoes the last run, outside the timing.
	reset func() error
}

func (j job) wanting(pattern string) job {
	j.want = pattern
	return j
}

// finding accepts the status with which a check reports what it found.
func (j job) finding() job {
	j.maxStatus = 1
	return j
}

func (j job) fed(stdin string) job {
	j.stdin = []byte(stdin)
	return j
}

func (j job) after(reset func() error) job {
	j.reset = reset
	return j
}

func (j job) as(label string) job {
	j.label = label
	return j
}

// run returns the time from the start of the process to its exit. Its stdin is
// a pipe, as under Claude Code. Output goes nowhere unless there are writers for it.
func (j job) run(stdout, stderr io.Writer) (time.Duration, error) {
	if j.reset != nil {
		if err := j.reset(); err != nil {
			return 0, err
		}
	}
	stdin, feed, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer stdin.Close()
	go func() {
		_, _ = feed.Write(j.stdin) // fails only for a program that does not read it all
		feed.Close()
	}()
	cmd := exec.Command(filepath.Join(j.home.programs, j.argv[0]), j.argv[1:]...)
	cmd.Dir, cmd.Env = j.home.project, j.home.env
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr

	start := time.Now()
	err = cmd.Run()
	took := time.Since(start)
	if status := cmd.ProcessState.ExitCode(); status < 0 || status > j.maxStatus {
		return 0, fmt.Errorf("%.100s: %w", cmd, err)
	}
	return took, nil
}

// check runs the job and checks its answer, so that no error path gets timed in place of the work.
func (j job) check() error {
	var stdout, stderr bytes.Buffer
	_, err := j.run(&stdout, &stderr)
	answer := stdout.Bytes()
	if err == nil && !regexp.MustCompile(j.want).Match(answer) {
		err = fmt.Errorf("the answer of %s does not match %#q", j.argv[0], j.want)
	}
	if err != nil {
		return fmt.Errorf("%w\n%.300s%.300s", err, answer, &stderr)
	}
	return nil
}

// peakMemory runs the job once more, and returns its peak in MiB.
func (j job) peakMemory() (float64, error) {
	j.argv = slices.Concat([]string{"peak"}, j.argv)
	var report bytes.Buffer
	if _, err := j.run(nil, &report); err != nil {
		return 0, err
	}
	var size float64
	_, err := fmt.Fscan(&report, &size)
	return size / mib, err
}
