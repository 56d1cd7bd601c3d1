package copilot

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/hooks"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/installer/internal/rewrite"
	"github.com/ov-guard/ov/installer/internal/settings"
	"github.com/ov-guard/ov/shared/agent"
)

const trustFolder = "Start Copilot CLI in the project, and trust the folder."

// Inspect implements installer.Installer.
func (i Installer) Inspect(_ context.Context, host installer.Host) installer.Inspection {
	in := installer.Inspection{TestedClient: "1.0.102"}
	user, project := folderOf(installer.User, host.Place), folderOf(installer.Project, host.Place)
	userSettings := commented(installer.User, user, "settings.json")
	projectSettings := []settings.File{
		commented(installer.Project, project, "copilot", "settings.json"),
		commented(installer.Local, project, "copilot", "settings.local.json"),
	}
	var files []hooks.Loaded
	for _, file := range slices.Concat(
		settings.AllIn(installer.Managed, i.System+"/etc/github-copilot/policy.d"),
		settings.AllIn(installer.User, user, "hooks"),
		settings.AllIn(installer.Project, project, "hooks"),
		projectSettings, []settings.File{userSettings},
	) {
		loaded := table.Load(file, nil)
		// Each file is loaded by itself, so a fault in another's does ov no harm.
		if len(loaded.Hooks) == 0 && !loaded.Wrapped && filepath.Base(file.Path) != installer.Name+".json" {
			continue
		}
		table.Report(&in, host, loaded)
		if filepath.Base(filepath.Dir(file.Path)) == "hooks" && jsonedit.As[bool](loaded.Root.Get(offSwitch)) {
			reportOff(&in, file.Path)
		} else if len(loaded.Hooks) > 0 {
			files = append(files, loaded)
		}
	}
	hooks.ReportMissing(&in, host, &agent.Copilot, "")

	// The client takes this switch from a project's settings for Claude Code too.
	off := firstWith(append(projectSettings,
		commented(installer.Project, host.Project, ".claude", "settings.json"),
		commented(installer.Local, host.Project, ".claude", "settings.local.json"),
	), offSwitch)
	for _, file := range files {
		switch {
		case off != "" && file.Scope != installer.Managed:
			reportOff(&in, off)
		case file.Scope != installer.Managed && file.Scope != installer.User && !trusts(host):
			in.Add(installer.Fail, "trust", file.Path+": the folder is not trusted, so its hooks are skipped",
				trustFolder)
		default:
			in.Live = append(in.Live, table.Installed(host, file))
		}
	}
	if path := firstWith(append(projectSettings, userSettings), "sandbox", "enabled"); path != "" && in.Installed {
		in.Add(installer.Warn, "sandbox",
			path+": hooks run inside the sandbox, where ov sees neither your policy nor your vault, and keeps no log",
			"The built-in guards still work. For the rest, turn the sandbox off.")
	}
	hooks.ReportDuplicates(&in, host, &agent.Copilot, false)
	return in
}

const offSwitch = "disableAllHooks"

func reportOff(in *installer.Inspection, path string) {
	in.Add(installer.Fail, "switches", path+": "+offSwitch+" turns ov off", `Remove "`+offSwitch+`" from that file.`)
}

func commented(scope installer.Scope, elements ...string) settings.File {
	file := settings.At(scope, elements...)
	file.Syntax = jsonedit.CommentsAndTrailingCommas
	return file
}

// firstWith returns the path of the first file in which a setting is true, or "".
func firstWith(files []settings.File, keys ...string) string {
	for _, file := range files {
		if doc, err := file.Load(keys); err == nil && jsonedit.As[bool](doc.Root.Get(keys...)) {
			return file.Path
		}
	}
	return ""
}

// trusts reports whether the client loads the settings of the host's project.
func trusts(host installer.Host) bool {
	const key = "trustedFolders"
	if host.Getenv("COPILOT_ALLOW_ALL") == "true" {
		return true
	}
	doc, err := commented(installer.User, folderOf(installer.User, host.Place), "config.json").Load([]string{key})
	covers := func(folder *jsonedit.Value) bool { return rewrite.Within(folder.Text(), host.Dir) }
	return err == nil && slices.ContainsFunc(doc.Root.Get(key).Items(), covers)
}
