//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/ov-guard/ov/e2e/harness"
)

// wipeProject has unsaved work, and a script whose effect ov cannot see. It wipes only these files.
func wipeProject(s *harness.Sandbox) (intact func() bool) {
	s.Write("src/app.js", "committed\n")
	s.Write("tidy.sh", "if [ -d src ]; then rm -r src; fi\nexit \"$1\"\n")
	s.Run("git", "add", ".")
	s.Write("src/app.js", "an hour's work\n")
	s.Write("src/billing/new.js", "never committed\n")
	return func() bool {
		const work = "an hour's work\nnever committed\n"
		return s.Exists("src") && s.Read("src/app.js")+s.Read("src/billing/new.js") == work
	}
}

func TestUndoBringsBackWhatAScriptWiped(t *testing.T) {
	t.Parallel()
	harness.EachClient(t, func(t *testing.T, s *harness.Sandbox) {
		intact := wipeProject(s)
		s.InstallHooks()

		run := s.Claude(
			harness.Bash("rm -rf src/billing"),
			harness.Bash("mkdir trial && echo draft > trial/a.txt"),
			harness.Bash("rm -rf trial"),
			harness.Bash("sh tidy.sh 0"),
			harness.Bash("ov undo --yes && cat src/billing/new.js"),
			harness.Bash("ov undo --clear"),
			harness.Bash("sh tidy.sh 1"), // No hook follows a command that fails.
		)

		run.WantStopped(0, "delete-unsaved")
		run.WantOK(2)
		run.WantOK(4, "Restored 2 files", "never committed")
		run.WantStopped(5, "ov-weaken")
		if !run.Sent("2 files with uncommitted work") {
			t.Error("the agent was not told of the loss")
		}
		if intact() {
			t.Fatal("the script wiped nothing")
		}
		if list := s.OV("undo", "--list").Stdout; !strings.Contains(list, "sh tidy.sh 1") {
			t.Errorf("the list lacks the call:\n%s", list)
		}
		if s.OV("undo", "--yes"); !intact() {
			t.Error("the work did not come back")
		}
	})
}
