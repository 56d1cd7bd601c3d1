package main

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func uncache(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	// Only pages that are on the disk can be dropped.
	return errors.Join(file.Sync(), unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED))
}
