// Package early answers the calls that an agent waits for as soon as the packages that judge have started.
//
// Go starts every linked package before main. The MCP SDK, TLS, D-Bus and the command tree would
// cost each hook a tenth of its time, and all of them wait for net/url. This package's imports leave
// that out, so it comes first. If the order changes, only the saving is lost, and a test says so.
package early

import (
	"os"

	"github.com/ov-guard/ov/ov/internal/agents"
	"github.com/ov-guard/ov/ov/internal/filter"
	"github.com/ov-guard/ov/ov/internal/judge"
	_ "github.com/ov-guard/ov/ov/internal/stack" // Makes every start faster.
	"github.com/ov-guard/ov/ov/internal/undo"
	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/runtime/hook"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
)

//nolint:gochecknoinits // See the package's comment.
func init() {
	args := os.Args[1:]
	undo.InOV = true
	if len(args) >= 3 && args[0] == adapter.FilterWord {
		os.Exit(filter.Main(args, judge.Answer))
	}
	if !hookcmd.Is(args) || WantsHelp(args) {
		return
	}
	// The reviewer uses the network, and so must wait for main.
	if command, _ := hookcmd.Parse(args); command.Phase != event.Permission {
		os.Exit(Hook(args, judge.Answer))
	}
}

// Hook serves the call that a hook's command line stands for, and returns the exit status.
func Hook(args []string, answer hook.Judge) int {
	id := event.Agent(args[1])
	return hook.Main(args, agents.Adapter(id), agents.Once(id, answer))
}

// WantsHelp reports whether a hook's command line is a person's question about it.
func WantsHelp(args []string) bool { return len(args) == 3 && (args[2] == "--help" || args[2] == "-h") }
