package doctor

import (
	"cmp"
	"slices"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/ov/internal/otlp"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/ov/internal/policy/membership"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/hookcmd"
)

// PolicyHealth is a stack's health, with what the latest background sync and export reported.
func PolicyHealth(home dirs.Home, stack policy.Stack) policy.Health {
	health := stack.Health()
	warn := func(what, mend string) {
		health.Warnings = append(health.Warnings, policy.Issue{What: what, Mend: mend})
	}
	if failure := membership.LastAttempt(home).Error; stack.Team != nil && failure != "" {
		warn("the last sync of the team's bundle failed: "+failure, "Run `ov policy sync`.")
	}
	for _, collector := range otlp.Collectors(stack) {
		if failure := collector.LastError(home); failure != "" {
			warn("the last export of the log failed: "+failure, "Run `ov log export`.")
		}
		if loss := collector.RecentLoss(home); loss != "" {
			warn(loss, "They are still in `ov log`. This warning ends a week after the last.")
		}
	}
	return health
}

func checkPolicy(checks *installer.Checks, health policy.Health) {
	for _, problem := range health.Problems {
		checks.Add(installer.Fail, "policy", problem.What, problem.Mend)
	}
	for _, warning := range health.Warnings {
		checks.Add(installer.Warn, "policy", warning.What, warning.Mend)
	}
	if len(health.Problems) == 0 {
		checks.Pass("policy", "%s", cmp.Or(health.Summary, "none"))
	}
}

// checkReach warns of hooks that hide calls from a policy. Only with redact are they called around every tool.
func (e *exam) checkReach() {
	first := slices.IndexFunc(e.Live, func(h installer.Hooks) bool { return h.Guarding })
	seesAll := func(h installer.Hooks) bool { return h.Guarding && h.Options.Guards.Has(hookcmd.Redact) }
	if first < 0 || e.policy.Summary == "" || slices.ContainsFunc(e.Live, seesAll) {
		return
	}
	options := e.Live[first].Options
	options.Guards = hookcmd.AllGuards
	e.Add(installer.Warn, "policy",
		"the hooks are narrowed by --guards, so policy sees only some calls, and no results",
		e.Live[first].Reinstall(options))
}
