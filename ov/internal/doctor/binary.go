package doctor

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/version"
)

// checkHooks checks the program of each of a file's hooks, and fires the canaries through it.
func (e *exam) checkHooks(hooks installer.Hooks) {
	usable := make(map[string]string)
	for _, command := range hooks.Commands {
		words, err := e.expand(command)
		if err != nil {
			e.Add(installer.Fail, "binary", hooks.Path+": sh cannot read a hook's command",
				hooks.Reinstall(hooks.Options))
			continue
		}
		path, checked := usable[words[0]]
		if !checked {
			path = e.checkBinary(hooks, words[0])
			usable[words[0]] = path
		}
		if path != "" {
			e.fireCanary(hooks, path, words[1:])
		}
	}
}

// checkBinary checks the program that a file's hooks name, and returns its path if it can be run.
func (e *exam) checkBinary(hooks installer.Hooks, name string) string {
	mend := hooks.Reinstall(hooks.Options)
	report := func(status installer.Status, format string, args ...any) {
		e.Add(status, "binary", fmt.Sprintf(format, args...), mend)
	}
	path, err := e.locate(name)
	if err != nil {
		mend = e.locateMend(err, mend)
		report(installer.Fail, "%v, so the hooks in %s cannot run", err, hooks.Path)
		return ""
	}
	if e.host.IsRunning(path) {
		e.Pass("binary", "%s is this ov, %s", path, version.Number)
		return path
	}
	// Asking for a diagnosis must not run what a cloned repository brought and chose.
	chosenByUser := filepath.IsAbs(name) && hooks.Scope != installer.Project && hooks.Scope != installer.Local
	if !chosenByUser && e.host.InProject(path) {
		mend = "If you trust it, run its own `doctor`."
		report(installer.Warn, "%s comes with this project, and was not run", path)
		return ""
	}
	if !strings.Contains(name, "/") {
		mend = "Upgrade it, or put " + filepath.Dir(e.host.Executable) + " before it on PATH."
	}
	out, err := e.host.Run(e.ctx, nil, path, "version")
	switch theirs := versionIn(out); {
	case err != nil:
		report(installer.Fail, "%s does not run: %v", path, err)
		return ""
	case theirs == "":
		report(installer.Fail, "%s is not a working ov: it gives no version", path)
	case older(theirs, version.Number):
		report(installer.Fail, "%s is stale: it is %s, and this ov is %s", path, theirs, version.Number)
	case !e.host.IsCopy(path):
		report(installer.Warn, "%s is another build, of version %s, than this ov, and may be stale", path, theirs)
	default:
		e.Pass("binary", "%s is a copy of this ov, %s", path, theirs)
	}
	return path
}
