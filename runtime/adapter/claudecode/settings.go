package claudecode

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/wildcard"
)

// These list the settings files that, when the session started, held ov's hooks or enabled the local scope's module.
const hookSources, moduleSources = ".sources", ".enabling"

func holdsHooks(settings []byte) bool {
	return strings.Contains(string(settings), "pre-tool-use") && strings.Contains(string(settings), string(profile.ID))
}

func noteHookSources(e *event.Event) {
	project := filepath.Join(e.Launch, profile.UserFolder)
	for _, file := range slices.Compact([]string{
		filepath.Join(profile.Folder(e.Place), "settings.json"),
		filepath.Join(project, "settings.json"),
		filepath.Join(project, "settings.local.json"),
		// Started below a project's root, the client loads this one too.
		filepath.Join(e.Project, profile.UserFolder, "settings.local.json"),
	}) {
		content := readSettings(file)
		if holdsHooks(content) {
			notesOf(e).add(hookSources, file)
		}
		if enablesLocalModule(content) {
			notesOf(e).add(moduleSources, file)
		}
	}
}

// enablesLocalModule looks for the one key without which that module is off. Its name has a digest of the project.
func enablesLocalModule(content []byte) bool {
	const marketplace = "@skills-dir"
	if !bytes.Contains(content, []byte(marketplace)) {
		return false
	}
	settings, _ := adapter.ReadMember(content)
	return slices.ContainsFunc(settings.Texts, func(key event.Text) bool {
		isModule := wildcard.Match("ov-*"+marketplace, key.Value)
		return isModule && settings.Literal("enabledPlugins", key.Value) == "true"
	})
}

func readSettings(file string) []byte {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	content, _ := os.ReadFile(file)
	return []byte(strings.TrimPrefix(string(content), adapter.ByteOrderMark))
}

// switchOff says what in a settings file that has just changed would switch ov off, or "".
func (e *envelope) switchOff(check func(content []byte) error) string {
	file, source := e.Rest.Text("file_path"), e.Rest.Text("source")
	if file == "" || source == "skills" || source == "policy_settings" {
		return "" // The client applies an administrator's change whatever a hook says.
	}
	content := readSettings(file)
	settings, err := adapter.ReadMember(content)
	noted := notesOf(e.Event())
	heldHooks := noted.has(hookSources, file)
	switch {
	case heldHooks && !holdsHooks(content):
		return file + " no longer has ov's hooks"
	case heldHooks && err != nil:
		return file + " is no longer valid JSON"
	case err != nil:
		return ""
	case settings.Flag("disableAllHooks"):
		return file + " sets disableAllHooks"
	case e.module > noModule && noted.has(moduleSources, file) && !enablesLocalModule(content):
		return file + " no longer enables ov's module"
	case heldHooks && check != nil:
		if fault := check(content); fault != nil {
			return fmt.Sprintf("%s would be ignored as a whole (%v)", file, fault)
		}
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
