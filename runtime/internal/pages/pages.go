// Package pages gets the memory for a large envelope. Filling fresh memory costs more than
// scanning it, because the kernel hands it over in small pages, unless it is asked for huge ones.
package pages

import "sync/atomic"

// smallStart is how much of a buffer stays in small pages. A huge one would cost a small call more.
const smallStart = 128 << 10

var reserved atomic.Bool

// Make is make for a buffer that is about to be filled. The first large one of a process is reserved.
func Make(size int) []byte {
	if size < 4*smallStart || reserved.Swap(true) {
		return make([]byte, size)
	}
	return Reserve(size)
}
