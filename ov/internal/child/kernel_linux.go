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

// parentReads reports whether an output is a pipe that the parent holds, and so one that its caller collects.
// A shell closes its copy of a pipe that leads to another program.
func parentReads(output *os.File) bool {
	own, err := output.Stat()
	if err != nil || own.Mode().IsRegular() {
		return false
	}
	if own.Mode()&os.ModeNamedPipe == 0 {
		return true // A socket, as Node gives its children, or /dev/null.
	}
	descriptors, _ := filepath.Glob("/proc/" + strconv.Itoa(os.Getppid()) + "/fd/*")
	return slices.ContainsFunc(descriptors, func(descriptor string) bool {
		held, _ := os.Stat(descriptor)
		return os.SameFile(own, held)
	})
}
