package installer

import (
	"fmt"
	"slices"

	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
)

// Status is the outcome of a check.
type Status string

// The outcomes. A Warn is a choice or a doubt that the user should know of.
const (
	OK   Status = "ok"
	Warn Status = "warn"
	Fail Status = "fail"
)

// Check is one finding of the doctor's.
type Check struct {
	// Agent is empty for a finding that holds for every agent. The doctor fills it in.
	Agent  event.Agent `json:"agent,omitempty"`
	Name   string      `json:"name"`
	Status Status      `json:"status"`
	Detail string      `json:"detail"`
	// Mend is what to do about a Warn or a Fail.
	Mend string `json:"mend,omitempty"`
}

// Checks is a list of findings, each once.
type Checks []Check

// Add records a finding, unless another file has led to the same one.
func (c *Checks) Add(status Status, name, detail, mend string) {
	if check := (Check{Name: name, Status: status, Detail: detail, Mend: mend}); !slices.Contains(*c, check) {
		*c = append(*c, check)
	}
}

// Pass records a finding that needs no mend.
func (c *Checks) Pass(name, format string, args ...any) {
	c.Add(OK, name, fmt.Sprintf(format, args...), "")
}

// Inspection is what an agent's settings mean for ov. The doctor goes on from
// it to what is alike for all agents: the client, the binary and the canaries.
type Inspection struct {
	Checks
	// Installed is set if any file has hooks of ov's, whether or not they run.
	Installed bool
	// Live lists the hooks that the agent would run.
	Live []Hooks
	// SearchPath is the PATH that the settings give to hooks, or "".
	SearchPath string
	// OldestClient is the earliest version of the agent on which the guards are proven, or "".
	OldestClient string
	// TestedClient stands in its place where nothing is known of earlier versions.
	TestedClient string
}

// Hooks are the hooks of ov's in one file.
type Hooks struct {
	Source
	// Commands are lines for sh.
	Commands []string
	Options  hookcmd.Options
	// Guarding is false if the only hook is review's.
	Guarding bool
	// Reinstall says how to write the hooks afresh, with the given options.
	Reinstall func(hookcmd.Options) string
}
