package hooks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/installer/internal/settings"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/hookcmd"
)

// Loaded is what one of an agent's files means for ov's hooks.
type Loaded struct {
	installer.Source
	// Invalid says why the agent ignores the whole file. The fields below are then empty.
	Invalid error
	// Root is the file's content.
	Root *jsonedit.Value
	// Ambiguous names something that the agent passes over, but the installer refuses.
	Ambiguous error
	Hooks     []Hook
	// Wrapped is set if a longer command of the user's own calls ov's hook.
	Wrapped bool
	// Renew says how to write the entries afresh, where installing here would not.
	Renew func(hookcmd.Options) string
}

// Load reads a file, which is invalid if check, which may be nil, objects.
func (t Table) Load(file settings.File, check func(*jsonedit.Document) error) Loaded {
	doc, err := file.Load()
	if err != nil {
		return Loaded{Source: file.Source, Invalid: err}
	}
	malformed := t.CheckShape(doc)
	err = t.checkBOM(doc)
	if !t.SkipsMalformed {
		err = cmp.Or(err, malformed)
	}
	if check != nil {
		err = cmp.Or(err, check(doc))
	}
	if err != nil {
		return Loaded{Source: file.Source, Invalid: file.Wrap(err)}
	}
	loaded := Loaded{Source: file.Source, Root: doc.Root}
	loaded.Ambiguous = file.Wrap(cmp.Or(doc.CheckUniqueKeys(), malformed))
	loaded.Hooks, loaded.Wrapped = t.Find(doc.Root)
	return loaded
}

// Report adds what a file holds to an inspection.
func (t Table) Report(in *installer.Inspection, host installer.Host, file Loaded) {
	name, installed := string(file.Scope), t.Installed(host, file)
	in.Installed = in.Installed || installed.Guarding
	switch flaw := t.Check(file.Hooks); {
	case file.Invalid != nil:
		in.Add(installer.Fail, name, file.Invalid.Error(), "Mend the file: "+t.Agent.Title+" loads no hooks from it.")
	case flaw != nil:
		in.Add(installer.Fail, name, file.Path+": "+flaw.Error(), installed.Reinstall(installed.Options))
	case installed.Guarding:
		in.Pass(name, "%s: guards %s; blocks at %s", file.Path, installed.Options.Guards, installed.Options.BlockAt)
	case len(file.Hooks) > 0:
		in.Pass(name, "%s: review only", file.Path)
	}
	if file.Ambiguous != nil {
		in.Add(installer.Fail, name, file.Ambiguous.Error(),
			"Mend the file: "+t.Agent.Title+" passes over that part, and ov will not edit it.")
	}
	if file.Wrapped {
		install := installer.Request{Hooks: true, Scope: installer.User, AllowRoot: host.Root}
		in.Add(installer.Warn, name,
			file.Path+": a longer command of your own calls ov's hook, and is not checked here",
			"Test it yourself, or replace it: "+install.Command(t.Agent.ID)+".")
	}
}

// Installed describes a file's hooks for the doctor.
func (t Table) Installed(host installer.Host, file Loaded) installer.Hooks {
	installed := installer.Hooks{
		Source: file.Source, Options: Options(file.Hooks), Guarding: t.Guarding(file.Hooks), Reinstall: file.Renew,
	}
	for _, hook := range file.Hooks {
		// A canary would pass through a hook that the agent does not call, or does not wait for.
		if t.flaw(hook) == "" {
			installed.Commands = append(installed.Commands, strings.TrimSpace(hook.Command))
		}
	}
	if installed.Reinstall == nil {
		installed.Reinstall = Reinstall(host, t.Agent, file.Source)
	}
	return installed
}

// Reinstall returns the usual way to write a file's hooks afresh.
func Reinstall(host installer.Host, profile *agent.Profile, file installer.Source) func(hookcmd.Options) string {
	return func(options hookcmd.Options) string {
		if !file.Scope.Writable() {
			return "Ask your administrator to renew the entries in " + file.Path + "."
		}
		request := installer.Request{Hooks: true, Scope: file.Scope, Options: options, AllowRoot: host.Root}
		mend := "Run " + request.Command(profile.ID)
		if file.Scope != installer.User && !strings.HasPrefix(file.Path, host.Dir+"/") {
			mend += " in " + host.Project
		}
		return mend + "."
	}
}

// ReportMissing adds the failure of an agent that has no hooks of ov's. A hint, if any, comes before the usual mend.
func ReportMissing(in *installer.Inspection, host installer.Host, profile *agent.Profile, hint string) {
	if in.Installed {
		return
	}
	install := installer.Request{Hooks: true, Server: true, Scope: installer.User, AllowRoot: host.Root}
	in.Add(installer.Fail, "hooks", "ov is not installed in any settings that "+profile.Title+" loads here",
		hint+"Run "+install.Command(profile.ID)+".")
}

// ReportDuplicates warns of files whose hooks both run on each call.
// Where merges is set, the agent runs equal commands once.
func ReportDuplicates(in *installer.Inspection, host installer.Host, profile *agent.Profile, merges bool) {
	guarding := slices.DeleteFunc(slices.Clone(in.Live), func(h installer.Hooks) bool {
		return !h.Guarding || h.Scope == installer.Plugin
	})
	for i, a := range guarding {
		for _, b := range guarding[i+1:] {
			inBoth := func(command string) bool { return slices.Contains(b.Commands, command) }
			if merges && slices.ContainsFunc(a.Commands, inBoth) {
				continue
			}
			// A team's settings beside one's own are no fault, and removing either lowers someone's protection.
			scope := lesser(a.Scope, b.Scope)
			remove := installer.Request{Hooks: true, Remove: true, Scope: scope, AllowRoot: host.Root}
			in.Add(installer.Warn, "duplicates", "ov runs twice on each call, from "+a.Path+" and from "+b.Path,
				"Each call is judged and logged twice. If one will do, remove the other, as with "+
					remove.Command(profile.ID)+".")
		}
	}
}

// lesser returns the scope whose removal affects the fewest people and projects.
func lesser(a, b installer.Scope) installer.Scope {
	for _, scope := range []installer.Scope{installer.Local, installer.Project} {
		if a == scope || b == scope {
			return scope
		}
	}
	return installer.User
}
