package gemini

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/hooks"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/installer/internal/rewrite"
	"github.com/ov-guard/ov/installer/internal/servers"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
)

// Inspect implements installer.Installer.
func (i Installer) Inspect(_ context.Context, host installer.Host) installer.Inspection {
	in := installer.Inspection{TestedClient: "0.72.0"}
	var files []hooks.Loaded
	for _, file := range i.files(host.Place) {
		loaded := table.Load(file, nil)
		table.Report(&in, host, loaded)
		files = append(files, loaded)
		if jsonedit.As[bool](loaded.Root.Get(servers.Key, installer.Name, "trust")) {
			in.Add(installer.Warn, "mcp", file.Path+`: "trust" lets vault_run, a second shell, run unasked`,
				`Remove "trust" from ov's server.`)
		}
	}
	var hint string
	atRoot := table.Load(fileOf(installer.Project, event.Place{Launch: host.Project}), nil)
	if len(atRoot.Hooks) > 0 {
		hint = "Start Gemini CLI in " + host.Project + ", whose project settings do not apply below it. Or: "
	}
	hooks.ReportMissing(&in, host, &agent.Gemini, hint)
	if !in.Installed || !checkTrust(&in, host, files) || !checkSwitches(&in, files) {
		return in
	}
	for _, file := range files {
		if len(file.Hooks) > 0 {
			in.Live = append(in.Live, table.Installed(host, file))
		}
	}
	hooks.ReportDuplicates(&in, host, &agent.Gemini, true)
	return in
}

// switchedOff returns the path of the strongest file that has a setting, if it is false there, and else "".
func switchedOff(files []hooks.Loaded, keys ...string) string {
	for _, file := range slices.Backward(files) {
		if value := file.Root.Get(keys...); value.Kind() == jsonedit.Bool {
			if jsonedit.As[bool](value) {
				return ""
			}
			return file.Path
		}
	}
	return ""
}

// checkSwitches reports whether ov's hooks are on.
func checkSwitches(in *installer.Inspection, files []hooks.Loaded) (on bool) {
	if path := switchedOff(files, "hooksConfig", "enabled"); path != "" {
		in.Add(installer.Fail, "switches", path+": hooksConfig.enabled turns ov off", "Remove that setting.")
		return false
	}
	// A hook goes by its name, or by its command if it has none.
	var names []string
	for _, file := range files {
		for _, hook := range file.Hooks {
			names = append(names, cmp.Or(hook.Handler.Get("name").Text(), hook.Command))
		}
	}
	isOurs := func(item *jsonedit.Value) bool { return slices.Contains(names, item.Text()) }
	for _, file := range files {
		if slices.ContainsFunc(file.Root.Get("hooksConfig", "disabled").Items(), isOurs) {
			in.Add(installer.Fail, "switches", file.Path+": hooksConfig.disabled turns ov off",
				"Remove ov from that list.")
			return false
		}
	}
	return true
}

// checkTrust reports whether the client runs any hooks in the host's directory.
func checkTrust(in *installer.Inspection, host installer.Host, files []hooks.Loaded) bool {
	const variable, restricted = "GEMINI_CLI_TRUST_WORKSPACE", "GEMINI_RESTRICTED_MODE"
	// A project has no say in whether it is trusted.
	own := slices.DeleteFunc(slices.Clone(files), func(l hooks.Loaded) bool { return l.Scope == installer.Project })
	switch {
	case host.Getenv(variable) == "false" || host.Getenv(restricted) == "true":
		in.Add(installer.Fail, "trust", "the environment marks every folder as untrusted, so no hook runs",
			"Unset "+variable+" and "+restricted+".")
		return false
	case host.Getenv(variable) == "true" || switchedOff(own, "security", "folderTrust", "enabled") != "":
		return true
	}
	usual := filepath.Join(agent.Gemini.Folder(host.Place), "trustedFolders.json")
	file := fileAt(installer.User, cmp.Or(host.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), usual))
	doc, err := file.Load()
	if err != nil {
		in.Add(installer.Fail, "trust", err.Error(), "Mend the file: Gemini CLI does not start with it.")
		return false
	}
	switch trustIn(doc.Root, host.Dir) {
	case "DO_NOT_TRUST":
		in.Add(installer.Fail, "trust", file.Path+": this folder is not trusted, so no hook runs, not even yours",
			"Trust it with /permissions in Gemini CLI.")
		return false
	case "":
		// The client does not work here until it has an answer.
		in.Add(installer.Warn, "trust", "Gemini CLI has yet to ask whether you trust this folder",
			`Trust it: after "Don't trust" no hook runs, and under --skip-trust none of the project's.`)
	}
	return true
}

// trustIn returns the level of the longest rule that covers a directory, or "".
func trustIn(rules *jsonedit.Value, dir string) string {
	var longest jsonedit.Member
	for _, rule := range rules.Members() {
		covered := rule.Key
		if rule.Value.Text() == "TRUST_PARENT" {
			covered = filepath.Dir(covered)
		}
		if len(rule.Key) > len(longest.Key) && rewrite.Within(covered, dir) {
			longest = rule
		}
	}
	return longest.Value.Text()
}
