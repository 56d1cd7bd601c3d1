package claudecode

import (
	"context"
	"slices"
	"strings"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/shared/shellword"
)

// variable is one of the client's variables, with the file that sets it. That has no path for the environment.
type variable struct {
	name, value string
	installer.Source
}

// variableOf returns the strongest setting of a variable. The client takes some from no project.
func variableOf(host installer.Host, files []loaded, name string, fromProjects bool) variable {
	v := variable{name: name, value: host.Getenv(name)}
	for _, file := range files {
		value := file.Root.Get("env", name)
		if value == nil || file.Scope == installer.Plugin || isProjects(file.Scope) && !fromProjects {
			continue
		}
		v.value, v.Source = value.Text(), file.Source
		if v.value == "" {
			v.value = strings.Trim(string(value.Compact()), `"`) // A number or a boolean counts as its spelling.
		}
	}
	return v
}

func isProjects(scope installer.Scope) bool {
	return scope == installer.Project || scope == installer.Local
}

// checkVariables fails each variable that turns every hook off, and reports whether one does.
func (p place) checkVariables(
	ctx context.Context, in *installer.Inspection, host installer.Host, files []loaded,
) (off bool) {
	fail := func(v variable, why string) {
		off = true
		if v.Path == "" {
			in.Add(installer.Fail, "switches", v.name+" in your environment "+why,
				"Unset it before you start Claude Code.")
		} else {
			in.Add(installer.Fail, "switches", v.Path+": "+v.name+" "+why, `Remove it from "env" in that file.`)
		}
	}
	for _, name := range [...]string{"CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_SIMPLE"} {
		v := variableOf(host, files, name, false)
		if slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(v.value))) {
			fail(v, "turns ov off")
		}
	}
	switch prefix := variableOf(host, files, "CLAUDE_CODE_SHELL_PREFIX", true); {
	case prefix.value == "":
	case isProjects(prefix.Scope) && !p.isTrusted():
		fail(prefix, "may turn ov off, and is not tried here until you have trusted this project in Claude Code")
	case !runsItsArgument(ctx, host, prefix.value):
		fail(prefix, "does not run the hooks that it is given, which turns ov off")
	}
	return off
}

// runsItsArgument calls a prefix as the client does: a program, any flags, and the command as one word.
func runsItsArgument(ctx context.Context, host installer.Host, prefix string) bool {
	line := shellword.Join(prefix)
	if at := strings.LastIndex(prefix, " -"); at > 0 {
		line = shellword.Join(prefix[:at]) + prefix[at:]
	}
	const sent = "through the prefix"
	out, err := host.Run(ctx, []byte(sent), "/bin/sh", "-c", line+" cat")
	return err == nil && string(out) == sent
}

// isTrusted reports whether the user has let Claude Code run what this project's settings name.
func (p place) isTrusted() bool {
	trust := func(dir string) []string { return []string{"projects", dir, "hasTrustDialogAccepted"} }
	here, root := trust(p.dir), trust(p.projectRoot())
	state, err := p.stateFile().Load(here, root)
	return err == nil && (jsonedit.As[bool](state.Root.Get(here...)) || jsonedit.As[bool](state.Root.Get(root...)))
}
