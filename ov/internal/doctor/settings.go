package doctor

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	installer "github.com/ov-guard/ov/installer/claudecode"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/hookcmd"
)

// checkScopes says what each settings file holds.
func (e *exam) checkScopes() {
	for _, s := range e.settings {
		name := string(s.Scope)
		switch flaw := s.CheckEntries(); {
		case s.Invalid != nil:
			e.add(Fail, name, s.Invalid.Error(), "Mend the file: Claude Code ignores all of it, hooks included.")
		case flaw != nil:
			e.add(Fail, name, s.Path+": "+flaw.Error(), e.reinstall(s, s.Options()))
		case s.Guarding():
			e.ok(name, "%s: guards %s; blocks at %s", s.Path, s.Options().Guards, s.Options().BlockAt)
		case len(s.Hooks) > 0:
			e.ok(name, "%s: review only", s.Path)
		case s.Scope != installer.Managed:
			e.ok(name, "%s: no hooks of ov's", s.Path)
		}
		if s.Ambiguous != nil {
			e.add(Fail, name, s.Ambiguous.Error(), "Mend the file: Claude Code passes over that part, and ov will not edit it.")
		}
		if s.Wrapped {
			e.add(Warn, name, s.Path+": a longer command of your own calls ov's hook, and is not checked here",
				"Test it yourself, or replace it: "+e.command("hook install", installer.User)+".")
		}
	}
	if !slices.ContainsFunc(e.settings, installer.Settings.Guarding) {
		e.noHooks()
	}
}

func (e *exam) noHooks() {
	mend := "Run " + e.command("hook install", installer.User) + "."
	atRoot := e.host.Place
	atRoot.Dir = e.host.Home.ProjectRoot(e.host.Dir)
	if slices.ContainsFunc(atRoot.Settings(), installer.Settings.Guarding) {
		mend = "Start Claude Code in " + atRoot.Dir + ", whose project settings do not apply below it. Or: " + mend
	}
	e.add(Fail, "hooks", "ov is not installed in any settings that Claude Code loads here", mend)
}

// reinstall says how to write a file's entries afresh, with the given options.
func (e *exam) reinstall(s installer.Settings, options hookcmd.Options) string {
	switch s.Scope {
	case installer.Plugin:
		return "Run `claude plugin update " + s.PluginID + "`, and keep ov at the plugin's version."
	case installer.Managed:
		return "Ask your administrator to renew the entries in " + s.Path + "."
	}
	var flags []string
	if options != hookcmd.Defaults() {
		const firstFlag = 3 // After "hook AGENT EVENT" come the flags, which install takes too.
		flags = hookcmd.Command{Agent: agent.ClaudeCode.ID, Options: options}.Args()[firstFlag:]
	}
	mend := "Run " + e.command("hook install", s.Scope, flags...)
	if dir := filepath.Dir(filepath.Dir(s.Path)); s.Scope == installer.Local && dir != e.host.Dir {
		mend += " in " + dir
	}
	return mend + "."
}

// checkSwitches reports the settings that turn hooks off, and returns the files whose hooks still run.
func (e *exam) checkSwitches() (live []installer.Settings) {
	var managedOff, othersOff bool
	managed := slices.ContainsFunc(e.settings, func(s installer.Settings) bool { return s.Scope == installer.Managed && s.Guarding() })
	for _, s := range e.settings {
		if !s.DisablesHooks && !s.ManagedHooksOnly {
			continue
		}
		// Whether a stronger file's false undoes a true depends on the client's version, so any true counts.
		othersOff, managedOff = true, managedOff || s.DisablesHooks && s.Scope == installer.Managed
		switch {
		case managed && !managedOff: // The administrator's hooks still run.
		case s.Scope != installer.Managed:
			e.add(Fail, "switches", s.Path+": disableAllHooks turns ov off", `Remove "disableAllHooks" from that file.`)
		case s.DisablesHooks:
			e.add(Fail, "switches", s.Path+": disableAllHooks turns ov off", "Ask your administrator to remove it.")
		default:
			e.add(Fail, "switches", s.Path+": allowManagedHooksOnly turns ov off", "Ask your administrator to add ov's hooks to that file.")
		}
	}
	for _, s := range e.settings {
		if off := managedOff || othersOff && s.Scope != installer.Managed; len(s.Hooks) > 0 && !off {
			live = append(live, s)
		}
	}
	return live
}

// checkDuplicates finds files whose hooks both run on each call.
func (e *exam) checkDuplicates(live []installer.Settings) {
	for i, a := range live {
		for _, b := range live[i+1:] {
			detail := fmt.Sprintf("ov runs twice on each call, from %s and from %s", a.Path, b.Path)
			switch {
			case !a.Guarding() || !b.Guarding():
			case a.Scope == installer.Plugin:
				mend := "Run `claude plugin disable " + a.PluginID + "`"
				if _, err := installer.ParseScope(string(b.Scope)); err == nil {
					mend += ", or keep the plugin and run " + e.command("hook uninstall", b.Scope)
				}
				e.add(Fail, "duplicates", fmt.Sprintf("ov runs twice on each call, from the plugin %s and from %s", a.PluginID, b.Path), mend+".")
			case !sameCommands(a, b):
				// A team's settings beside one's own are no fault, and removing either lowers someone's protection.
				e.add(Warn, "duplicates", detail, "Each call is judged and logged twice. If one will do, remove the other, as with "+
					e.command("hook uninstall", lesser(a.Scope, b.Scope))+".")
			}
		}
	}
}

// sameCommands reports whether Claude Code would run the two files' hooks as one.
func sameCommands(a, b installer.Settings) bool {
	return !slices.ContainsFunc(a.Hooks, func(x installer.Hook) bool {
		return slices.ContainsFunc(b.Hooks, func(y installer.Hook) bool {
			return x.Event == y.Event && strings.TrimSpace(x.Command) != strings.TrimSpace(y.Command)
		})
	})
}

// lesser returns the scope whose removal affects the fewest people and projects.
func lesser(a, b installer.Scope) installer.Scope {
	if a == installer.Local || b == installer.Local {
		return installer.Local
	}
	if b == installer.Project {
		return b
	}
	return installer.User
}
