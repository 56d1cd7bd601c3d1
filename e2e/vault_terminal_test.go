//go:build e2e

package e2e

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/ov-guard/ov/e2e/harness"
)

// startUntilTheEnd starts a sandbox's command, which the end of the test kills.
func startUntilTheEnd(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
}

// vaultTerminal is a person's shell, in tmux.
type vaultTerminal struct {
	t *testing.T
	s *harness.Sandbox
}

func openVaultTerminal(t *testing.T, s *harness.Sandbox) vaultTerminal {
	t.Helper()
	s.Need("tmux")
	socket := s.Env["TMPDIR"] + "/tmux"
	startUntilTheEnd(t, s.Command("tmux", "-D", "-f", "/dev/null", "-S", socket))
	s.Await("tmux", func() bool { return s.Exists(socket) })
	term := vaultTerminal{t, s}
	const shell = "env PS1='ready> ' bash --norc --noprofile"
	term.tmux("new-session", "-d", "-x", "200", "-y", "200", "-c", s.Project, shell)
	term.await("ready>")
	return term
}

func (term vaultTerminal) tmux(args ...string) string {
	return term.s.Run("tmux", append([]string{"-S", term.s.Env["TMPDIR"] + "/tmux"}, args...)...).Stdout
}

func (term vaultTerminal) screen() string { return term.tmux("capture-pane", "-p", "-J") }

func (term vaultTerminal) await(text string) {
	term.t.Helper()
	term.s.Await(text+" on the screen", func() bool { return strings.Contains(term.screen(), text) })
}

// enter types a line, and waits for the answer.
func (term vaultTerminal) enter(line, answer string) {
	term.t.Helper()
	term.tmux("send-keys", "-l", line)
	term.press("Enter", answer)
}

func (term vaultTerminal) press(key, answer string) {
	term.t.Helper()
	term.tmux("send-keys", key)
	term.await(answer)
}

func TestVaultPromptsOnATerminal(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.Need("age")
	term := openVaultTerminal(t, s)
	typed, pasted, passphrase := s.Random(20), s.PrivateKey()+s.Random(5000)+"\n", s.Random(20)

	term.enter("ov vault set TYPED", "Value for TYPED")
	term.enter(typed, "Stored TYPED")
	term.enter("ov vault set PASTED", "Value for PASTED")
	term.tmux("load-buffer", s.Write("~/pasted", pasted))
	term.tmux("paste-buffer")
	term.await("Stored PASTED")
	if got := s.OV("run", "--no-mask", "printenv", "PASTED").Stdout; got != pasted {
		t.Errorf("the paste was stored as %q", got)
	}

	// Ctrl-C stores nothing and gives the terminal back with its echo.
	term.enter(`ov vault set DROPPED; stty -a | grep -c ' echo ' | sed 's/^/echoing: /'`, "Value for DROPPED")
	term.tmux("send-keys", "-l", typed)
	term.press("C-c", "echoing: 1")
	if vaultNames(t, s)["DROPPED"] {
		t.Error("a cancelled value was stored")
	}

	term.enter("ov vault backup saved.age", "Passphrase (hidden)")
	term.enter(passphrase, "The same again")
	term.enter(passphrase, "Wrote saved.age")
	term.enter("age --decrypt -o plain saved.age; echo age gave $?", "Enter passphrase")
	s.Await("age to turn the echo off", func() bool {
		tty := strings.TrimSpace(term.tmux("display-message", "-p", "#{pane_tty}"))
		return strings.Contains(s.Run("sh", "-c", "stty -a < "+tty).Stdout, " -echo ")
	})
	term.enter(passphrase, "age gave 0")
	if !strings.Contains(s.Read("plain"), typed) {
		t.Error("the backup, opened with age, lacks the value")
	}

	term.enter("ov vault reveal TYPED | cat", "only to a person")
	if screen := term.screen(); hasAny(screen, typed, passphrase, "BEGIN") {
		t.Errorf("a value is on the screen:\n%s", screen)
	}
	term.enter("ov vault reveal TYPED", typed)
}

func TestVaultRunOnATerminal(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.OV("vault", "generate", "ANY")
	s.Write("probe.sh", `#!/bin/sh
for fd in 0 1 2; do test -t $fd && seen=$seen$fd; done
echo "terminal on $seen."
`)
	// It counts interrupts for a second after the first.
	s.Write("count.sh", `#!/bin/sh
n=0 ticks=$(seq 300)
trap 'n=$((n+1))' INT
echo $PPID > ov.pid
echo "$1 is counting"
for i in $ticks; do [ $n = 0 ] && sleep 0.1; done
for i in 1 2 3 4 5 6 7 8 9 10; do sleep 0.1; done
echo "$1 counted $n."
`)
	term := openVaultTerminal(t, s)

	term.enter("ov run -- ./probe.sh", "terminal on 012.")
	term.enter("ov run -- ./probe.sh 2> errors", "terminal on 01.")
	term.enter("ov run -- ./probe.sh | cat", "terminal on 02.")

	// With stderr to mask, ov stays in between.
	term.enter("ov run -- ./count.sh keyboard 2> errors", "keyboard is counting")
	term.press("C-c", "keyboard counted")
	term.enter("ov run -- ./count.sh kill 2> errors", "kill is counting")
	s.Run("sh", "-c", "kill -INT $(cat ov.pid)")
	term.await("kill counted")
	if screen := term.screen(); !hasAll(screen, "keyboard counted 1.", "kill counted 1.") {
		t.Errorf("each interrupt must arrive once:\n%s", screen)
	}

	term.enter(`ov run -- sh -c 'echo "name""?"; read -r name; echo "hello $name"; exec sleep 600' 2> errors`, "name?")
	term.press("C-z", "Stopped")
	term.enter(`echo "back""."; fg`, "back.")
	term.enter("world", "hello world")
	term.tmux("send-keys", "C-c")
	term.enter(`echo "status $?"`, "status 130")
}
