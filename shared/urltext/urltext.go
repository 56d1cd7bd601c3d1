// Package urltext reads the parts of a URL as the agents do, where net/url
// would refuse the whole for one stray percent sign or control character.
package urltext

import (
	"encoding/hex"
	"strings"
)

// Unescape decodes each %XX, and leaves any other percent sign as it is.
func Unescape(text string) string {
	start, rest, found := strings.Cut(text, "%")
	if !found {
		return text
	}
	plain := append(make([]byte, 0, len(text)), start...)
	for part := range strings.SplitSeq(rest, "%") {
		digits := part[:min(2, len(part))]
		if decoded, _ := hex.DecodeString(digits); len(decoded) == 1 {
			plain = append(append(plain, decoded...), part[2:]...)
		} else {
			plain = append(append(plain, '%'), part...)
		}
	}
	return string(plain)
}

// FilePath returns the absolute path that a file: URL names, whatever its host.
func FilePath(address string) (path string, isFile bool) {
	scheme, path, found := strings.Cut(address, ":")
	if !found || !strings.EqualFold(scheme, "file") || !strings.HasPrefix(path, "/") {
		return "", false
	}
	if end := strings.IndexAny(path, "?#"); end >= 0 {
		path = path[:end]
	}
	if authority, hasHost := strings.CutPrefix(path, "//"); hasHost {
		_, below, _ := strings.Cut(authority, "/")
		path = "/" + below
	}
	return Unescape(path), true
}
