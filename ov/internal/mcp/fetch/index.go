package fetch

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/ov-guard/ov/shared/dirs"
)

const publicIndex = "https://pypi.org"

// PythonIndex returns the index that the user's own uv or pip settings name, or else the public one.
// A project's settings are not read, so a repository cannot choose what is scanned.
func PythonIndex(home dirs.Home) string {
	in := func(parts ...string) string { return filepath.Join(string(home), filepath.Join(parts...)) }
	for _, file := range [...]string{in(".config", "uv", "uv.toml"), in(".config", "pip", "pip.conf"), in(".pip", "pip.conf"),
		in("Library", "Application Support", "pip", "pip.conf"), "/etc/uv/uv.toml", "/etc/pip.conf"} {
		content, _ := os.ReadFile(file) // the installers also carry on without it
		find := pipIndex
		if filepath.Ext(file) == ".toml" {
			find = uvIndex
		}
		if index := find(string(content)); index != "" {
			return index
		}
	}
	return publicIndex
}

func uvIndex(content string) string {
	var settings struct {
		URL   string `toml:"index-url"`
		Index []struct {
			URL     string
			Default bool
		}
	}
	if toml.Unmarshal([]byte(strings.TrimPrefix(content, "\ufeff")), &settings) != nil {
		return ""
	}
	for _, index := range settings.Index {
		if index.Default {
			return index.URL
		}
	}
	return settings.URL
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
