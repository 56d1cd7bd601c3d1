// The process is too short-lived to follow a changing CPU limit, or to need its mappings named.
//go:debug updatemaxprocs=0
//go:debug decoratemappings=0

// Command ov makes coding agents safe to leave alone.
package main

import (
	"os"

	"github.com/ov-guard/ov/ov/internal/agents"
	"github.com/ov-guard/ov/ov/internal/cli"
	"github.com/ov-guard/ov/ov/internal/filter"
	"github.com/ov-guard/ov/ov/internal/judge"
	"github.com/ov-guard/ov/ov/internal/review"
	_ "github.com/ov-guard/ov/ov/internal/stack" // Makes every start faster.
	"github.com/ov-guard/ov/ov/internal/undo"
	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/runtime/hook"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
)

func main() {
	args := os.Args[1:]
	undo.InOV = true
	if hookcmd.Is(args) && len(args) == 3 && (args[2] == "--help" || args[2] == "-h") {
		args = []string{"hook", "--help"}
	}
	// Every tool call comes this way, so it must not pay for building the command tree.
	if hookcmd.Is(args) {
		id := event.Agent(args[1])
		os.Exit(hook.Main(args, agents.Adapter(id), agents.Once(id, answer)))
	}
	if len(args) >= 3 && args[0] == adapter.FilterWord {
		os.Exit(filter.Main(args, judge.Answer))
	}
	os.Exit(cli.Main(args))
}

// answer keeps the reviewer, which uses the network, apart from all other judging.
func answer(call hook.Request) hook.Answer {
	if call.Event().Phase == event.Permission {
		return review.Answer(call)
	}
	return judge.Answer(call)
}
