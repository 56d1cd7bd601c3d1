//go:build !unix

package pages

// Reserve returns a buffer that costs only the pages that get used.
func Reserve(size int) []byte { return make([]byte, size) }
