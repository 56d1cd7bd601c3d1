// Package judge puts every guard behind one function, so that the hook,
// "ov check", vault_run and the reviewer cannot disagree about a call.
package judge

import (
	"github.com/ov-guard/ov/ov/internal/mcp/gate"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/ov/internal/review"
	"github.com/ov-guard/ov/runtime/guard"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// Call returns the verdicts of the built-in guards and of policy.
func Call(c *guard.Call) []verdict.Verdict { return policy.Govern(c, builtin) }

// Hook is Call for a hook, where a permission prompt goes on to the reviewer.
func Hook(c *guard.Call) []verdict.Verdict {
	if c.Phase == event.Permission {
		return review.Answer(c, Call)
	}
	return Call(c)
}

func builtin(c *guard.Call) []verdict.Verdict {
	verdicts := guard.Builtin(c)
	if c.Guards.Has(hookcmd.MCP) && c.Failure == "" {
		verdicts = append(verdicts, gate.Guard(c)...)
	}
	return verdicts
}
