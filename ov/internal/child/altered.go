//go:build unix

package child

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/term"
)

// statusAltered is the exit status where nothing else can say that a file is not what the command wrote.
const statusAltered = 125

// reportAltered says that masking changed data on its way to a file or another program.
// It reports whether the warning went only into that file, or nowhere.
func reportAltered(markers int) (unheard bool) {
	stdout, err := os.Stdout.Stat()
	if err != nil || stdout.Mode()&(os.ModeSocket|os.ModeDevice) != 0 {
		return false // Node gives its children sockets, and /dev/null keeps nothing.
	}
	stderr, _ := os.Stderr.Stat()
	null, _ := os.Stat(os.DevNull)
	joined, toFile := os.SameFile(stdout, stderr), stdout.Mode().IsRegular()
	diverted := joined || os.SameFile(stderr, null)
	warning := fmt.Sprintf("ov: WARNING: the redirected output is NOT what the command wrote: "+
		"secrets in it were replaced by markers (%d).\n"+
		"For data that must arrive whole, such as a dump, run it again with `ov run --no-mask`.\n", markers)
	if diverted && tellPerson(warning) {
		return false
	}
	// An agent collects the output in a pipe, or with stderr in a file, and reads the markers.
	if (joined || !toFile) && parentHolds(stdout) {
		return false
	}
	if unheard = diverted && toFile; unheard {
		warning += fmt.Sprintf("If the command succeeded, ov exits with %d for this reason alone.\n", statusAltered)
	}
	_, _ = fmt.Fprint(os.Stderr, warning)
	return unheard
}

// tellPerson writes to the terminal, if the command was started from one.
func tellPerson(text string) (told bool) {
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return false
	}
	terminal, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0)
	if err != nil {
		return false
	}
	_, err = terminal.WriteString(text)
	return errors.Join(err, terminal.Close()) == nil
}

func sameFile(a, b *os.File) bool {
	first, _ := a.Stat()
	second, _ := b.Stat()
	return os.SameFile(first, second)
}
