package harness

import (
	"fmt"
)

// codex drives Codex. In code mode the model sends a script that makes each call.
type codex struct{ codeMode bool }

func (codex) wire() wire { return responses{} }

func (codex) start(l launch) Start {
	provider := `model_providers.mock={name="mock",base_url="%s/v1",env_key="MOCK_KEY",wire_api="responses"}`
	return Start{Env: []string{"MOCK_KEY=none"}, Args: []string{
		"exec", "-m", l.model, l.prompt, "-c", "model_provider=mock", "-c", fmt.Sprintf(provider, l.api),
		"-c", fmt.Sprintf("mcp_servers.demo={command=%q,args=[%q],required=true}", l.demo[0], l.demo[1]),
		"-c", "features.plugins=false", // It would spend seconds trying to fetch them.
		// The second stands for the user's review of new hooks.
		"--dangerously-bypass-approvals-and-sandbox", "--dangerously-bypass-hook-trust",
	}}
}

// Script is JavaScript for Codex in code mode, and otherwise the step.
func Script(source string, otherwise Step) Step {
	otherwise.source = source
	return otherwise
}

func (c codex) own(step Step) Step {
	if c.codeMode && step.source != "" {
		return Call("exec", Input{freeText: step.source})
	}
	switch step.tool {
	case "Bash":
		step = Call("exec_command", Input{"cmd": step.text("command")})
	case "Read":
		step = Call("exec_command", Input{"cmd": "cat " + step.text("file_path")})
	case "Grep":
		step = Call("exec_command", Input{"cmd": "grep -rn " + step.text("pattern") + " ."})
	case "Write", "Edit":
		step = Call("apply_patch", Input{freeText: step.patch()})
	}
	if c.codeMode {
		argument := jsonOf(step.input)
		if text := step.text(freeText); text != "" {
			argument = jsonOf(text)
		}
		const report = "text(r.exit_code ? `exit code ${r.exit_code}\\n${r.output}` : r.output ?? r)"
		script := fmt.Sprintf("const r = await tools.%s(%s); %s", step.tool, argument, report)
		return Call("exec", Input{freeText: script})
	}
	if server, tool, ok := step.server(); ok {
		step.tool = "mcp__" + server + namespaceMark + tool
	}
	return step
}
