//go:build !unix

package hook

func disableCoreDumps() {}
