package child

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// dieWithParent passes on the one signal that ov cannot catch. The kernel watches the
// thread that forks, which Go keeps for good unless a goroutine exits while locked to it.
func dieWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }

// widen asks for a larger pipe. A refusal costs only speed.
func widen(pipe *os.File) {
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, bufferSize) })
	}
}

// parentHolds reports whether an output is the parent's own, or a pipe that it collects, and not a redirection.
// A shell closes its copy of a pipe that leads to another program.
func parentHolds(output os.FileInfo) bool {
	parent := "/proc/" + strconv.Itoa(os.Getppid())
	descriptors, err := os.ReadDir(parent + "/fd")
	if err != nil {
		return output.Mode().IsRegular()
	}
	holds, setAside := false, 0
	for _, descriptor := range descriptors {
		held, _ := os.Stat(parent + "/fd/" + descriptor.Name())
		link, err := descriptor.Info()
		if os.SameFile(output, held) {
			holds = true
		} else if err == nil && link.Mode()&0o200 != 0 && len(descriptor.Name()) == 2 {
			setAside++
		}
	}
	// Dash redirects its own two outputs while a command runs, and keeps the real ones from descriptor 10 up.
	program, _ := os.Readlink(parent + "/exe")
	isShell := slices.Contains([]string{"sh", "dash", "ash", "busybox", "bash"}, filepath.Base(program))
	redirected := isShell && setAside >= 2 && output.Mode().IsRegular()
	return holds && !redirected
}
