package harness

import (
	"fmt"
	"strings"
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
	var screen string
	await := func(text string, times int) {
		s.Await(fmt.Sprintf("%q on the screen", text), func() bool {
			screen = tmux("capture-pane", "-p")
			return strings.Count(screen, text) >= times
		})
	}
	tmux("new-session", "-d", "-x", "400", "-y", "100",
		"env", "ANTHROPIC_BASE_URL="+apiURL, "ANTHROPIC_API_KEY="+apiKey, "claude", "--permission-mode", "default")
	defer tmux("kill-server")

	// Keys that arrive together are taken for a paste, and a line typed during a turn joins that turn.
	const idle = "for shortcuts"
	await(idle, 1)
	for turn, line := range lines {
		text, isCommand := strings.CutPrefix(line, "!")
		if isCommand {
			tmux("send-keys", "-l", "!")
			await("for shell mode", 1)
		}
		tmux("send-keys", "-l", text)
		await(text, 1)
		tmux("send-keys", "Enter")
		await("Done.", turn+1) // The model answers a command's output too.
		await(idle, 1)
	}
	return Output{Stdout: strings.Join(strings.Fields(screen), " ")}
}
