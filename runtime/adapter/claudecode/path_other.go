//go:build !darwin

package claudecode

import (
	"os"
	"strconv"
)

func pathOf(file *os.File) (string, error) { return "/dev/fd/" + strconv.Itoa(int(file.Fd())), nil }
