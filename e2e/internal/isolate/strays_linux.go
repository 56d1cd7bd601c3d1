package isolate

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// EndStrays kills the processes that work in a run's own folder, or were started from it.
// Clients give each command a session of its own, so no signal to a group would reach them.
func EndStrays(dir string) {
	// A process may start another before it dies.
	for range 100 {
		strays := processesIn(dir)
		if len(strays) == 0 {
			return
		}
		for _, pid := range strays {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func processesIn(dir string) (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		isInside := func(link string) bool {
			path, _ := os.Readlink(filepath.Join("/proc", entry.Name(), link))
			return strings.HasPrefix(path, dir+"/")
		}
		if pid, err := strconv.Atoi(entry.Name()); err == nil && (isInside("cwd") || isInside("exe")) {
			pids = append(pids, pid)
		}
	}
	return pids
}
