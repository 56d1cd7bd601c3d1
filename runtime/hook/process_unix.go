//go:build unix

package hook

import "syscall"

// disableCoreDumps keeps a crash from writing the envelope to disk.
func disableCoreDumps() { _ = syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{}) }
