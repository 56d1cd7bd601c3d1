package cursor

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/hooks"
	"github.com/ov-guard/ov/installer/internal/rewrite"
	"github.com/ov-guard/ov/installer/internal/settings"
	"github.com/ov-guard/ov/shared/agent"
)

const (
	trustWorkspace = "Trust the workspace in Cursor, which otherwise skips the project's hooks."

	knownEvents = "sessionStart sessionEnd preToolUse postToolUse postToolUseFailure subagentStart subagentStop " +
		"beforeShellExecution afterShellExecution beforeMCPExecution afterMCPExecution beforeReadFile afterFileEdit " +
		"beforeSubmitPrompt preCompact stop afterAgentResponse afterAgentThought beforeTabFileRead afterTabFileEdit " +
		"workspaceOpen"
)

// Inspect implements installer.Installer.
func (i Installer) Inspect(_ context.Context, host installer.Host) installer.Inspection {
	var in installer.Inspection
	managed := settings.At(installer.Managed, i.System+"/etc/cursor/hooks.json")
	if host.OS == "darwin" {
		managed.Path = i.System + "/Library/Application Support/Cursor/hooks.json"
	}
	files := []settings.File{
		managed, fileOf(installer.User, host.Place, "hooks.json"), fileOf(installer.Project, host.Place, "hooks.json"),
	}
	for _, file := range settings.Distinct(files) {
		loaded := table.Load(file, nil)
		table.Report(&in, host, loaded)
		if len(loaded.Hooks) == 0 {
			continue
		}
		name := string(file.Scope)
		if rewrite.IsLink(file.Path) || rewrite.IsLink(filepath.Dir(file.Path)) {
			in.Add(installer.Fail, name, file.Path+" is behind a symlink, and Cursor is reported to ignore it",
				"Replace the link with the real thing.")
			continue
		}
		// A later client may know more events, so this is only a doubt.
		for _, member := range loaded.Root.Get("hooks").Members() {
			if !slices.Contains(strings.Fields(knownEvents), member.Key) {
				in.Add(installer.Warn, name, fmt.Sprintf("%s: ov knows no event %q", file.Path, member.Key),
					"Check its spelling: for one unknown event, Cursor is reported to drop the whole file.")
			}
		}
		if file.Scope == installer.Project {
			in.Add(installer.Warn, "trust", "ov cannot tell whether this workspace is trusted", trustWorkspace)
		}
		in.Live = append(in.Live, table.Installed(host, loaded))
	}
	hooks.ReportMissing(&in, host, &agent.Cursor, "")
	hooks.ReportDuplicates(&in, host, &agent.Cursor, true)
	if in.Installed {
		in.Add(installer.Warn, "client", "ov follows Cursor's documents, and is untested on the client itself",
			"Ask the agent to read a .env file, and see that `ov log` has the call.")
	}
	return in
}
