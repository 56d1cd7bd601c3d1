// Package codex installs ov into Codex: hooks in hooks.json, and the vault's server in config.toml.
package codex

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/hooks"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/installer/internal/rewrite"
	"github.com/ov-guard/ov/installer/internal/settings"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
)

var table = hooks.Table{
	Agent:       &agent.Codex,
	Fixed:       `{"type":"command"}`,
	CommandKey:  "command",
	TimeoutKey:  "timeout",
	TimeoutUnit: time.Second,
	// With any other status, as that of a missing program, Codex goes on.
	Suffix:     " || exit 2",
	RefusesBOM: true,
	EveryTool:  "*",
}

// Installer is Codex's.
type Installer struct {
	// System is put before the paths of an administrator's files. It is empty but in tests.
	System string
}

// folder is one of those from which Codex loads settings.
type folder installer.Source

func folderOf(scope installer.Scope, at event.Place) folder {
	if scope == installer.User {
		return folder{scope, agent.Codex.Folder(at)}
	}
	return folder{scope, filepath.Join(at.Dir, ".codex")}
}

func (f folder) hooksFile() settings.File {
	file := settings.At(f.Scope, f.Path, "hooks.json")
	file.Disposable = true
	return file
}

func (f folder) configFile() settings.File { return settings.At(f.Scope, f.Path, "config.toml") }

func (i Installer) managed() folder { return folder{installer.Managed, i.System + "/etc/codex"} }

// folders lists those that apply at a place, the weakest first. A project's count only once it is trusted.
func (i Installer) folders(at event.Place) []folder {
	user := folderOf(installer.User, at)
	folders := []folder{i.managed(), user}
	for _, dir := range settings.UpTo(at.Project, at.Launch) {
		if project := folderOf(installer.Project, event.Place{Dir: dir}); !rewrite.SameFile(project.Path, user.Path) {
			folders = append(folders, project)
		}
	}
	return folders
}

// Plan implements installer.Installer.
func (i Installer) Plan(host installer.Host, request installer.Request) ([]installer.Change, error) {
	if request.Scope == installer.Local {
		return nil, installer.ErrNoLocalScope
	}
	var changes settings.Changes
	dir := folderOf(request.Scope, host.Place)
	if request.Hooks {
		changes.Add(planHooks(host, request, dir.hooksFile()))
		changes.Add(planTerminals(host, request, dir.configFile()))
	}
	if request.Server {
		changes.Add(planServer(host, request, dir.configFile()))
	}
	return changes.Result()
}

func planHooks(host installer.Host, request installer.Request, file settings.File) (installer.Change, error) {
	change, err := table.Plan(host, request, hooks.Edit{File: file, Prepare: checkLoadable})
	if err != nil {
		return change, err
	}
	old := table.Load(file, nil)
	isFollowed := func(h hooks.Hook) bool { return h.Group < old.Root.Get("hooks", h.Event).Len()-1 }
	switch user, _ := loadConfig(folderOf(installer.User, host.Place).configFile()); {
	case request.Remove && slices.ContainsFunc(old.Hooks, isFollowed):
		change.Warnings = append(change.Warnings, "your own hooks after ov's move up in "+file.Path+
			", so Codex skips them until you trust them again in /hooks")
	case !request.Remove && (change.Changed || user.distrust(old) != ""):
		change.Step = trustHooks + " Until then it skips them, and says nothing."
	}
	return change, nil
}

// checkLoadable returns an error for a fault for which Codex drops a whole hooks.json.
func checkLoadable(doc *jsonedit.Document) error {
	for _, member := range doc.Root.Members() {
		if member.Key != "hooks" && member.Key != "description" {
			return doc.Errorf(member.Value, `only "hooks" and "description" may stand at the top of the file`)
		}
	}
	for _, groups := range doc.Root.Get("hooks").Members() {
		for _, group := range groups.Value.Items() {
			for _, handler := range group.Get("hooks").Items() {
				if timeout := handler.Get("timeout"); timeout != nil && jsonedit.As[uint64](timeout) == 0 {
					return doc.Errorf(timeout, `"timeout" must be a whole number above zero`)
				}
			}
		}
	}
	return doc.Expect(doc.Root.Get("description"), `"description"`, jsonedit.String)
}
