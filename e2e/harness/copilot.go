package harness

// copilot drives Copilot CLI, whose OpenAI models edit by patch.
type copilot struct{ patches bool }

func (c copilot) wire() wire {
	if c.patches {
		return responses{}
	}
	return completions{}
}

func (c copilot) start(l launch) Start {
	demo := Input{"type": "local", "command": l.demo[0], "args": l.demo[1:], "tools": []string{"*"}}
	servers := jsonOf(Input{"mcpServers": Input{"demo": demo}})
	env := []string{
		"COPILOT_OFFLINE=true", "COPILOT_MODEL=" + l.model,
		"COPILOT_PROVIDER_BASE_URL=" + l.api + "/v1", "COPILOT_PROVIDER_API_KEY=none",
	}
	if c.patches {
		env = append(env, "COPILOT_PROVIDER_WIRE_API=responses")
	}
	args := []string{"-p", l.prompt, "--yolo", "--trust-folder", "--additional-mcp-config", servers}
	return Start{Args: args, Env: env}
}

func (c copilot) own(step Step) Step {
	path := step.text("file_path")
	switch {
	case step.tool == "Bash":
		return Call("bash", Input{"command": step.text("command"), "description": "Run it"})
	case step.tool == "Read":
		return Call("view", Input{"path": path})
	case step.tool == "Grep" && c.patches:
		return Call("rg", step.input)
	case step.tool == "Grep":
		return Call("grep", step.input)
	case c.patches && (step.tool == "Write" || step.tool == "Edit"):
		return Call("apply_patch", Input{freeText: step.patch()})
	case step.tool == "Write":
		return Call("create", Input{"path": path, "file_text": step.text("content")})
	case step.tool == "Edit":
		return Call("edit", Input{"path": path, "old_str": step.text("old_string"), "new_str": step.text("new_string")})
	}
	if server, tool, ok := step.server(); ok {
		step.tool = server + "-" + tool
	}
	return step
}
