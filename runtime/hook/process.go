package hook

import (
	"os"
	"path/filepath"

	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
)

// Main serves the hook call that started this process, and returns the exit status.
func Main(args []string, through adapter.Adapter, judge Judge) int {
	disableCoreDumps()
	return Server{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Place: ProcessPlace(agent.ByID(event.Agent(args[1]))), Adapter: through, Judge: judge,
		Deadline: Deadline, Exit: os.Exit,
	}.Serve(args)
}

// ProcessPlace returns where an agent started this process. With no home the guards still judge, and store nothing.
func ProcessPlace(caller *agent.Profile) event.Place {
	at := event.Place{Environ: os.Environ()}
	at.Home, _ = dirs.UserHome()
	at.Dir, _ = os.Getwd()
	if launch := at.Getenv(caller.ProjectVariable); filepath.IsAbs(launch) {
		at.Launch = launch
	}
	return at
}
