package codex

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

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

// hasRule reports whether one of the user's rules may approve a command by its first word.
func hasRule(command string, at event.Place) bool {
	program, _, _ := strings.Cut(strings.TrimSpace(command), " ")
	for _, folder := range [...]string{profile.Folder(at), filepath.Join(at.Project, ".codex")} {
		files, _ := os.ReadDir(filepath.Join(folder, "rules"))
		for _, file := range files {
			rules, _ := os.ReadFile(filepath.Join(folder, "rules", file.Name()))
			if program != "" && agent.HasName(string(rules), program) {
				return true
			}
		}
	}
	return false
}
