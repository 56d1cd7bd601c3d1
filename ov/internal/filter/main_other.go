//go:build !unix

package filter

import "github.com/ov-guard/ov/runtime/hook"

// Main fails, since only a POSIX shell starts the filter.
func Main([]string, hook.Judge) int { return 2 }
