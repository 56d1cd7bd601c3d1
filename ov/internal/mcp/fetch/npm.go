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

	spec := strings.TrimSuffix(name+"@"+version, "@")
	err = pack(ctx, dir, name, spec, p)
	if p.Version == "" { // malware loses its archive first, and OSV can still say so
		p.Version = viewVersion(ctx, dir, spec)
	}
	if p.Version == "" && err == nil {
		err = errors.New("npm did not say which release it chose")
	}
	return p, err
}

// pack leaves the choice of a release to npm, which makes it as npx does: by tags, deprecation, engines and age.
func pack(ctx context.Context, dir, name, spec string, p *source.Package) error {
	if _, err := npm(ctx, dir, "pack", "--ignore-scripts", "--pack-destination", dir, spec); err != nil {
		return err
	}
	entries, _ := os.ReadDir(dir) // an unreadable folder has no archive either
	for _, entry := range entries {
		stem, isArchive := strings.CutSuffix(entry.Name(), ".tgz")
		if !isArchive {
			continue
		}
		// npm names the file by the registry's version, which the package's own manifest need not agree with.
		prefix := strings.NewReplacer("@", "", "/", "-").Replace(name) + "-"
		if version, ok := strings.CutPrefix(stem, prefix); ok && validVersion(version) {
			p.Version = version
		}
		archive, err := statefile.Read(filepath.Join(dir, entry.Name()), source.MaxArchive)
		if err != nil {
			return source.WithoutPath(err)
		}
		return p.Unpack(archive)
	}
	return errors.New("npm pack wrote no archive")
}

// viewVersion returns the one release that the registry lists for a spec, or "".
func viewVersion(ctx context.Context, dir, spec string) string {
	answer, _ := npm(ctx, dir, "view", spec, "version") // no answer is no version
	var version string
	if json.Unmarshal(answer, &version) != nil || !validVersion(version) {
		return ""
	}
	return version
}

func npm(ctx context.Context, dir string, args ...string) ([]byte, error) {
	args = append(args, "--json", "--prefer-online", "--no-update-notifier", "--fetch-retries=0")
	command := exec.CommandContext(ctx, "npm", args...)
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
