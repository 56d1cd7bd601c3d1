package doctor

import (
	"cmp"
	"slices"

	installer "github.com/ov-guard/ov/installer/claudecode"
	"github.com/ov-guard/ov/ov/internal/otlp"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/ov/internal/policy/membership"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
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
	}
	return health
}

func (e *exam) checkPolicy(live []installer.Settings) {
	health := PolicyHealth(e.host.Home, policy.At(event.Place{Home: e.host.Home}.In(e.host.Dir)))
	e.policyMonitors = health.Monitoring
	for _, problem := range health.Problems {
		e.add(Fail, "policy", problem.What, problem.Mend)
	}
	for _, warning := range health.Warnings {
		e.add(Warn, "policy", warning.What, warning.Mend)
	}
	if len(health.Problems) == 0 {
		e.ok("policy", "%s", cmp.Or(health.Summary, "none"))
	}
	// Only with redact are the hooks called before and after every tool.
	seesAll := func(s installer.Settings) bool { return s.Guarding() && s.Options().Guards.Has(hookcmd.Redact) }
	if i := slices.IndexFunc(live, installer.Settings.Guarding); i >= 0 && health.Summary != "" && !slices.ContainsFunc(live, seesAll) {
		options := live[i].Options()
		options.Guards = hookcmd.AllGuards
		e.add(Warn, "policy", "the hooks are narrowed by --guards, so policy sees only some calls, and no results", e.reinstall(live[i], options))
	}
}
