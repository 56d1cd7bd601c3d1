package shell

import (
	"cmp"
	"encoding/json"
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/ov-guard/ov/detectors/destruction"
	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
)

// packageCommands are the package managers' own, and so never the name of a script or of a package's program.
const packageCommands = "add install i ci remove rm uninstall update up upgrade why list ls link unlink init create " +
	"pack publish audit outdated config cache store info view version set patch import prune rebuild dedupe help"

// packageManager follows what npm, pnpm, yarn and bun start: a script of package.json, or a package's program.
func (s *session) packageManager(c invocation, a arguments) string {
	name, args := first(a.operands), rest(a.operands)
	out := s.from(effect.Output, c.program)
	switch {
	case words.Among(name, "exec dlx"):
		return s.wrapped(c, parseArguments(args, "", true).operands)
	case words.Among(name, "run run-script"):
		operands := parseArguments(args, c.valued, true).operands
		name, args = first(operands), rest(operands)
	case c.program == "npm" && !words.Among(name, "start stop restart test"), words.Among(name, packageCommands):
		return out
	}
	child := s.inside(c)
	options := c.parse()
	if options.has("--filter -F") {
		return child.runPackageProgram(name, args) + out // The package is chosen by its name, not by its folder.
	}
	child.dir = s.resolve(cmp.Or(options.value("-C --dir --cwd --prefix -w --workspace"), "."))
	if c.program == "npm" {
		args = parseArguments(args, c.valued, false).operands // It keeps the options before "--" for itself.
	}
	if printed, found := child.runPackageScript(name, args); found || c.program == "npm" || name == "" {
		return printed + out
	}
	return child.runPackageProgram(name, args) + out
}

// runPackageProgram follows "yarn prisma ...". The name may be that of a script that was not found,
// so it is taken for a program only if the tables know one.
func (s *session) runPackageProgram(name string, args []string) string {
	described := len(rowsOf(operations, name, &s.operationRows)) > 0 || destruction.IsClient(name)
	if !described && !words.Among(name, "rimraf dotenv") {
		return ""
	}
	return s.run(append([]string{name}, args...))
}

// runPackageScript follows a script of the nearest package.json, with those that run before and after it.
func (s *session) runPackageScript(name string, args []string) (out string, found bool) {
	if s.stored || s.machine != effect.Local || strings.Contains(s.dir, effect.Unknown) {
		return "", false
	}
	for s.dir != "/" && s.Disk.Stat(path.Join(s.dir, "package.json")) == nil {
		s.dir = path.Dir(s.dir)
	}
	scripts := s.packageScripts(path.Join(s.dir, "package.json"))
	if scripts[name] == "" {
		return "", false
	}
	s.params = append([]string{}, args...)
	if len(args) > 0 {
		scripts[name] += ` "$@"`
	}
	for _, step := range [...]string{"pre" + name, name, "post" + name} {
		if text := scripts[step]; text != "" && s.spend(len(text)) {
			statements, _ := parse(withoutMarkers(text), syntax.LangBash, nil)
			out += s.subshell().followStored(statements)
		}
	}
	return out, true
}

func (s *session) packageScripts(file string) map[string]string {
	text, written := s.written[fileKey{s.machine, file}]
	if !written || !known(text) {
		text = string(s.Disk.Head(file, MaxSize+1))
	}
	if s.spend(len(text)); len(text) > MaxSize {
		s.fail(effect.TooLarge)
	}
	var manifest struct {
		Scripts map[string]string `json:"scripts"`
	}
	// A manifest that is not JSON runs nothing, and an entry of another type leaves the rest as they are.
	_ = json.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &manifest)
	return manifest.Scripts
}
