package hookcmd

import (
	"errors"
	"testing"

	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

func TestParseInvertsArgs(t *testing.T) {
	commands := []Command{{Agent: "claude-code", Phase: event.AfterTool, Scrub: true, Options: Defaults()}}
	for phase := event.BeforeTool; phase <= event.SettingsChange; phase++ {
		for guards := Secrets; guards <= AllGuards; guards++ {
			level := verdict.Medium + verdict.Severity(guards%3)
			options := Options{BlockAt: level, Guards: guards, Monitor: guards%2 == 0}
			commands = append(commands, Command{Agent: "claude-code", Phase: phase, Options: options})
		}
	}
	for _, want := range commands {
		if got, err := Parse(want.Args()); got != want || err != nil {
			t.Errorf("%q parses as %+v, %v", want.Args(), got, err)
		}
	}
}

func TestBadArgumentsKeepThePhase(t *testing.T) {
	bad := [][]string{{"--guards", ""}, {"--guards", "secrets,"}, {"--block-at=none"}, {"extra"}, {"--monitor=yes"}}
	for _, flags := range bad {
		c, err := Parse(append([]string{"hook", "claude-code", "post-tool-use"}, flags...))
		if err == nil || errors.Is(err, ErrUnknownEvent) || c.Phase != event.AfterTool {
			t.Errorf("%q parses as %+v, %v", flags, c, err)
		}
	}
}
