// Command bench times whole ov processes side by side with an empty Go program
// and with ov's peers, and prints a Markdown table. docs/speed.md gives the method.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"time"

	"github.com/ov-guard/ov/e2e/internal/isolate"
	"github.com/ov-guard/ov/e2e/internal/toolcache"
)

const workspaceVariable = "OV_BENCH_WORKSPACE"

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	only := flag.String("only", ".", "run the rows whose name matches this `regexp`")
	budget := flag.Duration("time", 3*time.Second, "how long to keep repeating each row")
	flag.Parse()

	status := 0
	rows, err := selectRows(*only)
	if workspace := os.Getenv(workspaceVariable); err == nil && workspace != "" {
		isolate.Enter()
		err = report(rows, workspace, *budget)
	} else if err == nil {
		status, err = prepareAndRerun()
	}
	if err != nil {
		log.Fatal(err)
	}
	os.Exit(status)
}

func selectRows(pattern string) ([]timed, error) {
	only, err := regexp.Compile("(?i)" + pattern)
	if err != nil {
		return nil, err
	}
	rows := clientRows()
	for _, r := range allRows() {
		rows = append(rows, timed{r, r.measure})
	}
	rows = slices.DeleteFunc(rows, func(r timed) bool { return !only.MatchString(r.name) })
	if len(rows) == 0 {
		return nil, fmt.Errorf("no row matches %q; `make bench` alone runs them all", pattern)
	}
	return rows, nil
}

// prepareAndRerun gathers the programs while it has the network, then times them without it.
func prepareAndRerun() (int, error) {
	workspace, err := toolcache.Workspace()
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(workspace)
	// An interrupt ends our children, and leaves us to clean up.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)

	at := func(name string) string { return filepath.Join(workspace, name) }
	safetyNet, safetyNetErr := toolcache.NodeProgram("cc-safety-net", "2.4.5")
	node, nodeErr := exec.LookPath("node")
	claude, claudeErr := toolcache.ClaudeCode(toolcache.PinnedClaudeCode)
	git, gitErr := exec.LookPath("git")
	if err := errors.Join(safetyNetErr, nodeErr, claudeErr, gitErr); err != nil {
		return 0, err
	}
	err = errors.Join(
		toolcache.OV(at("ov")),
		toolcache.Build("./e2e/bench/empty", at("empty")),
		toolcache.Build("./e2e/bench/peak", at("peak")),
		toolcache.Scanners(workspace),
		os.Symlink(safetyNet, at("cc-safety-net")),
		os.Symlink(node, at("node")),
		os.Symlink(claude, at("claude")),
		linkAgents(workspace),
		os.Symlink(git, at("git")),
	)
	if err != nil {
		return 0, err
	}
	return isolate.Rerun(workspaceVariable + "=" + workspace)
}

// report prints each row as it is measured. A missed target is a figure; only a wrong answer is an error.
func report(rows []timed, workspace string, budget time.Duration) error {
	source, err := readSource()
	if err != nil {
		return err
	}
	fmt.Printf("%s, %s/%s, %d cores\n\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	fmt.Println(tableHead)
	var errs []error
	for _, r := range rows {
		m, err := r.measure(newLab(workspace, source), budget)
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", r.name, err))
			continue
		}
		fmt.Println(r.line(m))
	}
	return errors.Join(errs...)
}
