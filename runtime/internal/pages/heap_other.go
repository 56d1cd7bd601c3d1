//go:build !linux

package pages

// ExpectMany does nothing here: only Linux supplies huge pages on request.
func ExpectMany() {}
