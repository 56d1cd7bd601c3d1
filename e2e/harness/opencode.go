package harness

// opencode drives OpenCode, whose OpenAI models edit by patch.
type opencode struct{ patches bool }

func (opencode) wire() wire { return completions{} }

func (opencode) start(l launch) Start {
	provider := Input{
		"npm": "@ai-sdk/openai-compatible", "models": Input{l.model: Input{}},
		"options": Input{"baseURL": l.api + "/v1", "apiKey": "none"},
	}
	config := Input{
		"model": "mock/" + l.model, "provider": Input{"mock": provider},
		"mcp": Input{"demo": Input{"type": "local", "command": l.demo}},
		// Its own snapshots start Git a dozen times for each call.
		"snapshot": false,
	}
	return Start{Args: []string{"run", l.prompt, "--auto"}, Needs: []string{"rg"}, Env: []string{
		"OPENCODE_CONFIG_CONTENT=" + jsonOf(config), "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1",
		// With a plugin, and no network, the client would wait over a minute for npm.
		"npm_config_offline=true",
	}}
}

func (o opencode) own(step Step) Step {
	path := step.text("file_path")
	switch {
	case step.tool == "Bash":
		return Call("bash", step.input)
	case step.tool == "Read":
		return Call("read", Input{"filePath": path})
	case step.tool == "Grep":
		return Call("grep", Input{"pattern": step.text("pattern")})
	case o.patches && (step.tool == "Write" || step.tool == "Edit"):
		return Call("apply_patch", Input{"patchText": step.patch()})
	case step.tool == "Write":
		return Call("write", Input{"filePath": path, "content": step.text("content")})
	case step.tool == "Edit":
		old, replacement := step.text("old_string"), step.text("new_string")
		return Call("edit", Input{"filePath": path, "oldString": old, "newString": replacement})
	}
	if server, tool, ok := step.server(); ok {
		step.tool = server + "_" + tool
	}
	return step
}
