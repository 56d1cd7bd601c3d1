//go:build !unix

package hook

func reserve(size int) []byte { return make([]byte, size) }
