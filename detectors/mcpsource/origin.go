package mcpsource

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
)

// OriginKind is the sort of place that a server's code comes from.
type OriginKind uint8

// The kinds of origin, with what Name is for each.
const (
	// NPM and PyPI name a package.
	NPM OriginKind = iota + 1
	PyPI
	// Path is a script or a folder, which may be relative to where the client starts.
	Path
	// Module is the dotted name given to "python -m".
	Module
	// Program is a command's name or path.
	Program
	// Elsewhere is a package from Git, from a URL or from a registry of the definition's own choosing.
	Elsewhere
	// Image is a container image's reference, and Remote a URL.
	Image
	Remote
)

// Origin is where a server's code comes from. A package's Version is a version, a range, a tag or empty.
type Origin struct {
	Kind          OriginKind
	Name, Version string
}

// Unpinned reports whether different code may run tomorrow under the same definition.
func (o Origin) Unpinned() bool {
	switch o.Kind {
	case NPM:
		release, _, _ := strings.Cut(o.Version, "-")
		release, _, _ = strings.Cut(release, "+")
		return strings.Count(release, ".") != 2 || strings.Trim(release, "0123456789.") != ""
	case PyPI:
		return o.Version == ""
	case Image:
		_, tag, _ := strings.Cut(path.Base(o.Name), ":")
		return tag == "" || tag == "latest"
	}
	return false
}

func originsOf(script *effect.Script, env map[string]string) []Origin {
	var origins []Origin
	var program Origin
	redirected := false
	for name := range env {
		redirected = redirected || choosesRegistry(name)
	}
	for _, c := range script.Commands {
		redirected = redirected || slices.ContainsFunc(c.Assigns, choosesRegistry)
		if slices.ContainsFunc(c.Via, launchesPackages) || c.Machine != effect.Local {
			continue
		}
		found := launched(c)
		if found == nil && !c.Wraps && len(c.Words) > 0 {
			program = Origin{Kind: Program, Name: c.Words[0].Text}
		}
		for _, o := range found {
			if o.Kind == Path && !path.IsAbs(o.Name) && c.Dir != anyDir { // after a cd
				o.Name = path.Join(c.Dir, o.Name)
			}
			if rest, ok := strings.CutPrefix(o.Name, anyDir+"/"); ok && c.Dir != anyDir {
				o.Name = rest
			}
			if redirected && (o.Kind == NPM || o.Kind == PyPI) {
				o.Kind = Elsewhere
			}
			if !slices.Contains(origins, o) {
				origins = append(origins, o)
			}
		}
	}
	if origins == nil && program.Kind != 0 {
		return []Origin{program}
	}
	return origins
}

func choosesRegistry(name string) bool {
	switch strings.ToLower(name) {
	case "npm_config_registry", "uv_index", "uv_index_url", "uv_default_index", "uv_extra_index_url",
		"pip_index_url", "pip_extra_index_url", "--registry", "--index", "--index-url", "--default-index",
		"--extra-index-url", "-i", "uv_find_links", "--find-links":
		return true
	}
	return strings.HasSuffix(name, ":registry") // of one npm scope
}

func launchesPackages(program string) bool {
	return slices.Contains([]string{"npx", "pnpx", "bunx", "npm", "pnpm", "yarn", "bun", "uv", "uvx", "pipx"}, program)
}

// launched returns what one command starts, or nil if it is no launcher.
func launched(c effect.Command) []Origin {
	if _, image := containerRun(c); image != "" {
		return []Origin{{Kind: Image, Name: image}}
	}
	if len(c.Words) == 0 {
		return nil
	}
	args := c.Texts()[1:]
	switch program := strings.TrimSuffix(strings.TrimSuffix(c.Program, ".cmd"), ".exe"); {
	case program == "npx" || program == "pnpx" || program == "bunx":
		return npxOrigins(args)
	case program == "npm" || program == "pnpm" || program == "yarn" || program == "bun":
		options, rest := leadingOptions(args, "--prefix --dir --cwd -C --registry")
		if len(rest) > 0 && (rest[0] == "dlx" || rest[0] == "exec" || rest[0] == "x") {
			return npxOrigins(slices.Concat(args[:len(args)-len(rest)], rest[1:]))
		}
		return scriptOrigins(rest, cmp.Or(valueOf(options, "--prefix", "--dir", "--cwd", "-C"), "."))
	case program == "uvx":
		return uvxOrigins(args)
	case program == "pipx" && len(args) > 0 && args[0] == "run":
		return uvxOrigins(args[1:])
	case program == "uv" || program == "poetry" || program == "pipenv":
		return runOrigins(without(args, "run"))
	case strings.HasPrefix(program, "python") || program == "py":
		if options, _ := leadingOptions(args, "-m -X -W"); valueOf(options, "-m") != "" {
			return []Origin{{Kind: Module, Name: valueOf(options, "-m")}}
		}
		return interpreted(args, "-X -W")
	case runsScripts(program):
		return interpreted(without(args, "run watch"), "-r --require --import --loader --env-file")
	}
	return nil
}

func without(args []string, unwanted string) []string {
	return slices.DeleteFunc(args, func(arg string) bool { return words.Among(arg, unwanted) })
}

func runsScripts(program string) bool {
	return slices.Contains([]string{"node", "nodejs", "deno", "tsx", "ts-node", "fastmcp", "mcp"}, program)
}

func interpreted(args []string, valued string) []Origin {
	options, rest := leadingOptions(args, valued)
	inline := slices.ContainsFunc(options, func(o option) bool { return words.Among(o.name, "-e -c --eval") })
	if len(rest) == 0 || inline {
		return nil
	} else if spec, ok := strings.CutPrefix(rest[0], "npm:"); ok {
		return []Origin{NPMOrigin(spec)}
	}
	return []Origin{{Kind: Path, Name: rest[0]}}
}

// scriptOrigins is the first script among a runner's arguments, or else the project that it runs in.
func scriptOrigins(args []string, dir string) []Origin {
	for _, arg := range args {
		if script, _, _ := strings.Cut(arg, ":"); (File{Path: script}).IsCode() {
			if !path.IsAbs(script) {
				script = path.Join(dir, script)
			}
			return []Origin{{Kind: Path, Name: script}}
		}
	}
	return []Origin{{Kind: Path, Name: dir}}
}

func npxOrigins(args []string) []Origin {
	const valued = "-p --package -c --call --registry --cache --prefix --userconfig --loglevel --node-options"
	options, rest := leadingOptions(args, valued)
	var origins []Origin
	for _, o := range options {
		if o.name == "-p" || o.name == "--package" {
			origins = append(origins, NPMOrigin(o.value))
		}
	}
	if origins == nil && len(rest) > 0 {
		if origins = []Origin{NPMOrigin(rest[0])}; runsScripts(origins[0].Name) && len(rest) > 1 {
			return scriptOrigins(rest[1:], ".")
		}
	}
	return fromRegistry(origins, options)
}

const uvValued = "--from --spec --with -w --with-editable --with-requirements --python -p --index " +
	"--index-url -i --default-index --extra-index-url --directory --project -C --env-file --extra --group " +
	"--constraints -c --overrides --build-constraints -b --cache-dir --pip-args --prerelease --find-links -f " +
	"--index-strategy --keyring-provider --resolution --exclude-newer --link-mode --python-preference " +
	"--python-platform --config-file --config-setting --color --allow-insecure-host --torch-backend " +
	"--refresh-package --reinstall-package --upgrade-package -P --no-build-package --no-binary-package --package"

// runOrigins is what "uv run", "uv tool run" and their like start. The word "run" is not among args.
func runOrigins(args []string) []Origin {
	options, rest := leadingOptions(args, uvValued)
	if len(rest) > 0 && rest[0] == "tool" {
		return uvxOrigins(slices.Concat(args[:len(args)-len(rest)], rest[1:]))
	}
	for _, o := range options {
		if !words.Among(o.name, "--with -w") || len(rest) == 0 || runsScripts(rest[0]) {
			continue
		}
		if added := PyPIOrigin(o.value); added.Name == PyPIOrigin(rest[0]).Name {
			return fromRegistry([]Origin{added}, options)
		}
	}
	return scriptOrigins(rest, cmp.Or(valueOf(options, "--directory", "--project", "-C"), "."))
}

func uvxOrigins(args []string) []Origin {
	options, rest := leadingOptions(args, uvValued)
	spec := valueOf(options, "--from", "--spec")
	if spec == "" && len(rest) == 0 {
		return nil
	} else if spec == "" {
		spec = rest[0]
	}
	return fromRegistry([]Origin{PyPIOrigin(spec)}, options)
}

func fromRegistry(origins []Origin, options []option) []Origin {
	if slices.ContainsFunc(options, func(o option) bool { return choosesRegistry(o.name) }) {
		for i := range origins {
			origins[i].Kind = Elsewhere
		}
	}
	return origins
}

// containerRun returns the options and the image of "docker run", or no image for any other command.
func containerRun(c effect.Command) (options []option, image string) {
	args := c.Texts()
	run := slices.Index(args, "run")
	if run < 0 || c.Program != "docker" && c.Program != "podman" && c.Program != "nerdctl" {
		return nil, ""
	}
	// Nearly all of its hundred options take a value, so it is the others that are listed.
	const switches = "--rm --rmi --init --privileged --interactive --tty --detach --read-only --read-only-tmpfs " +
		"--publish-all --quiet --replace --no-healthcheck --no-hosts --oom-kill-disable --sig-proxy " +
		"--disable-content-trust --use-api-socket --env-host --http-proxy --tls-verify --"
	for rest := args[run+1:]; len(rest) > 0; rest = rest[1:] {
		if !strings.HasPrefix(rest[0], "-") {
			return options, rest[0]
		}
		name, value, complete := strings.Cut(rest[0], "=")
		if !strings.HasPrefix(name, "--") { // -it, -itv VALUE or -vVALUE
			letters := strings.TrimLeft(rest[0][1:], "ditqP")
			if letters == "" {
				continue
			}
			name, value, complete = "-"+letters[:1], strings.TrimPrefix(letters[1:], "="), len(letters) > 1
		}
		wantsValue := !complete && !words.Among(name, switches)
		if wantsValue && len(rest) > 1 && !strings.HasPrefix(rest[1], "--") {
			value, rest = rest[1], rest[1:]
		}
		options = append(options, option{name, value})
	}
	return nil, ""
}

type option struct{ name, value string }

// leadingOptions reads the options before the first operand. Those listed in valued take the next word.
func leadingOptions(args []string, valued string) (options []option, rest []string) {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		name, value, joined := strings.Cut(args[0], "=")
		if args = args[1:]; !joined && len(args) > 0 && words.Among(name, valued) {
			value, args = args[0], args[1:]
		}
		options = append(options, option{name, value})
	}
	return options, args
}

func valueOf(options []option, names ...string) string {
	for _, o := range options {
		if slices.Contains(names, o.name) {
			return o.value
		}
	}
	return ""
}
