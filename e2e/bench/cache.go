package main

import (
	"os"
	"path/filepath"

	"github.com/ov-guard/ov/e2e/internal/toolcache"
)

// rewritePrograms puts the Go programs in the page cache alike. How a program got there decides how
// fast it starts, and the kernel may drop an idle one during a long row.
func (l *lab) rewritePrograms() {
	for _, name := range []string{"ov", "empty", "gitleaks", "betterleaks"} {
		path := filepath.Join(l.programs, name)
		l.check(toolcache.CopyProgram(path, path+".new"))
		l.check(os.Rename(path+".new", path))
	}
}

// fromDisk has ov and the empty program read back from disk by their first run, as after a restart.
func (l *lab) fromDisk() {
	for _, name := range []string{"ov", "empty"} {
		l.check(uncache(filepath.Join(l.programs, name)))
	}
}
