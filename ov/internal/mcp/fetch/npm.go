package fetch

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/ov-guard/ov/ov/internal/mcp/source"
	"github.com/ov-guard/ov/ov/internal/statefile"
)

const npmTimeout = 3 * time.Minute

// NPM downloads a package through the user's own npm, which knows their mirror and login.
// The name and version must be an NPM origin's. The result's Version may be set even with an error.
func NPM(ctx context.Context, name, version string) (*source.Package, error) {
	p := &source.Package{}
	dir, err := os.MkdirTemp("", "ov-npm-")
	if err != nil {
		return p, err
	}
	defer os.RemoveAll(dir)
	// With a manifest of its own, npm looks for no project's .npmrc above this folder.
	if err := os.WriteFile(filepath.Join(dir, "package.json"), []byte("{}"), 0o600); err != nil {
		return p, err
	}
	ctx, cancel := context.WithTimeout(ctx, npmTimeout)
	defer cancel()

	if version == "" {
		version = "latest"
	}
	if p.Version, err = resolveNPM(ctx, dir, name+"@"+version); err != nil {
		return p, err
	}
	if _, err := npm(ctx, dir, "pack", "--ignore-scripts", "--pack-destination", dir, name+"@"+p.Version); err != nil {
		return p, err
	}
	entries, _ := os.ReadDir(dir) // an unreadable folder has no archive either
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".tgz" {
			continue
		}
		archive, err := statefile.Read(filepath.Join(dir, entry.Name()), source.MaxArchive)
		if err != nil {
			return p, source.WithoutPath(err)
		}
		return p, p.Unpack(archive)
	}
	return p, errors.New("npm pack wrote no archive")
}

// resolveNPM returns the release that npx would choose for a tag or a range.
func resolveNPM(ctx context.Context, dir, spec string) (string, error) {
	answer, err := npm(ctx, dir, "view", spec, "version")
	if err != nil {
		return "", err
	}
	var version string
	var matches []string
	if json.Unmarshal(answer, &version) != nil && json.Unmarshal(answer, &matches) == nil {
		for _, match := range matches { // they come in no promised order
			if release(match) >= release(version) {
				version = match
			}
		}
	}
	if !validVersion(version) {
		return "", errors.New("the registry has no such version")
	}
	return version, nil
}

// release gives a version's numbers in a form that sorts as text.
func release(version string) string {
	var major, minor, patch int
	_, _ = fmt.Sscanf(version, "%d.%d.%d", &major, &minor, &patch) // what is missing sorts first
	return fmt.Sprintf("%020d%020d%020d", major, minor, patch)
}

func npm(ctx context.Context, dir string, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, "npm", append(args, "--json", "--no-update-notifier", "--fetch-retries=0")...)
	command.Dir, command.WaitDelay = dir, time.Second
	out, err := command.Output()
	if err == nil {
		return bytes.TrimSpace(out), nil
	}
	var answer struct{ Error struct{ Code string } }
	_ = json.Unmarshal(out, &answer) // without a code the message is only less exact
	switch code := answer.Error.Code; {
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("npm is not on PATH")
	case ctx.Err() != nil:
		return nil, errors.New("npm did not finish in time")
	case code == "EINTEGRITY":
		return nil, source.ErrMismatch
	case code == "E404" || code == "ETARGET":
		return nil, errors.New("the registry has no such package or version")
	case code != "" && len(code) < 32 && strings.Trim(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == "":
		return nil, fmt.Errorf("npm %s failed with %s", args[0], code)
	}
	return nil, fmt.Errorf("npm %s failed: %w", args[0], err)
}
