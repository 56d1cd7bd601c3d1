//go:build unix && !linux

package child

import (
	"os"
	"syscall"
)

func dieWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{} }

func widen(*os.File) {}

// parentHolds cannot tell here, so it takes a file for the one in which an agent collects its output.
func parentHolds(output os.FileInfo) bool { return output.Mode().IsRegular() }
