// Package fetch gets a release from the user's own registry. No error repeats a package's text.
package fetch

import (
	"io"
	"strings"

	"github.com/ov-guard/ov/ov/internal/mcp/source"
)

// readAll reads up to limit bytes, and refuses more.
func readAll(r io.Reader, limit int64) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err == nil && int64(len(content)) > limit {
		return nil, source.ErrTooLarge
	}
	return content, err
}

// validVersion keeps a registry's answer from becoming an option, a path or a sentence.
func validVersion(version string) bool {
	return version != "" && len(version) <= 64 && version[0]-'0' < 10 &&
		strings.Trim(strings.ToLower(version), "abcdefghijklmnopqrstuvwxyz0123456789.+!-") == ""
}
