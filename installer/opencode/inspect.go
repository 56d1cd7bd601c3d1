package opencode

import (
	"bytes"
	"context"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/hooks"
	"github.com/ov-guard/ov/installer/internal/rewrite"
	"github.com/ov-guard/ov/installer/internal/settings"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/shellword"
)

// Inspect implements installer.Installer.
func (Installer) Inspect(_ context.Context, host installer.Host) installer.Inspection {
	in := installer.Inspection{TestedClient: "1.19.5"}
	var files []settings.File
	for _, folder := range folders(host.Place) {
		for _, name := range []string{"plugins", "plugin"} {
			files = append(files, settings.At(folder.Scope, folder.Path, name, pluginName))
		}
	}
	for _, file := range settings.Distinct(files) {
		checkPlugin(&in, host, file)
	}
	hooks.ReportMissing(&in, host, &agent.OpenCode, "")
	if in.Installed && isSet(host.Place, "OPENCODE_PURE") {
		in.Add(installer.Fail, "switches", "OPENCODE_PURE turns every plugin off", "Unset it.")
		in.Live = nil
	}
	hooks.ReportDuplicates(&in, host, &agent.OpenCode, false)
	return in
}

func checkPlugin(in *installer.Inspection, host installer.Host, file settings.File) {
	text, err := rewrite.Read(file.Path)
	if err != nil {
		in.Add(installer.Fail, string(file.Scope), file.Wrap(err).Error(), "Mend the file: OpenCode cannot load it.")
	}
	if !bytes.Contains(text, []byte(mark)) {
		return
	}
	in.Installed = true
	program, options, intact := readPlugin(text)
	live := installer.Hooks{
		Source: file.Source, Options: options, Guarding: true,
		Reinstall: hooks.Reinstall(host, &agent.OpenCode, file.Source),
	}
	if !intact {
		// The client drops a plugin for one slip, and says nothing.
		in.Add(installer.Fail, string(file.Scope), file.Path+" was edited, or written by another version of ov",
			live.Reinstall(options))
		return
	}
	in.Pass(string(file.Scope), "%s: guards %s; blocks at %s", file.Path, options.Guards, options.BlockAt)
	for _, phase := range []event.Phase{event.BeforeTool, event.AfterTool} {
		command := hookcmd.Command{Agent: agent.OpenCode.ID, Phase: phase, Options: options}
		live.Commands = append(live.Commands, shellword.Join(append([]string{program}, command.Args()...)...))
	}
	in.Live = append(in.Live, live)
}
