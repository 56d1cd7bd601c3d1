package claudecode

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
)

// knownKinds are settings for whose wrong type Claude Code ignores the whole file, hooks and all.
var knownKinds = [...]struct {
	kind  jsonedit.Kind
	names string
}{
	{jsonedit.Object, `
		enabledPlugins env fileSuggestion permissions sandbox spinnerVerbs statusLine worktree`},
	{jsonedit.Array, `
		availableModels claudeMdExcludes companyAnnouncements disabledMcpjsonServers enabledMcpjsonServers
		permissions.additionalDirectories permissions.allow permissions.ask permissions.deny
		sandbox.excludedCommands`},
	{jsonedit.String, `
		agent apiKeyHelper awsAuthRefresh awsCredentialExport language model otelHeadersHelper outputStyle
		permissions.defaultMode permissions.disableBypassPermissionsMode plansDirectory`},
	{jsonedit.Bool, `
		alwaysThinkingEnabled autoCompactEnabled autoMemoryEnabled disableAllHooks enableAllProjectMcpServers
		fastMode includeCoAuthoredBy includeGitInstructions prefersReducedMotion promptSuggestionEnabled
		respectGitignore sandbox.autoAllowBashIfSandboxed sandbox.enabled showThinkingSummaries showTurnDuration
		skipDangerousModePermissionPrompt skipWebFetchPreflight spinnerTipsEnabled syntaxHighlightingDisabled
		terminalProgressBarEnabled verbose`},
	{jsonedit.Number, "cleanupPeriodDays feedbackSurveyRate"},
}

// CheckSettings returns an error if Claude Code would ignore a whole settings file with that content.
func CheckSettings(content []byte) error {
	doc, err := jsonedit.Parse(content)
	if err != nil {
		return err
	}
	return checkWhole(doc)
}

func checkWhole(doc *jsonedit.Document) error { return cmp.Or(checkLoadable(doc), checkValues(doc)) }

// checkValues returns an error for a value of the right type for which Claude Code ignores the whole
// file. A later client may accept more values, so the installer warns of these and does not refuse.
func checkValues(doc *jsonedit.Document) error {
	oneOf := func(name, choices string) error {
		value := doc.Root.Get(strings.Split(name, ".")...)
		if value == nil || slices.Contains(strings.Split(choices, ", "), value.Text()) {
			return nil
		}
		return doc.Errorf(value, "%q must be one of %s", name, choices)
	}
	days, status := doc.Root.Get("cleanupPeriodDays"), doc.Root.Get("statusLine")
	if count := jsonedit.As[float64](days); days != nil && (count < 1 || count != math.Trunc(count)) {
		return doc.Errorf(days, `"cleanupPeriodDays" must be a whole number above zero`)
	}
	if status != nil && (status.Get("type").Text() != "command" || status.Get("command") == nil) {
		return doc.Errorf(status, `"statusLine" must have "type": "command" and a "command"`)
	}
	for _, plugin := range doc.Root.Get("enabledPlugins").Members() {
		if kind := plugin.Value.Kind(); kind != jsonedit.Bool && kind != jsonedit.Array {
			return doc.Expect(plugin.Value, `an entry of "enabledPlugins"`, jsonedit.Bool)
		}
	}
	return cmp.Or(
		oneOf("permissions.defaultMode", "default, manual, acceptEdits, plan, auto, dontAsk, bypassPermissions"),
		oneOf("autoUpdatesChannel", "latest, stable, rc"),
	)
}

// checkLoadable returns an error for a fault that is known to make Claude Code ignore the whole file.
func checkLoadable(doc *jsonedit.Document) error {
	for _, known := range knownKinds {
		for name := range strings.FieldsSeq(known.names) {
			value := doc.Root.Get(strings.Split(name, ".")...)
			if err := doc.Expect(value, strconv.Quote(name), known.kind); err != nil {
				return err
			}
		}
	}
	// A malformed entry of any other event is merely skipped.
	return cmp.Or(
		table.CheckEvent(doc, doc.Root.Get("hooks", agent.ClaudeCode.Events[event.BeforeTool])),
		table.CheckEvent(doc, doc.Root.Get("hooks", agent.ClaudeCode.Events[event.Permission])),
	)
}
