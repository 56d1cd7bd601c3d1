package installer

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/ov-guard/ov/installer/internal/rewrite"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/shellword"
)

// ErrWindows is the refusal to work on Windows, whose shells and paths the guards do not know.
var ErrWindows = errors.New("ov does not support Windows; run your agent and ov inside WSL")

// Host is what an installer needs to know about the machine and this process.
type Host struct {
	event.Place
	// OS is a value of runtime.GOOS.
	OS   string
	Root bool
	// Executable is the running binary.
	Executable string
	TempDir    string
}

// ThisHost describes the running process, which was started at a place.
func ThisHost(at event.Place) (Host, error) {
	executable, err := os.Executable()
	if err != nil {
		return Host{}, fmt.Errorf("cannot tell where the ov binary is: %w", err)
	}
	root := os.Geteuid() == 0
	return Host{Place: at, OS: runtime.GOOS, Root: root, Executable: executable, TempDir: os.TempDir()}, nil
}

// Admit refuses a request that should not be carried out on this host.
func (h Host) Admit(request Request) error {
	if h.OS == "windows" {
		return ErrWindows
	}
	if h.Root && !request.AllowRoot {
		return fmt.Errorf("refusing to change an agent's settings as root\n%s",
			"Run this as the user who runs the agent. If that is root, as in a container, add --allow-root.")
	}
	return nil
}

// Program returns the program that a request's entries should name, and what the user should know about it.
func (h Host) Program(request Request) (path string, warnings []string, err error) {
	if err := h.Admit(request); err != nil || request.Remove {
		return "", nil, err
	}
	path = h.Executable
	// The name on PATH is kept unresolved: a package manager points it at each new version.
	if onPath := h.LookPath(Name); h.IsRunning(onPath) {
		path = onPath
	} else if onPath != "" {
		warnings = append(warnings, fmt.Sprintf("a different ov is first on PATH: %s, not %s", onPath, h.Executable))
	}
	switch {
	case h.isTemporary(path) || h.isTemporary(h.Executable):
		return "", nil, fmt.Errorf("ov is running from a temporary place, and its hooks fail once it is gone: %s\n%s",
			path, "Install ov first, with `make install` or `go install ./ov`, and run that copy.")
	case request.Scope == Project:
		const bare = "the project's settings name a bare `ov`, so you and your teammates need it on the agent's PATH"
		return Name, append(warnings, bare), nil
	case filepath.Base(path) != Name:
		return "", nil, errors.New("the binary must be named ov, which is how ov knows its own entries\n" +
			"Rename it, then run it again: " + shellword.Join("mv", path, filepath.Join(filepath.Dir(path), Name)))
	}
	return path, warnings, nil
}

func (h Host) isTemporary(path string) bool {
	if builtByGoRun(path) || rewrite.Within(h.TempDir, path) {
		return true
	}
	// Where TMPDIR names another folder these are emptied too, but then so is a home that lies in one.
	return slices.ContainsFunc([]string{"/tmp", "/var/tmp", "/dev/shm"}, func(dir string) bool {
		return rewrite.Within(dir, path) && !rewrite.Within(dir, string(h.Home))
	})
}

// builtByGoRun knows Go's work folder, go-buildN/bN/exe, and its cache, where a binary lies in XX/HASH-d.
func builtByGoRun(path string) bool {
	dir := filepath.Dir(path)
	name := filepath.Base(dir)
	const hashLength = 64
	inWorkFolder := name == "exe" && strings.HasPrefix(filepath.Base(filepath.Dir(filepath.Dir(dir))), "go-build")
	inCache := len(name) == hashLength+len("-d") && strings.HasSuffix(name, "-d")
	return inWorkFolder || inCache
}

// IsRunning reports whether path leads to the running binary.
func (h Host) IsRunning(path string) bool { return rewrite.SameFile(path, h.Executable) }

// IsCopy reports whether the file at path has the running binary's content.
func (h Host) IsCopy(path string) bool {
	theirs, errTheirs := rewrite.Read(path)
	ours, errOurs := rewrite.Read(h.Executable)
	return errTheirs == nil && errOurs == nil && bytes.Equal(theirs, ours)
}

// InProject reports whether path lies in the project around the working directory. The home directory is none.
func (h Host) InProject(path string) bool {
	root := h.Home.ProjectRoot(h.Dir)
	return rewrite.Within(root, path) && !rewrite.Within(root, string(h.Home))
}
