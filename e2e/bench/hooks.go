package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	transcriptFile = "../transcript.jsonl"
	shortCommand   = "git status && npm test -- --watch=false 2>&1 | tail -n 20"
	// readingCommand changes no file, and so leaves no note for a snapshot.
	readingCommand = "git status && grep -rn handler src | tail -n 20"
	// nearMisses starts a match of many detectors and finishes none.
	nearMisses = `ghp_short sk_live_ AKIA1 xoxb- sk-ant- glpat- eyJ.eyJ. -----BEGIN PRIVATE ` +
		`password = token: secret_key=${KEY} https://user@ Bearer api_key("") `
)

func allRows() []row {
	return slices.Concat(
		writeRows(), toolRows(), agentRows(), resultRows(), policyRows(), reviewRows(),
		scanRows(), vaultRows(), knownRows(), commitRows(), undoRows(), commandRows(),
	)
}

// hook is a call of ov that is to print nothing.
func (l *lab) hook(word, event string, fields object) job {
	return l.ov("hook", "claude-code", word, "--block-at", "high").fed(l.envelope(event, fields)).wanting(silence)
}

// toolCall is the fields of an envelope that name a call.
func toolCall(tool string, input object) object {
	return object{"tool_name": tool, "tool_input": input, "tool_use_id": "toolu_1"}
}

func (l *lab) beforeTool(tool string, input object) job {
	return l.hook("pre-tool-use", "PreToolUse", toolCall(tool, input)).after(l.forgetCalls)
}

func (l *lab) beforeBash(command string) job { return l.beforeTool("Bash", object{"command": command}) }

func (l *lab) beforeWrite(text string) job {
	return l.beforeTool("Write", object{"file_path": filepath.Join(l.project, "main.go"), "content": text})
}

func (l *lab) afterTool(tool string, input, response object) job {
	fields := toolCall(tool, input)
	fields["tool_response"] = response
	// The hook before a call waits for the last snapshot, so each run has to start the next.
	return l.hook("post-tool-use", "PostToolUse", fields).after(l.beforeTool(tool, input).check)
}

func (l *lab) afterBash(output string) job {
	response := object{"stdout": output, "stderr": "", "interrupted": false, "isImage": false}
	return l.afterTool("Bash", object{"command": "make"}, response)
}

func (l *lab) afterRead(text string) job {
	path, lines := l.write("main.go", text), strings.Count(text, "\n")+1
	file := object{"filePath": path, "content": text, "numLines": lines, "startLine": 1, "totalLines": lines}
	return l.afterTool("Read", object{"file_path": path}, object{"type": "text", "file": file})
}

func (l *lab) prompt(text string) job {
	return l.hook("user-prompt-submit", "UserPromptSubmit", object{"prompt": text})
}

// scanners are the peers on the bare text, which spares them the envelope.
func (l *lab) scanners(text string) []job {
	return []job{
		l.job("gitleaks", "stdin", "--no-banner").fed(text).finding(),
		l.job("betterleaks", "stdin", "--no-banner").fed(text).finding(),
	}
}

// withSafetyNet puts that peer beside a hook call, on the same envelope and with the same answer.
func (l *lab) withSafetyNet(hook job) []job {
	return []job{hook, l.job("cc-safety-net", "hook", "--coding-cli").fed(string(hook.stdin)).wanting(hook.want)}
}

// alone is a row with nothing beside it but the empty program.
func alone(name string, setUp func(*lab) job, targets ...target) row {
	return row{name, func(l *lab) []job { return []job{setUp(l)} }, targets}
}

func writeRows() []row {
	write := func(name string, size int, targets ...target) row {
		return row{name, func(l *lab) []job {
			text := l.source.first(size)
			return append([]job{l.beforeWrite(text)}, l.scanners(text)...)
		}, targets}
	}
	missing := func(size int) func(*lab) job {
		return func(l *lab) job { return l.beforeWrite(fill(nearMisses, size)) }
	}
	return []row{
		write("Write 2 KB", 2*kb, instant()),
		write("Write 100 KB", 100*kb, faster(20)),
		write("Write 1 MiB", mib, faster(40)),
		write("Write 10 MB", 10*mb, faster(15), memory(48)),
		alone("Write 2 KB, denied", func(l *lab) job {
			return l.beforeWrite(l.source.first(2*kb) + "\n" + l.token()).wanting(denial)
		}, instant()),
		alone("Edit of a 100 KB file", func(l *lab) job {
			path := l.write("main.go", l.source.first(100*kb)+"\n// the end\n")
			return l.beforeTool("Edit", object{"file_path": path, "old_string": "// the end", "new_string": "// done"})
		}, instant()),
		alone("Write over a 100 KB file", func(l *lab) job {
			l.write("main.go", l.source.first(100*kb))
			return l.beforeWrite("package main\n")
		}),
		alone("Write that drops an only copy", func(l *lab) job {
			l.write("main.go", l.source.first(2*kb)+"\n"+l.token())
			return l.beforeWrite(l.source.first(2 * kb)).wanting(denial)
		}),
		alone("Write 1 MB of near misses", missing(mb)),
		alone("Write 10 MB of near misses", missing(10*mb), within(1000)),
	}
}

func toolRows() []row {
	bash := func(name string, command func(*lab) string, want string, targets ...target) row {
		return row{name, func(l *lab) []job {
			return l.withSafetyNet(l.beforeBash(command(l)).wanting(want))
		}, targets}
	}
	return []row{
		bash("Bash, one line", func(*lab) string { return shortCommand }, silence, instant()),
		alone("Bash, one line, binary read from disk", func(l *lab) job {
			l.fromDisk()
			return l.beforeBash(shortCommand)
		}, instant()),
		bash("Bash, only reading", func(*lab) string { return readingCommand }, silence, instant()),
		bash("Bash, stopped", func(*lab) string { return "rm -rf ~" }, stop, instant()),
		bash("Bash, stopped after asking Git", func(*lab) string { return "git push --force origin main" }, stop),
		bash("Bash, 200 lines", func(*lab) string {
			var script strings.Builder
			for i := range 200 {
				fmt.Fprintf(&script, "mkdir -p out/%d && grep -c func src/%[1]d.go | sort > out/%[1]d/count.txt\n", i)
			}
			return script.String()
		}, silence, timesEmpty(4)),
		bash("Bash, 100 KB here-document", func(l *lab) string {
			return "cat > main.go <<'END-OF-FILE'\n" + l.source.first(100*kb) + "\nEND-OF-FILE"
		}, silence),
		{"Read 2 KB", func(l *lab) []job {
			return l.withSafetyNet(l.beforeTool("Read", object{"file_path": l.write("main.go", l.source.first(2*kb))}))
		}, []target{instant()}},
		alone("Read 100 KB", func(l *lab) job {
			return l.beforeTool("Read", object{"file_path": l.write("main.go", l.source.first(100*kb))})
		}),
		alone("WebFetch", func(l *lab) job {
			return l.beforeTool("WebFetch", object{"url": "https://example.com/docs", "prompt": "Summarise the page."})
		}, instant()),
		alone("MCP tool call", func(l *lab) job {
			issue := object{"title": "Crash on start", "body": l.source.first(2 * kb)}
			return l.beforeTool("mcp__tracker__create_issue", issue)
		}, instant()),
	}
}

func resultRows() []row {
	prompt := func(size int) func(*lab) job {
		return func(l *lab) job {
			return l.prompt("Explain this:\n" + l.source.first(size)).after(l.beforeBash("make").check)
		}
	}
	return []row{
		alone("Result of a 2 KB Read", func(l *lab) job { return l.afterRead(l.source.first(2 * kb)) }, instant()),
		alone("Result 30 KB", func(l *lab) job { return l.afterBash(l.source.first(30 * kb)) }, instant()),
		alone("Result 30 KB, redacted", func(l *lab) job {
			return l.afterBash(l.token() + "\n" + l.source.first(30*kb)).wanting(`updatedToolOutput.*REDACTED`)
		}),
		{"Result 1 MiB", func(l *lab) []job {
			text := l.source.first(mib)
			return []job{l.afterRead(text), l.beforeWrite(text).as("Write of the same")}
		}, nil},
		alone("Command without the module, 30 KB, redacted", func(l *lab) job {
			output := l.token() + "\n" + l.source.first(30*kb)
			l.write("output", output)
			return l.ov("relay", "/bin/sh", "cat output", "session", "hook", "claude-code", "scrub").wanting("REDACTED")
		}),
		alone("Prompt 200 B", prompt(200), instant()),
		alone("Prompt 100 KB", prompt(100*kb)),
		alone("Session start", func(l *lab) job {
			l.env = append(l.env, "CLAUDE_ENV_FILE="+filepath.Join(l.dir, "session-env.sh"))
			start := l.hook("session-start", "SessionStart", object{"source": "startup"})
			start.reset = func() error { return os.WriteFile(filepath.Join(l.dir, "session-env.sh"), nil, 0o600) }
			return start
		}, instant()),
	}
}
