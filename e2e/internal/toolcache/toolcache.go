// Package toolcache fetches and builds the programs that the scenarios and the
// benchmark run, and keeps what it fetched for the next run.
package toolcache

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// Dir returns the cache, which OV_E2E_CACHE can move. It is not a temporary
// directory, so the installer accepts an ov inside it. Root's is outside root's
// home, which the unprivileged user could not enter.
func Dir() (string, error) {
	dir := os.Getenv("OV_E2E_CACHE")
	if dir == "" {
		base, err := os.UserCacheDir()
		if os.Geteuid() == 0 {
			base, err = "/var/cache", nil
		}
		if err != nil {
			return "", fmt.Errorf("%w; set OV_E2E_CACHE", err)
		}
		dir = filepath.Join(base, "ov-e2e")
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", fmt.Errorf("%w; set OV_E2E_CACHE to a folder that you can write", err)
	}
	return filepath.EvalSymlinks(dir)
}

// Workspace makes a folder in the cache for one run. The caller removes it.
func Workspace() (string, error) {
	cache, err := Dir()
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(cache, "run-")
	if err != nil {
		return "", err
	}
	return dir, os.Chmod(dir, 0o755)
}

// PinnedClaudeCode is the client of the scenarios and the benchmark.
const PinnedClaudeCode = "2.1.358"

// ClaudeCode returns the path of that version of the client for this platform.
func ClaudeCode(version string) (string, error) {
	arch := strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	dir, err := NPMPackage("@anthropic-ai/claude-code-" + runtime.GOOS + "-" + arch + "@" + version)
	return filepath.Join(dir, "claude"), err
}

// NodeProgram installs an npm package and returns the path of its program of the same name.
func NodeProgram(name, version string) (string, error) {
	dir, err := fetch(name+"-"+version, func(dir string) error {
		args := []string{"install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", dir}
		_, err := Output(dir, nil, "npm", append(args, name+"@"+version)...)
		return err
	})
	return filepath.Join(dir, "node_modules", ".bin", name), err
}

// Scanners puts the pinned gitleaks and betterleaks in dir.
func Scanners(dir string) error {
	for _, peer := range [...]struct{ name, module, version string }{
		{"gitleaks", "github.com/zricethezav/gitleaks/v8", "v8.30.1"},
		{"betterleaks", "github.com/betterleaks/betterleaks", "v1.10.1"},
	} {
		path, err := GoProgram(peer.name, peer.module, peer.version)
		if err != nil {
			return err
		}
		if err := CopyProgram(path, filepath.Join(dir, peer.name)); err != nil {
			return err
		}
	}
	return nil
}

// GoProgram installs a Go module's program and returns its path.
func GoProgram(name, module, version string) (string, error) {
	dir, err := fetch(name+"-"+version, func(dir string) error {
		_, err := Output(dir, []string{"GOBIN=" + dir}, "go", "install", module+"@"+version)
		return err
	})
	return filepath.Join(dir, name), err
}

// fetch returns the cache's folder of that name, which fill makes the first time.
func fetch(name string, fill func(dir string) error) (string, error) {
	cache, err := Dir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, name)
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	fmt.Fprintf(os.Stderr, "fetching %s into %s\n", name, cache)
	staging, err := Workspace()
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(staging)
	if err := fill(staging); err != nil {
		return "", fmt.Errorf("cannot fetch %s: %w", name, err)
	}
	// A parallel run may have finished first.
	if err := os.Rename(staging, dir); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	return dir, nil
}

// Repository returns the root of the checkout around the working directory.
func Repository() (string, error) {
	work, err := Output("", nil, "go", "env", "GOWORK")
	if err == nil && !filepath.IsAbs(work) {
		err = errors.New("run this inside a checkout of ov, with GOWORK unset")
	}
	return filepath.Dir(work), err
}

// Build compiles one of the checkout's programs, as a release would, to the path out.
func Build(pkg, out string) error {
	repository, err := Repository()
	if err != nil {
		return err
	}
	args := []string{"build", "-trimpath", "-buildvcs=false", "-o", out, pkg}
	_, err = Output(repository, []string{"CGO_ENABLED=0"}, "go", args...)
	return err
}

// OV puts the ov under test at the path out: the one that OV_BINARY names, or else a fresh build.
func OV(out string) error {
	if built := os.Getenv("OV_BINARY"); built != "" {
		return CopyProgram(built, out)
	}
	return Build("./ov", out)
}

// CopyProgram copies by plain writes: the linker's own output file starts up to 20% slower.
func CopyProgram(from, to string) error {
	program, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, program, 0o755)
}

// Output runs a tool of this machine in dir, with env added to our own, and returns what it printed.
func Output(dir string, env []string, name string, args ...string) (string, error) {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, cmp.Or(stderr.String(), string(out)))
	}
	return strings.TrimSpace(string(out)), nil
}
