package harness

import (
	"strings"
	"time"
)

// typeIn runs the client in a terminal, and returns the screen once it has answered each line.
func (s *Sandbox) typeIn(apiURL string, lines []string) Output {
	s.t.Helper()
	s.Need("tmux")
	const apiKey = "none"
	s.merge("~/.claude.json", Input{
		"hasCompletedOnboarding": true,
		"customApiKeyResponses":  Input{"approved": []string{apiKey}},
		"projects":               Input{s.Project: Input{"hasTrustDialogAccepted": true}},
	})
	socket := s.Path("~/tmux")
	tmux := func(args ...string) string { return s.Run("tmux", append([]string{"-S", socket}, args...)...).Stdout }
	screen := func() string {
		time.Sleep(200 * time.Millisecond)
		return tmux("capture-pane", "-p")
	}
	tmux("new-session", "-d", "-x", "400", "-y", "100",
		"env", "ANTHROPIC_BASE_URL="+apiURL, "ANTHROPIC_API_KEY="+apiKey, "claude", "--permission-mode", "default")
	defer tmux("kill-server")

	s.Await("the client's prompt", func() bool { return strings.Contains(screen(), "for shortcuts") })
	for _, line := range lines {
		answer := "Done."
		command, isCommand := strings.CutPrefix(line, "!")
		if isCommand {
			answer = "⎿" // It starts a command's output.
			tmux("send-keys", "-l", "!")
		}
		answers := strings.Count(screen(), answer)
		tmux("send-keys", "-l", command)
		s.Await("the line to be typed", func() bool { return strings.Contains(screen(), command) })
		tmux("send-keys", "Enter")
		s.Await("the answer", func() bool { return strings.Count(screen(), answer) > answers })
		s.Await("the command to end", func() bool { return !strings.Contains(screen(), "Running…") })
	}
	return Output{Stdout: screen()}
}
