// Package version holds ov's version. It is a constant, not a linker flag, so
// that every way of building gives the same answer as the packages and the plugin.
package version

// Number is this release. After changing it, run "go generate ./installer/...".
const Number = "0.2.0"
