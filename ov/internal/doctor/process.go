package doctor

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/ov-guard/ov/installer"
)

// asHook returns the host as the agent's hooks see it.
func (e *exam) asHook() installer.Host {
	host := e.host
	if name := e.profile.ProjectVariable; name != "" {
		host = host.With(name + "=" + host.Dir)
	}
	if e.SearchPath != "" {
		host = host.With("PATH=" + e.SearchPath)
	}
	return host
}

// expand returns the words of a simple command as sh reads them, and runs nothing.
func (e *exam) expand(command string) ([]string, error) {
	out, err := e.asHook().Run(e.ctx, nil, "/bin/sh", "-c", `printf '%s\0' `+command)
	// In an entry with "args" it is the agent that replaces this.
	words := strings.ReplaceAll(string(out), "${"+e.profile.ProjectVariable+"}", e.host.Dir)
	return strings.Split(strings.TrimSuffix(words, "\x00"), "\x00"), err
}

var errOffPath = errors.New("`ov` is not on PATH")

// locate returns the file that the agent would run for a program's name.
func (e *exam) locate(name string) (string, error) {
	if !strings.Contains(name, "/") {
		if path := e.asHook().LookPath(name); path != "" {
			return path, nil
		}
		return "", errOffPath
	}
	path, err := exec.LookPath(e.host.Absolute(name))
	switch {
	case errors.Is(err, os.ErrNotExist):
		return "", fmt.Errorf("%s is missing", name)
	case err != nil:
		return "", fmt.Errorf("%s is not executable", name)
	}
	return path, nil
}

// locateMend returns the mend for an error of locate, which for a named file is to install again.
func (e *exam) locateMend(err error, reinstall string) string {
	if errors.Is(err, errOffPath) {
		return "Add " + filepath.Dir(e.host.Executable) + " to the PATH with which " + e.profile.Title + " is started."
	}
	return reinstall
}
