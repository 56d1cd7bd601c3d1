package hooks

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/shellword"
)

// Hook is an entry of ov's as it was found in a file.
type Hook struct {
	Entry
	// Words are the command's program and arguments, with nothing expanded.
	Words []string
	// Group and Index are the places of its group under the event, and of its handler in the group.
	Group, Index int
	Handler      *jsonedit.Value

	// group is the handler itself in a flat table.
	group *jsonedit.Value
}

// Parse reads the hook's arguments as the runtime will.
func (h Hook) Parse() (hookcmd.Command, error) { return hookcmd.Parse(h.Words[1:]) }

// IsReview reports whether the hook answers permission prompts.
func (t Table) IsReview(hook Hook) bool { return hook.Event == t.Agent.Events[event.Permission] }

// Find returns ov's hooks: those that run a program named ov as this agent's hook, and
// nothing else. A longer script that also calls ov is the user's; wrapped tells of one.
func (t Table) Find(settings *jsonedit.Value) (hooks []Hook, wrapped bool) {
	for _, groups := range settings.Get("hooks").Members() {
		for g, group := range groups.Value.Items() {
			for i, handler := range t.handlers(group) {
				command := strings.TrimSuffix(handler.Get(t.CommandKey).Text(), t.Suffix)
				words := shellword.Split(command)
				if args := handler.Get("args"); args != nil && t.TakesArgs {
					words = append([]string{command}, jsonedit.As[[]string](args)...)
					command = shellword.Join(words...)
				}
				if !t.isOurs(words) {
					wrapped = wrapped || strings.Contains(command, " hook "+string(t.Agent.ID)+" ")
					continue
				}
				timeout := time.Duration(jsonedit.As[float64](handler.Get(t.TimeoutKey)) * float64(t.TimeoutUnit))
				entry := Entry{groups.Key, group.Get("matcher").Text(), command, timeout}
				hooks = append(hooks, Hook{entry, words, g, i, handler, group})
			}
		}
	}
	return hooks, wrapped
}

func (t Table) handlers(group *jsonedit.Value) []*jsonedit.Value {
	if t.Flat {
		return []*jsonedit.Value{group}
	}
	return group.Get("hooks").Items()
}

func (t Table) isOurs(words []string) bool {
	return len(words) > 2 && filepath.Base(words[0]) == installer.Name &&
		slices.Equal(words[1:3], []string{"hook", string(t.Agent.ID)})
}

// Options returns the options with which the hooks were installed.
func Options(hooks []Hook) hookcmd.Options {
	for _, hook := range hooks {
		if command, err := hook.Parse(); err == nil && command.Phase != event.Permission {
			return command.Options
		}
	}
	return hookcmd.Defaults()
}

// Guarding reports whether there is a hook other than review's.
func (t Table) Guarding(hooks []Hook) bool {
	return slices.ContainsFunc(hooks, func(hook Hook) bool { return !t.IsReview(hook) })
}

// Check says how a file's hooks fall short of what installing them again would write.
func (t Table) Check(hooks []Hook) error {
	for i, hook := range hooks {
		if flaw := t.flaw(hook); flaw != "" {
			return errors.New("the " + hook.Event + " hook " + flaw)
		}
		if slices.ContainsFunc(hooks[:i], func(other Hook) bool { return other.Event == hook.Event }) {
			return errors.New("the " + hook.Event + " hook has a duplicate")
		}
	}
	if !t.Guarding(hooks) {
		return nil
	}
	for _, want := range t.Entries(installer.Name, Options(hooks)) {
		if !slices.ContainsFunc(hooks, func(hook Hook) bool { return hook.Event == want.Event }) {
			return errors.New("the " + want.Event + " hook is missing")
		}
	}
	return nil
}

// flaw says why the hook would not do its work, or "".
func (t Table) flaw(hook Hook) string {
	command, err := hook.Parse()
	switch {
	case err != nil:
		return "has wrong arguments: " + err.Error()
	case t.Agent.Events[command.Phase] != hook.Event:
		return "runs the command of another event"
	case !t.selectsEnough(hook.Matcher, command):
		return fmt.Sprintf("has the matcher %q, which misses calls", hook.Matcher)
	case hook.Handler.Get("if") != nil:
		return `is narrowed by an "if"`
	case jsonedit.As[bool](hook.Handler.Get("async")):
		return `is "async", so ` + t.Agent.Title + " does not wait for its answer"
	case hook.Timeout > 0 && hook.Timeout <= Timeout/2 && !t.IsReview(hook):
		return "has so short a timeout that " + t.Agent.Title + " would give up first, and go on"
	}
	return ""
}

func (t Table) selectsEnough(matcher string, command hookcmd.Command) bool {
	return matcher == "" || matcher == t.EveryTool || matcher == t.Entry("", command.Phase, command.Options).Matcher
}
