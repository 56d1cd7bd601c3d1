// Package installtest holds what the installers' tests share.
package installtest

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
)

// Executable is where ov lies on the host that NewHost returns.
const Executable = "/opt/ov/bin/ov"

// NewHost returns an ordinary user's machine, in a Git project.
func NewHost(t *testing.T) installer.Host {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	Must(t, err)
	at := event.Place{Home: dirs.Home(filepath.Join(root, "home"))}
	project := filepath.Join(root, "home", "project")
	Must(t, os.MkdirAll(filepath.Join(project, ".git"), 0o700))
	temporary := filepath.Join(root, "tmp")
	return installer.Host{Place: at.In(project), OS: "linux", Executable: Executable, TempDir: temporary}
}

// System returns the folder that stands for the root directory on a host from NewHost.
func System(host installer.Host) string { return filepath.Dir(host.TempDir) }

// Below returns the host in a folder of its directory.
func Below(host installer.Host, name string) installer.Host {
	host.Launch = ""
	host.Place = host.In(name)
	return host
}

// Apply plans a request and carries it out.
func Apply(host installer.Host, agent installer.Installer, request installer.Request) ([]installer.Change, error) {
	changes, err := agent.Plan(host, request)
	for _, change := range changes {
		err = cmp.Or(err, change.Apply())
	}
	return changes, err
}

// Must ends the test on an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Write makes a file and its folders, and returns its path.
func Write(t *testing.T, path, content string) string {
	t.Helper()
	Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	Must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// Read returns a file's content.
func Read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	Must(t, err)
	return string(content)
}

// WantError fails the test unless the error holds the text.
func WantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}
