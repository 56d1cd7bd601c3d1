package main

import (
	"errors"
	"hash/fnv"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/ov-guard/ov/detectors/secret/sample"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"ov": main}) }

// TestScripts runs testdata/*.txt. Each script starts in $WORK with an empty $HOME beside it.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(t.TempDir(), "home")
			env.Setenv("HOME", home)
			env.Defer(func() { awaitSnapshots(home) })
			return os.Mkdir(home, 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"sample": setSample,
			"expand": expandFiles,
			"status": wantStatus,
		},
	})
}

// setSample is "sample VARIABLE DETECTOR", which sets the variable to a made-up credential.
func setSample(ts *testscript.TestScript, _ bool, args []string) {
	seed := fnv.New64()
	_, _ = seed.Write([]byte(args[0]))
	ts.Setenv(args[0], sample.Value(args[1], seed.Sum64()))
}

// expandFiles is "expand FILE...", which replaces $VARIABLE in the files.
func expandFiles(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args {
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(os.Expand(ts.ReadFile(name), ts.Getenv)), 0o600))
	}
}

// wantStatus is "status N PROGRAM ARG...", an exec that must exit with exactly that status.
func wantStatus(ts *testscript.TestScript, _ bool, args []string) {
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// awaitSnapshots lets a hook's background process finish before its home is removed.
func awaitSnapshots(home string) {
	for range 200 {
		if queued, _ := filepath.Glob(home + "/.local/state/ov/undo/*/queue/*"); len(queued) == 0 {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
}
