package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// hiddenInResults returns what a result loses by default: all that is high, and
// the lines with a medium finding that the hook changes when the case is read.
func hiddenInResults(workspace string, high, medium column) (column, error) {
	hidden := column{"`ov` in results", maps.Clone(high.findings)}
	for number, findings := range medium.findings {
		if len(findings) == len(high.findings[number]) {
			continue
		}
		path := filepath.Join(workspace, casesFolder, casePath(number))
		text, err := os.ReadFile(path)
		if err != nil {
			return hidden, err
		}
		shown, err := readThroughHook(workspace, path, string(text))
		if err != nil {
			return hidden, err
		}
		lines := strings.Split(shown, "\n")
		hidden.findings[number] = slices.DeleteFunc(slices.Clone(findings), func(f finding) bool {
			return f.first > len(lines) || !strings.Contains(lines[f.first-1], "[REDACTED by ov")
		})
	}
	return hidden, nil
}

// readThroughHook returns a file's text as Claude Code would show it to the model, or "" if it is unchanged.
func readThroughHook(workspace, path, text string) (string, error) {
	type object = map[string]any
	envelope, err := json.Marshal(object{
		"hook_event_name": "PostToolUse", "session_id": "accuracy", "cwd": filepath.Dir(path), "tool_name": "Read",
		"tool_input":    object{"file_path": path},
		"tool_response": object{"type": "text", "file": object{"filePath": path, "content": text}},
	})
	if err != nil {
		return "", err
	}
	cmd := exec.Command(filepath.Join(workspace, "ov"), "hook", "claude-code", "post-tool-use")
	cmd.Dir, cmd.Env, cmd.Stdin = workspace, []string{"HOME=" + workspace}, bytes.NewReader(envelope)
	out, err := cmd.Output()
	if err != nil || len(out) == 0 {
		return "", err
	}
	var reply struct {
		HookSpecificOutput struct {
			UpdatedToolOutput struct{ File struct{ Content string } }
		}
	}
	if err := json.Unmarshal(out, &reply); err != nil {
		return "", fmt.Errorf("cannot read the hook's reply for %s: %w", path, err)
	}
	return reply.HookSpecificOutput.UpdatedToolOutput.File.Content, nil
}
