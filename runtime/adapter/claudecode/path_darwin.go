package claudecode

import (
	"bytes"
	"os"
	"syscall"
	"unsafe"
)

// pathOf asks the kernel, since opening /dev/fd here only duplicates the write-only descriptor.
func pathOf(file *os.File) (string, error) {
	var path [1024]byte // MAXPATHLEN
	if _, _, errno := syscall.Syscall(syscall.SYS_FCNTL, file.Fd(), syscall.F_GETPATH, uintptr(unsafe.Pointer(&path))); errno != 0 {
		return "", errno
	}
	name, _, _ := bytes.Cut(path[:], []byte{0})
	return string(name), nil
}
