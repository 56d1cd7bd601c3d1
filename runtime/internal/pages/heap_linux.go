package pages

import (
	"runtime/debug"
	"sync/atomic"
	"syscall"
	"unsafe"
)

// The runtime holds so much back for small objects, and does not touch a fresh object that is large.
const heldBack, large = 512 << 10, 40 << 10

var (
	expected atomic.Bool
	// skipped keeps the room before the huge page from being used.
	skipped [heldBack/large + 2][]byte
)

// ExpectMany readies the heap for a megabyte or two of small objects. It moves the heap's end to the start of a
// huge page, whose one fault costs a tenth of the 512 that it replaces. If the kernel or the runtime does
// otherwise, only the saving is lost.
func ExpectMany() {
	if expected.Swap(true) {
		return
	}
	// What is skipped counts as in use, and must not start a collection.
	if percent := debug.SetGCPercent(200); percent < 0 || percent > 200 {
		debug.SetGCPercent(percent)
	}
	var end uintptr
	last := len(skipped) - 1
	for i := range last {
		skipped[i] = make([]byte, large)
		end = max(end, uintptr(unsafe.Pointer(&skipped[i][0]))+large)
	}
	boundary := (end + large + hugePage - 1) &^ (hugePage - 1)
	// The runtime must first map what lies past the boundary, since mapping undoes advice.
	skipped[last] = make([]byte, boundary-end+1)
	_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, boundary, hugePage, syscall.MADV_HUGEPAGE)
}
