//go:build unix

package child

import (
	"fmt"
	"os"

	"golang.org/x/term"
)

// reportAltered says that masking changed data on its way to a file or another program, where nobody would see it.
func reportAltered(markers int) {
	to := os.Stderr
	switch {
	case sameFile(os.Stdout, os.Stderr):
		// An agent collects both outputs in one file, and reads the markers. A person who wrote 2>&1 has a terminal.
		if !term.IsTerminal(int(os.Stdin.Fd())) {
			return
		}
		terminal, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0)
		if err != nil {
			return
		}
		defer func() { _ = terminal.Close() }()
		to = terminal
	case parentReads(os.Stdout):
		return
	}
	_, _ = fmt.Fprintf(to, "ov: WARNING: the redirected output is NOT what the command wrote: "+
		"secrets in it were replaced by markers (%d).\n"+
		"For data that must arrive whole, such as a dump, run it again with `ov run --no-mask`.\n", markers)
}

func sameFile(a, b *os.File) bool {
	first, _ := a.Stat()
	second, _ := b.Stat()
	return os.SameFile(first, second)
}
