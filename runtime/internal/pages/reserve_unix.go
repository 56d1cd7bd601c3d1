//go:build unix

package pages

import (
	"syscall"
	"unsafe"
)

const hugePage = 2 << 20

// Reserve returns a buffer that costs only the pages that get used, and that is never freed.
func Reserve(size int) []byte {
	const readWrite, private = syscall.PROT_READ | syscall.PROT_WRITE, syscall.MAP_ANON | syscall.MAP_PRIVATE
	// A huge page must be aligned and whole, which takes room at either end.
	mapping, err := syscall.Mmap(-1, 0, size+2*hugePage, readWrite, private)
	if err != nil {
		return make([]byte, size)
	}
	buffer := mapping[-uintptr(unsafe.Pointer(&mapping[smallStart]))%hugePage:]
	adviseHuge(buffer[smallStart:])
	return buffer[:size:size]
}
