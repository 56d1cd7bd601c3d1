package fetch

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/ov-guard/ov/shared/dirs"
)

const publicIndex = "https://pypi.org"

// PythonIndexes returns the indexes that the user's own uv settings name, in the order in which uv asks them.
// With none, it is pip's or the public one. A project's settings are not read, so it cannot choose what is scanned.
func PythonIndexes(home dirs.Home) ([]string, error) {
	in := func(name string) string { return filepath.Join(string(home), name) }
	var first []string
	var last string
	for _, file := range [...]string{in(".config/uv/uv.toml"), "/etc/uv/uv.toml"} {
		content, _ := os.ReadFile(file) // the installers also carry on without it
		var settings uvSettings
		if toml.Unmarshal(bytes.TrimPrefix(content, []byte("\ufeff")), &settings) != nil {
			return nil, fmt.Errorf("%s is not valid, so uv's index is not known", file)
		}
		for _, index := range settings.Index {
			if index.Default {
				last = cmp.Or(last, index.URL)
			} else if !index.Explicit {
				first = append(first, index.URL)
			}
		}
		first, last = append(first, settings.ExtraURLs...), cmp.Or(last, settings.URL)
	}
	if first != nil || last != "" {
		return append(first, cmp.Or(last, publicIndex)), nil
	}
	for _, file := range [...]string{
		in(".config/pip/pip.conf"), in(".pip/pip.conf"),
		in("Library/Application Support/pip/pip.conf"), "/etc/pip.conf",
	} {
		content, _ := os.ReadFile(file) // likewise
		last = cmp.Or(last, pipIndex(string(content)))
	}
	return []string{cmp.Or(last, publicIndex)}, nil
}

type uvSettings struct {
	URL       string   `toml:"index-url"`
	ExtraURLs []string `toml:"extra-index-url"`
	Index     []struct {
		URL string
		// An explicit index serves only the packages that a project pins to it.
		Default, Explicit bool
	}
}

func pipIndex(content string) string {
	for line := range strings.Lines(content) {
		if end := strings.IndexAny(line, "=:"); end > 0 {
			if key := strings.ToLower(strings.TrimSpace(line[:end])); key == "index-url" || key == "index_url" {
				return strings.TrimSpace(line[end+1:])
			}
		}
	}
	return ""
}
