package vet

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"github.com/ov-guard/ov/ov/internal/mcp/osv"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/ov/internal/weburl"
	"github.com/ov-guard/ov/shared/dirs"
)

// Settings say whom a scan asks. They come from the user's own file and from flags,
// never from a project or the environment.
type Settings struct {
	Version int    `toml:"version"`
	OSV     bool   `toml:"osv"`
	OSVURL  string `toml:"osv_url"`
	// PyPIURL is empty to follow the user's uv or pip settings.
	PyPIURL string `toml:"pypi_url"`
}

const settingsVersion = 1

// LoadSettings reads the user's settings, or gives the defaults if there are none.
func LoadSettings(home dirs.Home) (Settings, error) {
	const limit = 64 << 10
	s := Settings{OSV: true, OSVURL: osv.DefaultURL}
	path := filepath.Join(home.Config(), "mcp.toml")
	content, err := statefile.Read(path, limit)
	if statefile.Absent(err) {
		return s, nil
	} else if err != nil {
		return s, err
	}
	content = bytes.TrimPrefix(content, []byte("\ufeff"))
	err = toml.NewDecoder(bytes.NewReader(content)).DisallowUnknownFields().Decode(&s)
	if s.Version > settingsVersion {
		return s, fmt.Errorf("%s %w; update ov", path, statefile.ErrNewer)
	}
	if err != nil {
		if failure, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := failure.Position()
			path = fmt.Sprintf("%s:%d", path, line)
		}
		return s, fmt.Errorf(`%s: the settings are osv = true or false, osv_url = "URL" and pypi_url = "URL"`, path)
	}
	if err := s.Check(); err != nil {
		return s, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// Check refuses an address that is unsafe or no URL.
func (s Settings) Check() error {
	if err := weburl.Check(s.OSVURL); err != nil {
		return fmt.Errorf("OSV's address: %w", err)
	}
	if err := weburl.Check(s.PyPIURL); err != nil && s.PyPIURL != "" {
		return fmt.Errorf("the Python index's address: %w", err)
	}
	return nil
}
