package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// A finding is a tool's report of lines [first, last] of a case.
type finding struct {
	detector    string
	first, last int
}

// A column is one tool's findings, by the number of the case.
type column struct {
	name     string
	findings map[int][]finding
}

func newColumn(name string) column { return column{name, map[int][]finding{}} }

func (c column) add(path string, f finding) {
	// A peer may add the name of a member to a file that it took for an archive.
	name, _, _ := strings.Cut(path, "!")
	if number, err := strconv.Atoi(filepath.Base(name)); err == nil {
		c.findings[number] = append(c.findings[number], f)
	}
}

// runOV returns a column for each of the two thresholds, and one for redaction.
func runOV(workspace string) ([]column, error) {
	var report struct {
		Findings []struct {
			File, Detector, Severity string
			Line                     int
			EndLine                  int `json:"end_line"`
		}
	}
	err := scan(workspace, &report, "ov", "scan", "--block-at", "medium", "--format", "json", casesFolder)
	if err != nil {
		return nil, err
	}
	high, medium := newColumn("`ov` at `high`"), newColumn("`ov` at `medium`")
	for _, f := range report.Findings {
		found := finding{f.Detector, f.Line, f.EndLine}
		medium.add(f.File, found)
		if f.Severity != "medium" {
			high.add(f.File, found)
		}
	}
	hidden, err := hiddenInResults(workspace, high, medium)
	return []column{high, hidden, medium}, err
}

func runPeer(workspace, name string) (column, error) {
	var report []struct {
		File, RuleID       string
		StartLine, EndLine int
	}
	err := scan(workspace, &report, name, "dir", "--no-banner", "--redact", "--report-format", "json",
		"--report-path", "-", casesFolder)
	result := newColumn(name)
	for _, f := range report {
		result.add(f.File, finding{f.RuleID, f.StartLine, f.EndLine})
	}
	return result, err
}

// scan runs a tool with no configuration and decodes its report. Every tool exits 1 when it finds something.
func scan(workspace string, report any, program string, args ...string) error {
	fmt.Fprintln(os.Stderr, "running", program)
	cmd := exec.Command(filepath.Join(workspace, program), args...)
	cmd.Dir, cmd.Env = workspace, []string{"HOME=" + workspace, "PATH=/usr/bin:/bin"}
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil && cmd.ProcessState.ExitCode() != 1 {
		return fmt.Errorf("%s: %w\n%s", program, err, &stderr)
	}
	if err := json.Unmarshal(out, report); err != nil {
		return fmt.Errorf("cannot read the report of %s: %w\n%s", program, err, &stderr)
	}
	return nil
}
