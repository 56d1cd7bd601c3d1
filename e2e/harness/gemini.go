package harness

// gemini drives Gemini CLI.
type gemini struct{}

func (gemini) wire() wire { return generation{} }

func (gemini) start(l launch) Start {
	return Start{
		Args: []string{"-m", l.model, "-p", l.prompt, "--yolo"},
		Env: []string{
			"GEMINI_API_KEY=none", "GOOGLE_GEMINI_BASE_URL=" + l.api,
			"GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_CLI_NO_RELAUNCH=true",
		},
		// The project's settings leave the user's own to the installer.
		Files: Input{".gemini/settings.json": Input{
			"security":   Input{"auth": Input{"selectedType": "gemini-api-key"}},
			"model":      Input{"disableLoopDetection": true},
			"privacy":    Input{"usageStatisticsEnabled": false},
			"mcpServers": Input{"demo": Input{"command": l.demo[0], "args": l.demo[1:]}},
		}},
		Needs: []string{"node"},
	}
}

func (gemini) own(step Step) Step {
	switch step.tool {
	case "Bash":
		step.tool = "run_shell_command"
	case "Read":
		step.tool = "read_file"
	case "Grep":
		step = Call("grep_search", Input{"pattern": step.text("pattern")})
	case "Write":
		step.tool = "write_file"
	case "Edit":
		step = step.With("instruction", "Change it.")
		step.tool = "replace"
	}
	if server, tool, ok := step.server(); ok {
		step.tool = "mcp_" + server + "_" + tool
	}
	return step
}
