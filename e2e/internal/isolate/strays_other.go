//go:build !linux

package isolate

// EndStrays cannot find them without /proc. They end by themselves, since no scenario waits without a bound.
func EndStrays(string) {}
