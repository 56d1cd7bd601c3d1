package claudecode

import (
	"cmp"
	"context"
	"slices"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/hooks"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/shared/agent"
)

// Inspect implements installer.Installer.
func (i Installer) Inspect(ctx context.Context, host installer.Host) installer.Inspection {
	in := installer.Inspection{OldestClient: "2.1.282"}
	p := i.at(host.Place)
	files := p.load()
	for _, file := range files {
		table.Report(&in, host, file.Loaded)
		in.SearchPath = cmp.Or(file.Root.Get("env", "PATH").Text(), in.SearchPath)
		if slices.ContainsFunc(jsonedit.As[[]string](file.Root.Get("permissions", "allow")), coversVaultRun) {
			in.Add(installer.Warn, "mcp", file.Path+": an allow rule lets vault_run, a second shell, run unasked",
				"Allow the vault's other tools by name instead.")
		}
	}
	var hint string
	if root := p.projectRoot(); !in.Installed && slices.ContainsFunc(p.in(root).load(), loaded.guarding) {
		hint = "Start Claude Code in " + root + ", whose project settings do not apply below it. Or: "
	}
	hooks.ReportMissing(&in, host, &agent.ClaudeCode, hint)

	live := checkSwitches(&in, files)
	if in.Installed && p.checkVariables(ctx, &in, host, files) {
		live = nil
	}
	for _, file := range live {
		in.Live = append(in.Live, table.Installed(host, file.Loaded))
	}
	checkPluginBeside(&in, host, live)
	hooks.ReportDuplicates(&in, host, &agent.ClaudeCode, true)
	p.checkModule(ctx, &in, host, files)
	return in
}

// checkSwitches reports the settings that turn hooks off, and returns the files whose hooks still run.
func checkSwitches(in *installer.Inspection, files []loaded) (live []loaded) {
	var managedOff, othersOff bool
	managed := slices.ContainsFunc(files, func(f loaded) bool { return f.Scope == installer.Managed && f.guarding() })
	for _, file := range files {
		if !file.disablesHooks && !file.managedHooksOnly {
			continue
		}
		// Whether a stronger file's false undoes a true depends on the client's version, so any true counts.
		othersOff, managedOff = true, managedOff || file.disablesHooks && file.Scope == installer.Managed
		fail := func(key, mend string) { in.Add(installer.Fail, "switches", file.Path+": "+key+" turns ov off", mend) }
		switch {
		case managed && !managedOff: // The administrator's hooks still run.
		case file.Scope != installer.Managed:
			fail("disableAllHooks", `Remove "disableAllHooks" from that file.`)
		case file.disablesHooks:
			fail("disableAllHooks", "Ask your administrator to remove it.")
		default:
			fail("allowManagedHooksOnly", "Ask your administrator to add ov's hooks to that file.")
		}
	}
	pluginsOnly := slices.IndexFunc(files, loaded.allowsOnlyPlugins)
	var barred bool
	for _, file := range files {
		off := managedOff || othersOff && file.Scope != installer.Managed
		switch {
		case len(file.Hooks) == 0 || off:
		case pluginsOnly >= 0 && file.Scope.Writable():
			barred = true
		default:
			live = append(live, file)
		}
	}
	if barred && len(live) == 0 {
		in.Add(installer.Fail, "switches", files[pluginsOnly].Path+": strictPluginOnlyCustomization turns ov off",
			"Use ov's plugin, or ask your administrator to add ov's hooks to that file.")
	}
	return live
}

// checkPluginBeside fails a plugin of ov's whose hooks run beside another file's.
func checkPluginBeside(in *installer.Inspection, host installer.Host, live []loaded) {
	for i, plugin := range live {
		for _, other := range live[i+1:] {
			if plugin.Scope != installer.Plugin || !plugin.guarding() || !other.guarding() {
				continue
			}
			mend := "Run `claude plugin disable " + plugin.pluginID + "`"
			if other.Scope.Writable() {
				remove := installer.Request{Hooks: true, Remove: true, Scope: other.Scope, AllowRoot: host.Root}
				mend += ", or keep the plugin and run " + remove.Command(agent.ClaudeCode.ID)
			}
			detail := "ov runs twice on each call, from the plugin " + plugin.pluginID + " and from " + other.Path
			in.Add(installer.Fail, "duplicates", detail, mend+".")
		}
	}
}
