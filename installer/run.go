package installer

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ov-guard/ov/shared/agent"
)

// patience is how long a program may take. It is well above a hook's timeout, since a busy machine is no fault.
const patience = 30 * time.Second

// Run starts a program in the host's directory and environment, and returns what it printed.
func (h Host) Run(ctx context.Context, stdin []byte, program string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = h.Dir, append([]string{}, h.Environ...)
	cmd.Stdin, cmd.WaitDelay = bytes.NewReader(stdin), time.Second
	out, err := cmd.Output()
	if ctx.Err() != nil {
		err = fmt.Errorf("no answer in %s", patience)
	}
	return out, err
}

// With returns the host with more variables, as NAME=value. They replace any of the same name.
func (h Host) With(variables ...string) Host {
	others := slices.DeleteFunc(slices.Clone(h.Environ), func(old string) bool {
		name, _, _ := strings.Cut(old, "=")
		return slices.ContainsFunc(variables, func(v string) bool { return strings.HasPrefix(v, name+"=") })
	})
	h.Environ = slices.Concat(others, variables)
	return h
}

// LookPath returns the file that a shell on the host runs for a program's name, or "".
func (h Host) LookPath(name string) string {
	for _, dir := range filepath.SplitList(h.Getenv("PATH")) {
		if path, err := exec.LookPath(h.Absolute(filepath.Join(dir, name))); err == nil {
			return path
		}
	}
	return ""
}

// Client returns an agent's program on PATH, or "".
func (h Host) Client(profile *agent.Profile) string {
	for _, name := range profile.Programs {
		if path := h.LookPath(name); path != "" {
			return path
		}
	}
	return ""
}

// Has reports whether an agent is on the host, by its program or its folder of settings.
func (h Host) Has(profile *agent.Profile) bool {
	info, err := os.Stat(profile.Folder(h.Place))
	return err == nil && info.IsDir() || h.Client(profile) != ""
}
