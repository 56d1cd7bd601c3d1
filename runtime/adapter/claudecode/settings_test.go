package claudecode

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
)

func TestChangesThatSwitchOVOff(t *testing.T) {
	const hooks = `"hooks":"ov hook claude-code pre-tool-use"`
	check := func(content []byte) error {
		if strings.Contains(string(content), "void") {
			return errors.New("the fault")
		}
		return nil
	}
	for content, want := range map[string]string{
		`{` + hooks + `}`:                        "",
		`{` + hooks + `,"model":["void"]}`:       "ignored as a whole (the fault)",
		`{}`:                                     "no longer has ov's hooks",
		`{` + hooks + `,}`:                       "no longer valid JSON",
		`{` + hooks + `,"disableAllHooks":true}`: "sets disableAllHooks",
		`{` + hooks + `,"env":{"CLAUDE_CODE_SIMPLE":1}}`:             "sets CLAUDE_CODE_SIMPLE",
		`{` + hooks + `,"env":{"CLAUDE_CODE_SAFE_MODE":true}}`:       "sets CLAUDE_CODE_SAFE_MODE",
		`{` + hooks + `,"env":{"CLAUDE_CODE_SAFE_MODE":"Yes"}}`:      "sets CLAUDE_CODE_SAFE_MODE",
		`{` + hooks + `,"env":{"CLAUDE_CODE_SAFE_MODE":"off"}}`:      "",
		`{` + hooks + `,"env":{"CLAUDE_CODE_SHELL_PREFIX":"false"}}`: "sets CLAUDE_CODE_SHELL_PREFIX",
		`{` + hooks + `,"enabledPlugins":{"ov@ov":false}}`:           "",
	} {
		home := t.TempDir()
		root := filepath.Join(home, "project")
		file := filepath.Join(root, ".claude", "settings.local.json")
		for _, folder := range []string{".git", ".claude", "below"} {
			if err := os.MkdirAll(filepath.Join(root, folder), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		decodeWith := func(settings string) *event.Event {
			if err := os.WriteFile(file, []byte(settings), 0o600); err != nil {
				t.Fatal(err)
			}
			raw := adapter.Encode(object{
				"hook_event_name": "ConfigChange", "session_id": "s", "source": "user_settings", "file_path": file,
			})
			at := event.Place{Home: dirs.Home(home), Dir: filepath.Join(root, "below")}
			call, err := Adapter{check}.Decode(hookcmd.Command{Phase: event.SettingsChange}, raw, at)
			if err != nil {
				t.Fatal(err)
			}
			return call.Event()
		}
		noteHookSources(decodeWith(`{` + hooks + `}`))
		if got := decodeWith(content).SwitchOff; !strings.HasSuffix(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", content, got, want)
		}
	}
}
