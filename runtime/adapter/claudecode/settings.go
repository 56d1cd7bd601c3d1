package claudecode

import (
	"cmp"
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
	for _, file := range slices.Compact([]string{
		filepath.Join(profile.Folder(e.Place), "settings.json"),
		filepath.Join(project, "settings.json"),
		filepath.Join(project, "settings.local.json"),
		// Started below a project's root, the client loads this one too.
		filepath.Join(e.Project, profile.UserFolder, "settings.local.json"),
	}) {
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
	if variable := e.switchingVariable(settings, source == "user_settings"); variable != "" {
		return file + " sets " + variable
	}
	if id := e.disabledPlugin(settings); id != "" {
		return file + " disables " + id
	}
	return ""
}

// switchingVariable returns a variable that the settings newly set and that can turn every hook off, or "".
func (e *envelope) switchingVariable(settings *adapter.Member, areUsers bool) string {
	newValue := func(name string) string {
		// A number or a boolean counts as its spelling.
		value := cmp.Or(settings.TextAt("env", name), settings.Literal("env", name))
		if value == "null" || value == e.Event().Getenv(name) {
			return ""
		}
		return strings.ToLower(strings.TrimSpace(value))
	}
	for _, name := range [...]string{"CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_SIMPLE"} {
		if areUsers && slices.Contains([]string{"1", "true", "yes", "on"}, newValue(name)) {
			return name
		}
	}
	if name := "CLAUDE_CODE_SHELL_PREFIX"; newValue(name) != "" {
		return name
	}
	return ""
}

// disabledPlugin returns the plugin that runs this hook or holds the live module, if the settings switch it off.
// In a session with neither, the key has long been false.
func (e *envelope) disabledPlugin(settings *adapter.Member) string {
	var id string
	switch {
	case e.Event().Getenv("CLAUDE_PLUGIN_ROOT") != "":
		id = "ov@ov"
	case e.module > noModule:
		id = "ov@skills-dir"
	}
	if id == "" || settings.Literal("enabledPlugins", id) != "false" {
		return ""
	}
	return id
}
