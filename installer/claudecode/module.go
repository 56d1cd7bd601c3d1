package claudecode

import (
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/installer/internal/settings"
	"github.com/ov-guard/ov/installer/version"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
)

//go:embed module.js
var moduleTemplate string

const (
	moduleWhat  = "ov's module"
	moduleEntry = "./ov.js"
	moduleFile  = "hooks/ov.js"
	// moduleMark is in every version of each of the module's files.
	moduleMark = "Written by ov."

	commandPlaceholder = `["OV_COMMAND"]`
)

// moduleSource returns the module that runs a program.
func moduleSource(program string, options hookcmd.Options) []byte {
	args := hookcmd.Command{Agent: agent.ClaudeCode.ID, Phase: event.Outgoing, Options: options}.Args()
	command := jsonedit.From(append([]string{program}, args...)).Compact()
	return []byte(strings.Replace(moduleTemplate, commandPlaceholder, string(command), 1))
}

// module is the plugin that holds a scope's module. Claude Code loads it for lying in a folder of skills.
type module struct {
	// owner is the scope of the folder that it is in.
	owner     installer.Scope
	name, dir string
	// marketplace is where the client says that the plugin is from.
	marketplace string
}

// moduleOf keeps a Local module with the user's, switched off but for one project.
// In the project it would need hiding from Git, and would not load below the root.
func (p place) moduleOf(scope installer.Scope) module {
	m := module{owner: installer.User, name: installer.Name, marketplace: "skills-dir"}
	folder := p.userDir()
	switch scope {
	case installer.Project:
		m.owner, folder = scope, filepath.Join(p.dir, ".claude")
	case installer.Local:
		m.name += "-" + dirs.Digest(p.dir, 4)
	default:
	}
	m.dir = filepath.Join(folder, "skills", m.name)
	return m
}

func (m module) id() string { return m.name + "@" + m.marketplace }

// planModule installs the module with the redact guard, and removes it otherwise.
func (p place) planModule(host installer.Host, request installer.Request) ([]installer.Change, error) {
	program, _, err := host.Program(request)
	if err != nil {
		return nil, err
	}
	m := p.moduleOf(request.Scope)
	wanted := !request.Remove && request.Options.Guards.Has(hookcmd.Redact)
	const description = moduleMark + " Redacts the text that no command hook sees."
	manifest := object{
		"name": m.name, "version": version.Number, "description": description, "author": object{"name": pluginAuthor},
	}
	if request.Scope == installer.Local {
		manifest["defaultEnabled"] = false
	}
	asFile := func(value object) []byte { return jsonedit.From(value).AsFile() }

	var parts []installer.Change
	// The manifest comes last, so that a running client never loads half a plugin.
	for _, file := range [...]struct {
		name    string
		content []byte
	}{
		{moduleFile, moduleSource(program, request.Options)},
		{pluginHooks, asFile(object{"description": moduleMark, "modules": []string{moduleEntry}})},
		{pluginManifest, asFile(manifest)},
	} {
		if !wanted {
			file.content = nil
		}
		part, err := settings.At(m.owner, m.dir, file.name).PlanWhole(host, moduleWhat, moduleMark, file.content)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	if request.Scope == installer.Local {
		part, err := p.planEnabling(host, m, wanted)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}

	changed := slices.ContainsFunc(parts, func(part installer.Change) bool { return part.Changed })
	if !wanted && !changed {
		return nil, nil
	}
	return []installer.Change{{What: moduleWhat, Path: m.dir, Changed: changed, Apply: func() error {
		for _, part := range parts {
			if err := part.Apply(); err != nil {
				return err
			}
		}
		if !wanted {
			m.removeEmptyFolders()
		}
		return nil
	}}}, nil
}

// planEnabling switches a Local module on in its project, or takes that switch away.
func (p place) planEnabling(host installer.Host, m module, enabled bool) (installer.Change, error) {
	edit := func(doc *jsonedit.Document) (*jsonedit.Value, error) {
		plugins := doc.Root.Get("enabledPlugins")
		if err := doc.Expect(plugins, `"enabledPlugins"`, jsonedit.Object); err != nil {
			return nil, err
		}
		if enabled {
			doc.Root.Ensure("enabledPlugins", jsonedit.Object).Set(m.id(), jsonedit.From(true))
		} else if own := plugins.Get(m.id()); own != nil {
			doc.Root.Prune(own)
		}
		return jsonedit.NewObject(), nil
	}
	return p.settingsFile(installer.Local).PlanJSON(host, moduleWhat, edit)
}

func (m module) removeEmptyFolders() {
	for _, dir := range [...]string{filepath.Dir(moduleFile), filepath.Dir(pluginManifest), "."} {
		path := filepath.Join(m.dir, dir)
		if info, err := os.Lstat(path); err == nil && info.IsDir() {
			_ = os.Remove(path) // It fails for a folder with the user's files in it.
		}
	}
}
