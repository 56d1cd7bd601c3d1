package claudecode

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

func TestOnlyOutputThatWasSeenIsCalledWithheld(t *testing.T) {
	for request, want := range map[string]string{
		"session\x00line\x00output": adapter.WithheldNote,
		"session\nline":             "restart Claude Code",
	} {
		call, _ := Adapter{}.Decode(hookcmd.Command{Scrub: true}, []byte(request), event.Place{Dir: "/project"})
		if got := string(call.Reply(verdict.Outcome{Decision: verdict.Deny}).Stdout); !strings.Contains(got, want) {
			t.Errorf("to %q the reply is %q", request, got)
		}
	}
}

func TestAResumedSessionLosesItsOldScripts(t *testing.T) {
	const own, released = "export A=1\n", "# ov: a failed command gets no hook\ntrap x EXIT\n" + scriptEnd
	file := filepath.Join(t.TempDir(), "env.sh")
	for _, script := range []string{"", scrubScript} {
		if err := os.WriteFile(file, []byte(released+own+scrubScript), 0o600); err != nil {
			t.Fatal(err)
		}
		err := replaceScript(file, script)
		if got, _ := os.ReadFile(file); err != nil || string(got) != own+script {
			t.Errorf("left %q, %v", got, err)
		}
	}
}
