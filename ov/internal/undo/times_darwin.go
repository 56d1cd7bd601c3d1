package undo

import (
	"io/fs"
	"syscall"
	"time"
)

func changedAt(info fs.FileInfo) int64 { return info.Sys().(*syscall.Stat_t).Ctimespec.Nano() }

func born(_ string, info fs.FileInfo) time.Time {
	return time.Unix(info.Sys().(*syscall.Stat_t).Birthtimespec.Unix())
}
