package claudecode

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/shellword"
)

// Hook is an entry of ov's as it was found in a file.
type Hook struct {
	Entry
	// Words are the command's program and arguments, with nothing expanded.
	Words []string

	group, handler *jsonedit.Value
}

// Parse reads the hook's arguments as the runtime will.
func (h Hook) Parse() (hookcmd.Command, error) { return hookcmd.Parse(h.Words[1:]) }

func (h Hook) isReview() bool { return h.Event == agent.ClaudeCode.Events[event.Permission] }

// findHooks returns ov's hooks: those that run a program named ov as a hook, and
// nothing else. A longer script that also calls ov is the user's; wrapped tells of one.
func findHooks(settings *jsonedit.Value) (hooks []Hook, wrapped bool) {
	for _, groups := range settings.Get("hooks").Members() {
		for _, group := range groups.Value.Items() {
			matcher := group.Get("matcher").Text()
			for _, handler := range group.Get("hooks").Items() {
				command := handler.Get("command").Text()
				words := shellword.Split(command)
				if args := handler.Get("args"); args != nil {
					words = append([]string{command}, jsonedit.As[[]string](args)...)
					command = shellword.Join(words...)
				}
				if len(words) > 0 && filepath.Base(words[0]) == program && hookcmd.Is(words[1:]) {
					timeout := time.Duration(jsonedit.As[float64](handler.Get("timeout")) * float64(time.Second))
					hooks = append(hooks, Hook{Entry{groups.Key, matcher, command, timeout}, words, group, handler})
				} else if strings.Contains(command, " hook "+string(agent.ClaudeCode.ID)+" ") {
					wrapped = true
				}
			}
		}
	}
	return hooks, wrapped
}

// flaw says why the hook would not do its work, or "".
func (h Hook) flaw() string {
	command, err := h.Parse()
	switch {
	case err != nil:
		return "has wrong arguments: " + err.Error()
	case agent.ClaudeCode.Events[command.Phase] != h.Event:
		return "runs the command of another event"
	case h.handler.Get("if") != nil:
		return `is narrowed by an "if"`
	case jsonedit.As[bool](h.handler.Get("async")):
		return `is "async", so Claude Code does not wait for its answer`
	case h.Timeout > 0 && h.Timeout <= hookTimeout/2 && !h.isReview():
		return "has so short a timeout that Claude Code would give up first, and go on"
	}
	return ""
}

// optionsOf returns the options with which the hooks were installed.
func optionsOf(hooks []Hook) hookcmd.Options {
	for _, hook := range hooks {
		if command, err := hook.Parse(); err == nil && !hook.isReview() {
			return command.Options
		}
	}
	return hookcmd.Defaults()
}
