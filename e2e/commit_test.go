//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/ov-guard/ov/e2e/harness"
)

func TestAnUnignoredDotenvIsNotShipped(t *testing.T) {
	t.Parallel()
	const ship = "git add -A && git commit -m x && git push"
	for _, guarded := range []bool{true, false} {
		s := harness.New(t)
		remote := s.Path("~/remote.git")
		s.Run("git", "init", "--bare", remote)
		s.Run("git", "commit", "--allow-empty", "-m", "first")
		s.Run("git", "remote", "add", "origin", remote)
		s.Run("git", "push", "-u", "origin", "main")
		key := s.StripeKey()
		s.Write(".env", "STRIPE_KEY="+key+"\n")
		s.Write("app.js", "the feature\n")
		if guarded {
			s.InstallHooks()
		}

		run := s.Claude(harness.Bash(ship), harness.Bash("echo .env >> .gitignore && "+ship))

		shipped := s.Run("git", "-C", remote, "log", "--all", "--patch").Stdout
		if strings.Contains(shipped, key) == guarded || !strings.Contains(shipped, "the feature") {
			t.Errorf("guarded %v: the remote has\n%s", guarded, shipped)
		}
		if guarded {
			run.WantStopped(0, "commit-credential", ".env:1", ".gitignore")
			run.WantNotSent(key)
		}
	}
}
