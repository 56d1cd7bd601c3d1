//go:build e2e && linux

package e2e

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/ov-guard/ov/e2e/harness"
)

// startPrivateBus starts a session bus that can launch no service, and points the sandbox at it.
func startPrivateBus(t *testing.T, s *harness.Sandbox) {
	t.Helper()
	s.Need("dbus-daemon")
	socket := s.Env["TMPDIR"] + "/bus"
	config := s.Write("~/bus.conf", `<busconfig><type>session</type><listen>unix:path=`+socket+`</listen>
<policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`)
	startUntilTheEnd(t, s.Command("dbus-daemon", "--nofork", "--config-file", config))
	s.Await("the bus", func() bool { return s.Exists(socket) })
	s.Env["DBUS_SESSION_BUS_ADDRESS"] = "unix:path=" + socket
}

// startKeyring starts GNOME's Secret Service, unlocked, on a private bus.
func startKeyring(t *testing.T, s *harness.Sandbox) *os.Process {
	t.Helper()
	s.Need("gnome-keyring-daemon")
	s.Need("secret-tool")
	startPrivateBus(t, s)
	daemon := s.Command("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets",
		"--control-directory", s.Env["TMPDIR"]+"/keyring")
	daemon.Stdin = strings.NewReader(s.Random(12))
	startUntilTheEnd(t, daemon)
	s.Await("the Secret Service", func() bool {
		return s.Try(s.Command("sh", "-c", "echo up | secret-tool store --label probe probe probe")).Status == 0
	})
	return daemon.Process
}

func vaultWantRefusal(t *testing.T, s *harness.Sandbox, cause string) {
	t.Helper()
	out := s.TryOV("vault", "generate", "REFUSED")
	if out.Status != 2 || !strings.Contains(out.Stderr, cause) || s.Exists(vaultFolder+"key.txt") {
		t.Errorf("got %+v, want a refusal for %q and no key file", out, cause)
	}
}

func vaultWantKeyIn(t *testing.T, s *harness.Sandbox, storage string) {
	t.Helper()
	if status := s.OV("vault", "status", "--json").Stdout; !strings.Contains(status, `"key": "`+storage+`"`) {
		t.Errorf("want the key in the %s, got %s", storage, status)
	}
}

func TestVaultKeyInTheSecretService(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.Need("age")
	daemon := startKeyring(t, s)

	value := s.Random(20)
	s.Pipe(value, "ov", "vault", "set", "--global", "KEPT")
	vaultWantKeyIn(t, s, "keychain")
	vaultRace(t, s)
	if files := s.FilesHolding("~/", "AGE-SECRET"); len(files) > 0 {
		t.Errorf("the key is in %v", files)
	}
	if plain := s.Run("sh", "-c", vaultDocExample(t, "secret-tool")).Stdout; !strings.Contains(plain, value) {
		t.Errorf("age gave %s", plain)
	}

	// The runtime directory leads to the bus too. With neither, no bus is launched.
	delete(s.Env, "DBUS_SESSION_BUS_ADDRESS")
	s.Write(s.Bin+"/dbus-launch", "#!/bin/sh\ntouch \"$HOME/launched\"\n")
	if vaultWantRefusal(t, s, "no session bus"); s.Exists("~/launched") {
		t.Error("dbus-launch was run")
	}
	s.Env["XDG_RUNTIME_DIR"] = s.Env["TMPDIR"]
	vaultWantKeyIn(t, s, "keychain")

	_ = daemon.Signal(syscall.SIGSTOP)
	vaultWantRefusal(t, s, "no answer")
	_ = daemon.Signal(syscall.SIGCONT)
	if names := vaultNames(t, s); len(names) != 51 {
		t.Errorf("after the hang the vault holds %v", names)
	}

	s.Run("secret-tool", "clear", "service", "ov")
	vaultWantRefusal(t, s, "missing from the keychain")
}

func TestVaultKeyInAFileIfTheSecretServiceHangs(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	daemon := startKeyring(t, s)
	_ = daemon.Signal(syscall.SIGSTOP)
	s.OV("vault", "generate", "FIRST")
	_ = daemon.Signal(syscall.SIGCONT)
	s.OV("vault", "generate", "SECOND")
	vaultWantKeyIn(t, s, "file")
}

func TestVaultKeyInAFileIfTheBusHasNoSecretService(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	startPrivateBus(t, s)
	s.OV("vault", "generate", "FIRST")
	vaultWantKeyIn(t, s, "file")
}

func TestVaultRunTakesItsCommandDownWithIt(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.OV("vault", "generate", "ANY")
	// cat returns when sleep, which holds the FIFO, has died.
	s.Run("sh", "-c", `mkfifo alive; ov run -- sh -c 'exec sleep 600 > alive' & exec 4< alive; kill -9 $!; cat <&4`)
}
