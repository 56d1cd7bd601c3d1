// Package location says what a path or a host stands for: a system tree, scratch space, an internal
// address. It does no I/O of its own; what it must know of the disk it asks through Disk.
package location

import (
	"io/fs"
	"path"
	"strings"
)

// LongestPath is the length past which no system opens a path.
const LongestPath = 4096

// Disk is a read-only view of the file system. No method may block on a FIFO or a device.
type Disk interface {
	// Stat follows links, and returns nil if there is nothing at path.
	Stat(path string) fs.FileInfo
	// Resolve follows the links in as much of path as exists.
	Resolve(path string) string
	// Head returns up to limit bytes of a regular file, or nil for anything else.
	Head(path string, limit int) []byte
	// List returns the entries of a directory.
	List(dir string) []fs.DirEntry
}

// Join returns the clean, absolute form of a path that is named from dir.
func Join(dir, file string) string {
	if dir != "" && !path.IsAbs(file) {
		file = dir + "/" + file
	}
	// Cleaning is slow, and most paths need none.
	mayBeUnclean := strings.Contains(file, "/.") || strings.Contains(file, "//") || strings.HasSuffix(file, "/")
	if mayBeUnclean {
		return path.Clean(file)
	}
	return file
}
