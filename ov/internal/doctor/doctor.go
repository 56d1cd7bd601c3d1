// Package doctor answers "am I protected?". An agent carries on in silence
// when a hook is missing, broken or switched off, so the doctor reads what each
// would load and then calls the hooks as it would. It changes nothing.
package doctor

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/ov/internal/agents"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
)

// Report is the doctor's answer.
type Report struct {
	// Protected is set if there is an agent, and each is protected.
	Protected bool `json:"protected"`
	// OK is set if no check failed.
	OK     bool             `json:"ok"`
	Agents []Agent          `json:"agents"`
	Checks installer.Checks `json:"checks"`
}

// Agent is the answer for one agent.
type Agent struct {
	ID    event.Agent `json:"id"`
	Title string      `json:"title"`
	// Protected is set if a hook that the agent would run here stopped the canary, and is not just monitoring.
	Protected bool `json:"protected"`
}

// exam is the examination of one agent.
type exam struct {
	ctx       context.Context
	host      installer.Host
	profile   *agent.Profile
	installer installer.Installer
	policy    policy.Health
	installer.Inspection
	found, protected bool
}

// Examine checks the named agents as if they were started in the host's directory, with its
// environment. With none named, it checks each that is on the host or has hooks of ov's here.
func Examine(ctx context.Context, host installer.Host, named []*agent.Profile) Report {
	health := PolicyHealth(host.Home, policy.At(host.Place))
	profiles := named
	if len(named) == 0 {
		profiles = agent.All()
	}
	// Some clients take seconds to tell their version.
	var running sync.WaitGroup
	exams := make([]exam, len(profiles))
	for i, profile := range profiles {
		exams[i] = exam{ctx: ctx, host: host, profile: profile, installer: agents.Installer(profile.ID), policy: health}
		exams[i].found = len(named) > 0 || host.Has(profile)
		running.Go(exams[i].run)
	}
	running.Wait()

	report := Report{Agents: []Agent{}}
	for _, e := range exams {
		if e.found {
			report.add(e)
		}
	}
	if len(report.Agents) == 0 {
		report.Checks.Add(installer.Fail, "hooks",
			"no agent is on PATH or has a folder of settings, and ov is not installed",
			"Run `ov install` with the name of your agent.")
	}
	checkVault(&report.Checks, host.Home)
	checkPolicy(&report.Checks, health)
	exposed := slices.ContainsFunc(report.Agents, func(a Agent) bool { return !a.Protected })
	report.Protected = len(report.Agents) > 0 && !exposed
	report.OK = !slices.ContainsFunc(report.Checks, func(c installer.Check) bool { return c.Status == installer.Fail })
	return report
}

func (e *exam) run() {
	e.Inspection = e.installer.Inspect(e.ctx, e.host)
	e.found = e.found || e.Installed
	if !e.found {
		return
	}
	e.checkClient()
	e.checkServers()
	e.checkReach()
	for _, hooks := range e.Live {
		e.checkHooks(hooks)
	}
}

// add takes over an agent's findings, the worst first.
func (r *Report) add(e exam) {
	r.Agents = append(r.Agents, Agent{e.profile.ID, e.profile.Title, e.protected})
	order := []installer.Status{installer.Fail, installer.Warn, installer.OK}
	slices.SortStableFunc(e.Checks, func(a, b installer.Check) int {
		return cmp.Compare(slices.Index(order, a.Status), slices.Index(order, b.Status))
	})
	for _, check := range e.Checks {
		check.Agent = e.profile.ID
		r.Checks = append(r.Checks, check)
	}
}
