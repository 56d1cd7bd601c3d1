package claudecode

import (
	"errors"
	"strings"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/installer/internal/settings"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
)

// AskRules implements installer.AskRuleLister, for permissions.ask. It also looks in the
// default folder, which a project's settings could hide by setting a variable for hooks,
// and in the main checkout, whose local settings a linked worktree shares.
func (i Installer) AskRules(at event.Place) ([]installer.Rule, error) {
	var (
		rules []installer.Rule
		errs  []error
	)
	here := i.at(at)
	other := here.in(dirs.ProjectKey(at.Project))
	other.configDir = ""
	for _, file := range settings.Distinct(append(here.settingsFiles(), other.settingsFiles()...)) {
		doc, err := file.Load()
		if err != nil {
			errs = append(errs, err)
			continue
		}
		ask := doc.Root.Get("permissions", "ask")
		errs = append(errs, file.Wrap(doc.ExpectStrings(ask, `"ask"`)))
		for _, text := range jsonedit.As[[]string](ask) {
			rules = append(rules, installer.Rule{Source: file.Source, Text: text})
		}
	}
	return rules, errors.Join(errs...)
}

// coversVaultRun reports whether an allow rule lets the agent use vault_run unasked.
func coversVaultRun(rule string) bool {
	prefix, wild := strings.CutSuffix(rule, "*")
	for _, server := range []string{"mcp__ov", "mcp__plugin_ov_ov"} {
		tool := server + "__vault_run"
		byPrefix := wild && strings.HasPrefix(prefix, server) && strings.HasPrefix(tool, prefix)
		if rule == server || rule == tool || byPrefix {
			return true
		}
	}
	return false
}
