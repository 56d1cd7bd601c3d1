package claudecode

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/shared/event"
)

// hookSources lists the settings files that held ov's hooks when the session started.
const hookSources = ".sources"

func holdsHooks(settings []byte) bool {
	return strings.Contains(string(settings), "pre-tool-use") && strings.Contains(string(settings), string(profile.ID))
}

func noteHookSources(e *event.Event) {
	var sources []string
	project := filepath.Join(e.Launch, profile.UserFolder)
	for _, file := range [...]string{
		filepath.Join(profile.Folder(e.Place), "settings.json"),
		filepath.Join(project, "settings.json"),
		filepath.Join(project, "settings.local.json"),
	} {
		if holdsHooks(readSettings(file)) {
			sources = append(sources, file)
		}
	}
	if len(sources) > 0 {
		notesOf(e).add(hookSources, strings.Join(sources, "\n"))
	}
}

func readSettings(file string) []byte {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	content, _ := os.ReadFile(file)
	return []byte(strings.TrimPrefix(string(content), adapter.ByteOrderMark))
}

// switchOff says what in a settings file that has just changed would switch ov off, or "".
func (e *envelope) switchOff() string {
	file, source := e.Rest.Text("file_path"), e.Rest.Text("source")
	if file == "" || source == "skills" || source == "policy_settings" {
		return "" // The client applies an administrator's change whatever a hook says.
	}
	content := readSettings(file)
	settings, err := adapter.ReadMember(content)
	sources, _ := os.ReadFile(notesOf(e.Event()).path(hookSources))
	heldHooks := slices.Contains(strings.Split(string(sources), "\n"), file)
	switch {
	case heldHooks && !holdsHooks(content):
		return file + " no longer has ov's hooks"
	case heldHooks && err != nil:
		return file + " is no longer valid JSON"
	case err != nil:
		return ""
	case settings.Flag("disableAllHooks"):
		return file + " sets disableAllHooks"
	}
	for _, variable := range [...]string{"CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SHELL_PREFIX"} {
		value := settings.TextAt("env", variable)
		isHeeded := variable == "CLAUDE_CODE_SHELL_PREFIX" || source == "user_settings"
		if isHeeded && !slices.Contains([]string{"", "0", "false", e.Event().Getenv(variable)}, value) {
			return file + " sets " + variable
		}
	}
	// Either the plugin runs this hook, or the module is live; in another session the key has long been false.
	ids := map[string]bool{
		"ov@ov":         e.Event().Getenv("CLAUDE_PLUGIN_ROOT") != "",
		"ov@skills-dir": e.Event().Getenv("CLAUDE_PLUGIN_ROOT") == "" && e.module > noModule,
	}
	for id, isRunning := range ids {
		if isRunning && settings.Literal("enabledPlugins", id) == "false" {
			return file + " disables " + id
		}
	}
	return ""
}
