//go:build !linux && !darwin

package undo

import (
	"io/fs"
	"time"
)

func changedAt(info fs.FileInfo) int64 { return info.ModTime().UnixNano() }

func born(_ string, info fs.FileInfo) time.Time { return info.ModTime() }
