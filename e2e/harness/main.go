// Package harness runs the built ov and a real Claude Code against a scripted
// model. A scenario makes a Sandbox, sets it up as a user would, plays a script
// of tool calls, and looks at the files and at what the model was sent:
//
//	s := harness.New(t)
//	s.InstallHooks()
//	run := s.Claude(harness.Write(s.Path("key.txt"), s.GitHubToken()))
//	run.WantStopped(0, "vault_create_secret")
package harness

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"testing"

	"github.com/ov-guard/ov/e2e/internal/isolate"
	"github.com/ov-guard/ov/e2e/internal/toolcache"
)

const (
	// OldestClient is the second client of EachClient. It cannot load ov's module.
	OldestClient = "2.1.282"

	workspaceVariable = "OV_E2E_WORKSPACE"
)

func clientVersions() []string {
	return []string{cmp.Or(os.Getenv("CLAUDE_CODE_VERSION"), toolcache.PinnedClaudeCode), OldestClient}
}

// Main is the scenarios' TestMain. It gathers the programs while it has the
// network, then runs the tests in a second process that has only loopback.
func Main(m *testing.M) {
	if os.Getenv(workspaceVariable) != "" {
		isolate.Enter()
		// A scenario spends half of its time waiting. -parallel is read later, and so still wins.
		_ = flag.Set("test.parallel", strconv.Itoa(2*runtime.GOMAXPROCS(0)))
		os.Exit(m.Run())
	}
	status, err := prepareAndRerun()
	if err != nil {
		fmt.Fprintln(os.Stderr, "e2e:", err)
		status = 1
	}
	os.Exit(status)
}

func prepareAndRerun() (int, error) {
	workspace, err := toolcache.Workspace()
	if err != nil {
		return 0, err
	}
	defer remove(workspace)
	// A signal to the group ends the tests, and leaves us to clean up.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)

	for _, version := range clientVersions() {
		if _, err := toolcache.ClaudeCode(version); err != nil {
			return 0, err
		}
	}
	err = errors.Join(
		fetchAgents(),
		toolcache.OV(filepath.Join(workspace, "ov")),
		toolcache.Build("./e2e/internal/mcpdemo", filepath.Join(workspace, "mcpdemo")),
	)
	if err != nil {
		return 0, err
	}
	return isolate.Rerun(workspaceVariable + "=" + workspace)
}

// remove takes away a folder of the run's, and the processes that were left in it.
func remove(dir string) {
	isolate.EndStrays(dir)
	_ = os.RemoveAll(dir)
}
