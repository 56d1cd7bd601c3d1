package harness

import (
	"os/exec"
	"path/filepath"
)

// gemini drives Gemini CLI.
type gemini struct{}

func (gemini) wire() wire { return generation{} }

func (gemini) command(s *Sandbox, l launch) *exec.Cmd {
	// The project's settings leave the user's own to the installer.
	s.WriteJSON(".gemini/settings.json", Input{
		"security":   Input{"auth": Input{"selectedType": "gemini-api-key"}},
		"model":      Input{"disableLoopDetection": true},
		"privacy":    Input{"usageStatisticsEnabled": false},
		"mcpServers": Input{"demo": Input{"command": l.demo[0], "args": l.demo[1:]}},
	})
	if !s.Exists(filepath.Join(s.Bin, "node")) {
		s.Need("node")
	}
	cmd := s.Command("gemini", "-m", l.model, "-p", l.prompt, "--yolo")
	cmd.Env = append(cmd.Env, "GEMINI_API_KEY=none", "GOOGLE_GEMINI_BASE_URL="+l.api,
		"GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_CLI_NO_RELAUNCH=true")
	return cmd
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
