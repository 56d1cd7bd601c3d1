//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/ov-guard/ov/e2e/harness"
)

func TestScanAgreesWithTheHookBeforeAndAfterAnAllowance(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	key := s.PrivateKey()
	s.InstallHooks()
	s.Claude(harness.Write(s.Path("fixture.txt"), key)).WantStopped(0, "private-key", "ov allow")

	s.Write("fixture.txt", key)
	s.Write("other.txt", "\n"+s.GitHubToken())
	if report := s.TryOV("scan").Stdout; !strings.Contains(report, "fixture.txt:1:1: private-key (critical)") {
		t.Errorf("the scan missed what the hook denied:\n%s", report)
	}

	s.OV("allow")
	if report := s.TryOV("scan").Stdout; report != "other.txt:2:1: github-token (high)\n" {
		t.Errorf("only the token should be left:\n%s", report)
	}
}
