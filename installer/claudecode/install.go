// Package claudecode is the one place that knows where Claude Code keeps its
// settings and what they look like: hooks, MCP servers and permission rules, in every scope.
package claudecode

import (
	"slices"
	"time"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/hooks"
	"github.com/ov-guard/ov/installer/internal/settings"
	"github.com/ov-guard/ov/shared/event"
)

// Installer is Claude Code's.
type Installer struct {
	// System is put before the paths of an administrator's files. It is empty but in tests.
	System string
}

// Plan implements installer.Installer.
func (i Installer) Plan(host installer.Host, request installer.Request) ([]installer.Change, error) {
	var changes settings.Changes
	p := i.at(host.Place)
	if request.Hooks {
		changes.Add(p.planHooks(host, request))
		changes.AddAll(p.planModule(host, request))
	}
	if request.Server {
		changes.Add(p.serversOf(request.Scope).Plan(host, request, vaultLaunch))
	}
	return changes.Result()
}

// planHooks replaces all of ov's hooks in a scope. An install keeps review on if it is, with its timeout.
func (p place) planHooks(host installer.Host, request installer.Request) (installer.Change, error) {
	change, err := table.Plan(host, request, hooks.Edit{
		File:    p.settingsFile(request.Scope),
		Prepare: checkLoadable,
		Wanted: func(program string, old []hooks.Hook) []hooks.Entry {
			entries := entriesFor(program, request.Options)
			if i := slices.IndexFunc(old, table.IsReview); i >= 0 {
				entries = append(entries, reviewEntry(program, request.Options, old[i].Timeout))
			}
			return entries
		},
	})
	if err != nil || request.Remove {
		return change, err
	}
	for _, file := range p.load() {
		var warning string
		switch {
		case file.Invalid != nil && file.Path == change.Path:
			warning = file.Invalid.Error() + "; until you mend that, Claude Code ignores this file and its hooks"
		case file.disablesHooks || file.managedHooksOnly:
			warning = file.Path + " turns these hooks off; `ov doctor` says what to do"
		case file.Scope == installer.Plugin:
			warning = "the plugin " + file.pluginID + " is enabled too, so ov would run twice; keep one of the two"
		default:
			continue
		}
		change.Warnings = append(change.Warnings, warning)
	}
	return change, nil
}

// PlanReview implements installer.ReviewInstaller. The hook gets the options of the scope's other hooks.
func (i Installer) PlanReview(
	host installer.Host, request installer.Request, timeout time.Duration,
) (installer.Change, error) {
	change, err := table.Plan(host, request, hooks.Edit{
		File:    i.at(host.Place).settingsFile(request.Scope),
		Prepare: checkLoadable,
		Only:    table.IsReview,
		Wanted: func(program string, old []hooks.Hook) []hooks.Entry {
			return []hooks.Entry{reviewEntry(program, hooks.Options(old), timeout)}
		},
	})
	change.What = "the review hook"
	return change, err
}

// ReviewSources implements installer.ReviewInstaller.
func (i Installer) ReviewSources(at event.Place) []installer.Source {
	var sources []installer.Source
	for _, file := range i.at(at).load() {
		if slices.ContainsFunc(file.Hooks, table.IsReview) {
			sources = append(sources, file.Source)
		}
	}
	return sources
}
