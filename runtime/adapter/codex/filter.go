package codex

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/ov-guard/ov/detectors/shell"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
)

// mayFilter reports whether a command can go through the filter without changing what the user is asked.
func (e *envelope) mayFilter() bool {
	mode, command := e.Rest.Text("permission_mode"), e.Input.Text("command")
	if e.Event().Class != event.ShellTool || mode == "" {
		return false
	}
	// In the sandbox the filter cannot log, so what ends at once is left to the hook that follows it.
	if mode != "bypassPermissions" && (endsAtOnce(command) || asksToLeaveSandbox(e.Event().Transcript)) {
		return false
	}
	return !hasRule(command, e.Event().Place)
}

var quickPrograms = [...]string{
	"cat", "sed", "rg", "grep", "head", "nl", "ls", "find", "git", "wc", "cut", "sort", "awk", "jq", "echo", "printf",
	"cd", "pwd", "mkdir", "cp", "mv", "rm", "touch", "diff",
}

func endsAtOnce(command string) bool {
	return !slices.ContainsFunc(shell.Programs(command), func(program string) bool {
		return !slices.Contains(quickPrograms[:], program)
	})
}

// asksToLeaveSandbox looks at the model's latest call in the transcript, since no envelope says.
func asksToLeaveSandbox(transcript string) bool {
	file, err := os.Open(transcript)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	tail := make([]byte, 16<<10)
	size, _ := file.Seek(0, io.SeekEnd)
	n, _ := file.ReadAt(tail, max(0, size-int64(len(tail))))
	latest := max(0, bytes.LastIndex(tail[:n], []byte(`_call","`)))
	call, _, _ := bytes.Cut(tail[latest:n], []byte("\n"))
	return bytes.Contains(call, []byte("sandbox_permissions"))
}

// hasRule reports whether a rule may speak of one of a command's programs. Most rules do not see into a pipeline.
func hasRule(command string, at event.Place) bool {
	rules, _ := os.ReadFile("/etc/codex/requirements.toml")
	for _, folder := range [...]string{profile.Folder(at), filepath.Join(at.Project, ".codex"), "/etc/codex"} {
		files, _ := os.ReadDir(filepath.Join(folder, "rules"))
		for _, file := range files {
			more, _ := os.ReadFile(filepath.Join(folder, "rules", file.Name()))
			rules = append(append(rules, '\n'), more...)
		}
	}
	text := string(rules)
	return text != "" && slices.ContainsFunc(shell.Programs(command), func(program string) bool {
		return program == "" || agent.HasName(text, filepath.Base(program))
	})
}
