//go:build unix && !linux

package child

import (
	"os"
	"syscall"
)

func dieWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{} }

func widen(*os.File) {}

// parentReads cannot tell here where a pipe leads, so it counts only sockets and devices.
func parentReads(output *os.File) bool {
	own, err := output.Stat()
	return err == nil && own.Mode()&(os.ModeSocket|os.ModeDevice) != 0
}
