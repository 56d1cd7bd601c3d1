package main

import "strings"

// agentRows time each adapter on the envelope that its client sends, beside Claude Code's for the same command.
func agentRows() []row {
	input := object{"command": shortCommand}
	call := func(name, agent, want string, envelope func(*lab) string) row {
		return row{name, func(l *lab) []job {
			own := l.ov("hook", agent, "pre-tool-use", "--block-at", "high").fed(envelope(l)).wanting(want)
			return []job{own.after(l.forgetCalls), l.beforeBash(shortCommand).as("Claude Code's")}
		}, []target{instant()}}
	}
	codex := func(mode string) func(*lab) string {
		return func(l *lab) string {
			return l.envelope("PreToolUse", object{"tool_name": "Bash", "tool_input": input, "permission_mode": mode})
		}
	}
	return []row{
		call("Codex, one line", "codex", " filter codex ", codex("default")),
		call("Codex, one line, bypass mode", "codex", " filter codex ", codex("bypassPermissions")),
		call("Gemini CLI, one line", "gemini", silence, func(l *lab) string {
			return l.envelope("BeforeTool", object{"tool_name": "run_shell_command", "tool_input": input})
		}),
		call("Copilot CLI, one line", "copilot", silence, func(l *lab) string {
			return l.json(object{"sessionId": "s", "cwd": l.project, "toolName": "bash", "toolArgs": input})
		}),
		call("OpenCode, one line", "opencode", silence, func(l *lab) string {
			return l.json(object{"session_id": "s", "cwd": l.project, "tool_name": "bash", "tool_input": input})
		}),
		call("Cursor, one line", "cursor", `"allow"`, func(l *lab) string {
			return l.envelope("preToolUse", object{"cursor_version": "1", "tool_name": "Shell", "tool_input": input})
		}),
		{"Patch 1 MiB", func(l *lab) []job {
			text := l.source.first(mib)
			added := strings.ReplaceAll(text, "\n", "\n+")
			patch := object{"command": "*** Begin Patch\n*** Add File: main.go\n+" + added + "\n*** End Patch\n"}
			envelope := l.envelope("PreToolUse", object{"tool_name": "apply_patch", "tool_input": patch})
			own := l.ov("hook", "codex", "pre-tool-use").fed(envelope).wanting(silence)
			return []job{own, l.beforeWrite(text).as("Write of the same")}
		}, nil},
		alone("Filtered output 10 MB", func(l *lab) job {
			output := l.source.first(10*mb) + "\n" + l.token() + "\n\x00ov-exit 0\n"
			return l.ov("filter", "codex", "s").fed(output).wanting(`REDACTED.*\n$`)
		}),
	}
}
