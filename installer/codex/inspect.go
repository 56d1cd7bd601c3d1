package codex

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/hooks"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/installer/internal/settings"
	"github.com/ov-guard/ov/shared/agent"
)

// Inspect implements installer.Installer.
func (i Installer) Inspect(_ context.Context, host installer.Host) installer.Inspection {
	in := installer.Inspection{TestedClient: "0.177.4"}
	user, _ := loadConfig(folderOf(installer.User, host.Place).configFile()) // It is reported below.
	var (
		configs []config
		files   []hooks.Loaded
	)
	read := func(file settings.File, applies bool) {
		c, err := loadConfig(file)
		if !applies {
			return
		}
		if err != nil {
			in.Add(installer.Fail, string(file.Scope), err.Error(), "Mend the file: Codex does not start with it.")
		}
		configs, files = append(configs, c), append(files, c.hooks())
	}
	for _, dir := range i.folders(host.Place) {
		applies := dir.Scope != installer.Project || user.trusts(host, filepath.Dir(dir.Path))
		read(dir.configFile(), applies)
		file := table.Load(dir.hooksFile(), checkLoadable)
		if applies {
			files = append(files, file)
		} else if len(file.Hooks) > 0 {
			in.Installed = true
			in.Add(installer.Fail, "trust", file.Path+": the project is not trusted, so Codex skips its hooks",
				"Start Codex in "+host.Project+", and trust the folder.")
		}
	}
	read(settings.At(installer.Managed, i.managed().Path, "managed_config.toml"), true)
	read(settings.At(installer.Managed, i.managed().Path, "requirements.toml"), true)

	for _, file := range files {
		table.Report(&in, host, file)
	}
	hooks.ReportMissing(&in, host, &agent.Codex, "")
	if !in.Installed || !checkFeatures(&in, configs) {
		return in
	}
	for _, file := range files {
		if len(file.Hooks) > 0 && (file.Scope == installer.Managed || admits(&in, configs, user, file)) {
			in.Live = append(in.Live, table.Installed(host, file))
		}
	}
	hooks.ReportDuplicates(&in, host, &agent.Codex, false)
	return in
}

// hooks returns those of ov's that a TOML file holds. ov writes none there, but an administrator may.
func (c config) hooks() hooks.Loaded {
	file := hooks.Loaded{Source: c.Source}
	if text, err := json.Marshal(object{"hooks": c.Hooks}); err == nil {
		file.Hooks, file.Wrapped = table.Find(jsonedit.From(json.RawMessage(text)))
	}
	return file
}

// checkFeatures reports whether hooks are on. Of the configs that name a feature, the last decides.
func checkFeatures(in *installer.Inspection, configs []config) bool {
	decided := func(names ...string) (value any, path string) {
		for _, c := range configs {
			for _, name := range names {
				if c.Features[name] != nil {
					value, path = c.Features[name], c.Path
				}
			}
		}
		return value, path
	}
	if on, path := decided("codex_hooks", "hooks"); on == false {
		in.Add(installer.Fail, "switches", path+": hooks = false turns ov off", "Remove that line from [features].")
		return false
	}
	if on, path := decided(terminals); on != false {
		in.Add(installer.Warn, "switches", "the agent can type commands into a terminal, where no hook sees them",
			"Set "+terminals+" = false under [features] in "+cmp.Or(path, "your config.toml")+".")
	}
	return true
}

// admits reports whether Codex runs the hooks in a file that is not an administrator's.
func admits(in *installer.Inspection, configs []config, user config, file hooks.Loaded) bool {
	for _, c := range configs {
		if c.Scope == installer.Managed && c.ManagedHooksOnly {
			in.Add(installer.Fail, "switches", c.Path+": allow_managed_hooks_only turns your hooks off",
				"Ask your administrator to add ov's hooks to that file.")
			return false
		}
	}
	why := user.distrust(file)
	if why != "" {
		in.Add(installer.Fail, "trust", file.Path+": "+why+", so Codex skips it", trustHooks)
	}
	return why == ""
}
