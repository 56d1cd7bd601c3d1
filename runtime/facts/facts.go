// Package facts works out what one call does: its effects, and where on the
// disk they land. Each fact is computed when it is first needed, and only once,
// so the guards, the policy and the reviewer share one view and one parse.
package facts

import (
	"slices"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/known"
	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/shared/event"
)

// Call is an event with what is known of it. It is for one goroutine.
type Call struct {
	*event.Event
	Disk Disk
	// Secrets returns the user's own. It may be nil.
	Secrets func() *known.Set
	// Witness may be nil. Whatever is at stake then counts as lost.
	Witness Witness

	whole      *effect.Script
	scripts    map[string]*effect.Script
	touches    []*Touch
	realLayout *location.Layout
	touchIndex effect.Index
	distinct   []*Touch
	survey     survey
}

// Of starts the facts of an event.
func Of(e *event.Event) *Call { return &Call{Event: e} }

// Layout returns the home and the project as the agent names them.
func (c *Call) Layout() location.Layout {
	return location.Layout{Home: string(c.Home), Project: c.Project}
}

// RealLayout is Layout with links followed, for comparing with paths whose links have been.
func (c *Call) RealLayout() location.Layout {
	if c.realLayout == nil {
		c.realLayout = &location.Layout{Home: c.Disk.Resolve(string(c.Home)), Project: c.Disk.Resolve(c.Project)}
	}
	return *c.realLayout
}

// Runs reports whether any of the call's commands is one of the programs.
func (c *Call) Runs(programs ...string) bool {
	return slices.ContainsFunc(c.Effects().Commands, func(command effect.Command) bool {
		return slices.Contains(programs, command.Program)
	})
}
