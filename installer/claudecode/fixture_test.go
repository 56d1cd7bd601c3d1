package claudecode

import (
	"testing"
	"time"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/installtest"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/installer/internal/settings"
	"github.com/ov-guard/ov/shared/hookcmd"
)

const executable = installtest.Executable

var (
	secretsOnly = hookcmd.Options{BlockAt: hookcmd.Defaults().BlockAt, Guards: hookcmd.Secrets}

	must, write, read, wantError = installtest.Must, installtest.Write, installtest.Read, installtest.WantError
)

// machine is a host with Claude Code on it. Its methods make a change, and return the first file's.
type machine struct{ installer.Host }

func newHost(t *testing.T) machine { return machine{installtest.NewHost(t)} }

func (m machine) claude() Installer { return Installer{System: installtest.System(m.Host)} }

func (m machine) place() place { return m.claude().at(m.Place) }

func (m machine) settingsFile(scope installer.Scope) string {
	return m.place().settingsFile(scope).Path
}

func (m machine) below() machine { return machine{installtest.Below(m.Host, "below")} }

func (m machine) withConfigDir(dir string) machine {
	return machine{m.With("CLAUDE_CONFIG_DIR=" + dir)}
}

func (m machine) apply(request installer.Request) (installer.Change, error) {
	changes, err := installtest.Apply(m.Host, m.claude(), request)
	if err != nil {
		return installer.Change{}, err
	}
	return changes[0], nil
}

func (m machine) installHooks(scope installer.Scope, options hookcmd.Options) (installer.Change, error) {
	return m.apply(installer.Request{Hooks: true, Scope: scope, Options: options})
}

func (m machine) uninstallHooks() (installer.Change, error) {
	return m.apply(installer.Request{Hooks: true, Remove: true, Scope: user})
}

func (m machine) installServer(scope installer.Scope) (installer.Change, error) {
	return m.apply(installer.Request{Server: true, Scope: scope})
}

func (m machine) uninstallServer(scope installer.Scope) (installer.Change, error) {
	return m.apply(installer.Request{Server: true, Remove: true, Scope: scope})
}

// setReview installs review's hook, or with no timeout removes it.
func (m machine) setReview(timeout time.Duration) (installer.Change, error) {
	change, err := m.claude().PlanReview(m.Host, installer.Request{Scope: user, Remove: timeout == 0}, timeout)
	if err != nil {
		return change, err
	}
	return change, change.Apply()
}

// wantJSON compares a file with want, apart from white space.
func wantJSON(t *testing.T, path, want string) {
	t.Helper()
	got, err := settings.At(user, path).Load()
	must(t, err)
	wanted, err := jsonedit.Parse([]byte(want))
	must(t, err)
	if string(got.Root.Compact()) != string(wanted.Root.Compact()) {
		t.Errorf("got  %s\nwant %s", got.Root.Compact(), wanted.Root.Compact())
	}
}

// succeeds returns a function that unwraps a change.
func succeeds(t *testing.T) func(installer.Change, error) installer.Change {
	return func(change installer.Change, err error) installer.Change {
		t.Helper()
		must(t, err)
		return change
	}
}
