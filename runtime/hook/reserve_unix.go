//go:build unix

package hook

import "syscall"

// reserve returns a buffer that costs only the pages that get used, and that is never freed.
// Huge pages would fill faster in a loop, but twice as slowly after a pause, which is when calls come.
func reserve(size int) []byte {
	buffer, err := syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		return make([]byte, size)
	}
	return buffer
}
