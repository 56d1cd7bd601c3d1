//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/ov-guard/ov/e2e/harness"
)

const vaultFolder = "~/.local/share/ov/vault/"

// vaultNames returns the names that the project sees. The vault must open.
func vaultNames(t *testing.T, s *harness.Sandbox) map[string]bool {
	t.Helper()
	var listed []struct{ Name string }
	if err := json.Unmarshal([]byte(s.OV("vault", "list", "--json").Stdout), &listed); err != nil {
		t.Fatal(err)
	}
	names := map[string]bool{}
	for _, secret := range listed {
		names[secret.Name] = true
	}
	return names
}

// vaultRace starts 50 writers at once, and checks that each one's value is stored.
func vaultRace(t *testing.T, s *harness.Sandbox) {
	t.Helper()
	s.Run("sh", "-c", `for i in $(seq 50); do echo "value $i" | ov vault set "N$i" & done; wait`)
	environment := s.OV("run", "--no-mask", "env").Stdout
	for i := 1; i <= 50; i++ {
		if !strings.Contains(environment, fmt.Sprintf("N%d=value %d\n", i, i)) {
			t.Errorf("the value of writer %d is lost", i)
		}
	}
}

func TestVaultWithFiftyFirstWriters(t *testing.T) {
	t.Parallel()
	vaultRace(t, harness.New(t))
}

// killedDuring starts a command many times and kills each at a later point of its life.
// It calls check after each, with whether the command got to finish.
func killedDuring(t *testing.T, command func(round int) *exec.Cmd, check func(round int, finished bool)) {
	t.Helper()
	const rounds = 30
	first, start := command(0), time.Now()
	if err := first.Run(); err != nil {
		t.Fatal(err)
	}
	life := time.Since(start)
	check(0, true)
	for round := 1; round <= rounds; round++ {
		cmd := command(round)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(life * time.Duration(round) / rounds)
		_ = cmd.Process.Kill()
		check(round, cmd.Wait() == nil)
	}
}

func TestVaultSurvivesKillNine(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	// A large vault makes the write a good part of a command's life.
	for i := range 8 {
		s.Pipe(s.Random(100_000), "ov", "vault", "set", fmt.Sprint("LARGE", i))
	}
	stored := vaultNames(t, s)
	name := func(round int) string { return fmt.Sprint("N", round) }
	generate := func(round int) *exec.Cmd { return s.Command("ov", "vault", "generate", name(round)) }
	killedDuring(t, generate, func(round int, finished bool) {
		if finished {
			stored[name(round)] = true
		}
		now := vaultNames(t, s)
		for name := range stored {
			if !now[name] {
				t.Fatalf("round %d lost %s", round, name)
			}
		}
		stored = now
	})
	s.OV("vault", "generate", "LAST")
}

func TestVaultSurvivesAFullDisk(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	full := func(blocks, command string) {
		t.Helper()
		out := s.Try(s.Command("sh", "-c", "ulimit -f "+blocks+"; "+command))
		if out.Status != 2 || !strings.Contains(out.Stderr, "cannot write") {
			t.Errorf("%s gave %+v", command, out)
		}
	}
	full("0", "ov vault generate FIRST")
	s.OV("vault", "generate", "--length", "4000", "KEPT")
	full("2", "ov vault generate LOST")
	full("2", "echo some words | ov vault backup saved.age")
	if names := vaultNames(t, s); len(names) != 1 || !names["KEPT"] || s.Exists("saved.age") {
		t.Errorf("the vault holds %v, or half a backup was left", names)
	}
	if files := s.Run("ls", s.Path(vaultFolder)).Stdout; strings.Contains(files, ".new") {
		t.Errorf("a staged file was left:\n%s", files)
	}
}

func TestVaultOpensWithStockAge(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.Need("age")
	value := s.Random(20)
	s.Pipe(value, "ov", "vault", "set", "--global", "KEPT")
	plain := s.Run("sh", "-c", vaultDocExample(t, "--identity key.txt")).Stdout
	if !strings.Contains(plain, `"value": "`+value+`"`) {
		t.Errorf("age gave %s", plain)
	}
}
