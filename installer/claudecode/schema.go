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
	{jsonedit.Object, "enabledPlugins env fileSuggestion permissions sandbox spinnerVerbs statusLine worktree"},
	{jsonedit.Array, "availableModels claudeMdExcludes companyAnnouncements disabledMcpjsonServers enabledMcpjsonServers " +
		"permissions.additionalDirectories permissions.allow permissions.ask permissions.deny sandbox.excludedCommands"},
	{jsonedit.String, "agent apiKeyHelper awsAuthRefresh awsCredentialExport language model otelHeadersHelper outputStyle " +
		"permissions.defaultMode permissions.disableBypassPermissionsMode plansDirectory"},
	{jsonedit.Bool, "alwaysThinkingEnabled autoCompactEnabled autoMemoryEnabled disableAllHooks enableAllProjectMcpServers fastMode " +
		"includeCoAuthoredBy includeGitInstructions prefersReducedMotion promptSuggestionEnabled respectGitignore " +
		"sandbox.autoAllowBashIfSandboxed sandbox.enabled showThinkingSummaries showTurnDuration skipDangerousModePermissionPrompt " +
		"skipWebFetchPreflight spinnerTipsEnabled syntaxHighlightingDisabled terminalProgressBarEnabled verbose"},
	{jsonedit.Number, "cleanupPeriodDays feedbackSurveyRate"},
}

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
			if err := doc.Expect(doc.Root.Get(strings.Split(name, ".")...), strconv.Quote(name), known.kind); err != nil {
				return err
			}
		}
	}
	// A malformed entry of any other event is merely skipped.
	return cmp.Or(
		checkEvent(doc, doc.Root.Get("hooks", agent.ClaudeCode.Events[event.BeforeTool])),
		checkEvent(doc, doc.Root.Get("hooks", agent.ClaudeCode.Events[event.Permission])),
	)
}

// checkHooks returns an error for the first thing under "hooks" that has not the shape that Claude Code wants.
func checkHooks(doc *jsonedit.Document) error {
	hooks := doc.Root.Get("hooks")
	err := doc.Expect(hooks, `"hooks"`, jsonedit.Object)
	for _, groups := range hooks.Members() {
		err = cmp.Or(err, checkEvent(doc, groups.Value))
	}
	return err
}

func checkEvent(doc *jsonedit.Document, groups *jsonedit.Value) error {
	if err := doc.Expect(groups, `an event under "hooks"`, jsonedit.Array); err != nil {
		return err
	}
	for _, group := range groups.Items() {
		handlers := group.Get("hooks")
		if err := cmp.Or(
			doc.Expect(group, "an event's entry", jsonedit.Object),
			doc.Expect(group.Get("matcher"), `"matcher"`, jsonedit.String),
			doc.Expect(handlers, `an entry's "hooks"`, jsonedit.Array),
		); err != nil {
			return err
		}
		if handlers == nil {
			return doc.Errorf(group, `this entry has no "hooks" array, in which its command belongs`)
		}
		for _, handler := range handlers.Items() {
			if err := checkHandler(doc, handler); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkHandler(doc *jsonedit.Document, handler *jsonedit.Value) error {
	err := cmp.Or(
		doc.Expect(handler, "a hook", jsonedit.Object),
		doc.Expect(handler.Get("type"), `"type"`, jsonedit.String),
		doc.Expect(handler.Get("command"), `"command"`, jsonedit.String),
		doc.Expect(handler.Get("timeout"), `"timeout"`, jsonedit.Number),
		doc.Expect(handler.Get("if"), `"if"`, jsonedit.String),
		doc.Expect(handler.Get("async"), `"async"`, jsonedit.Bool),
		checkStrings(doc, handler.Get("args"), `"args"`),
	)
	switch kind := handler.Get("type"); {
	case err != nil:
		return err
	case kind == nil:
		return doc.Errorf(handler, `this hook has no "type"`)
	case kind.Text() == "command" && handler.Get("command") == nil:
		return doc.Errorf(handler, `this hook has no "command"`)
	case handler.Get("timeout") != nil && jsonedit.As[float64](handler.Get("timeout")) <= 0:
		return doc.Errorf(handler.Get("timeout"), `"timeout" must be above zero`)
	}
	return nil
}

// checkStrings returns an error if list is present and not an array of strings.
func checkStrings(doc *jsonedit.Document, list *jsonedit.Value, name string) error {
	for _, item := range list.Items() {
		if err := doc.Expect(item, "an item of "+name, jsonedit.String); err != nil {
			return err
		}
	}
	return doc.Expect(list, name, jsonedit.Array)
}
