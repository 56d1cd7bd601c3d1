package flow

import (
	"cmp"
	"strings"

	"github.com/ov-guard/ov/detectors/internal/words"
)

// These stand in value.api for what is not a library's.
const (
	unknownAPI    = "?"
	numberAPI     = "0"
	requestParams = "?params"
	openFileAPI   = "?file"
	appendFileAPI = "?append"
	archiveAPI    = "?archive"
	resolverAPI   = "?resolve"
	// chosenModuleAPI is a module that a tool's input names, and anyFunctionAPI any member of it that input names.
	chosenModuleAPI = "?module"
	anyFunctionAPI  = "?function"
	// wholeSecretAPI is a secret variable that no call or slice has changed, or a text that has one in it.
	wholeSecretAPI = "?secret"
)

func canonicalModule(name string) string {
	name = strings.TrimSuffix(strings.TrimPrefix(name, "node:"), "/promises")
	switch name {
	case "node-fetch", "cross-fetch", "isomorphic-fetch", "ofetch":
		return "fetch"
	case "fs-extra", "graceful-fs":
		return "fs"
	}
	return name
}

// knownPythonModule keeps a package's own http.py or os.py from standing in for the library's.
func knownPythonModule(root string) bool {
	switch root {
	case "os", "subprocess", "base64", "json", "pathlib", "asyncio", "mcp", "fastmcp":
		return true
	}
	return networkModule(root)
}

// apiMember names a member of something from outside, and marks the ones that are sources.
func apiMember(of, name string) value {
	switch of {
	case "", unknownAPI, numberAPI, openFileAPI, appendFileAPI, wholeSecretAPI:
		return unknown(name)
	case "globalThis", "global", "window", "builtins", "__builtins__":
		return value{api: name}
	case requestParams:
		if name == "arguments" {
			return value{marks: input, api: unknownAPI}
		}
		return unknown(name)
	case "process", "Bun", "os", "Deno":
		if name == "env" || name == "environ" || name == "environb" {
			return value{marks: environment}
		}
	}
	if name == "params" || len(of)+len(name) > maxAPI {
		return unknown(name)
	}
	return value{api: of + "." + name}
}

func apiRoot(api string) string {
	if end := strings.IndexAny(api, ".("); end >= 0 {
		return api[:end]
	}
	return api
}

// starts says whether a call starts a process, and whether its first argument is a shell's command line.
func (c *call) starts() (process, shell bool) {
	switch c.callee.api {
	case "child_process.exec", "child_process.execSync", "shelljs.exec", "os.system", "os.popen",
		"subprocess.getoutput", "subprocess.getstatusoutput", "asyncio.create_subprocess_shell",
		"asyncio.subprocess.create_subprocess_shell", "commands.getoutput":
		return true, true
	case "child_process.spawn", "child_process.spawnSync", "child_process.execFile", "child_process.execFileSync",
		"cross-spawn", "execa", "execa.execa", "execa.execaCommand", "execa.execaSync", "Bun.spawn", "pty.spawn",
		"subprocess.run", "subprocess.call", "subprocess.check_call", "subprocess.check_output", "subprocess.Popen",
		"asyncio.create_subprocess_exec", "runpy.run_path", "os.execv", "os.execvp", "os.execl", "os.execlp":
		option := c.option("shell")
		return true, option.api == "true" || option.api == "True" || option.text != ""
	}
	return false, false
}

// evaluates reports whether a call runs its arguments as code.
func (c *call) evaluates(python bool) bool {
	switch c.callee.api {
	case "eval", "Function", "vm.runInThisContext", "vm.runInNewContext", "vm.runInContext", "vm.Script",
		"vm.compileFunction":
		return true
	case "exec", "types.FunctionType":
		return python
	case "pickle.loads", "dill.loads", "cloudpickle.loads", "jsonpickle.decode", "yaml.unsafe_load",
		"node-serialize.unserialize": // these formats can name code to run
		return true
	case "pickle.load":
		return c.arg(0).marks.has(input) && c.arg(0).api == "io.BytesIO()"
	case "yaml.load":
		loader := cmp.Or(c.option("Loader").api, c.arg(1).api)
		return python && (loader == "yaml.Loader" || loader == "yaml.UnsafeLoader")
	case "Worker", "worker_threads.Worker":
		return c.option("eval").api == "true"
	}
	return c.compilesTemplate() || c.loadsFile() || c.name == "_compile" && !python // a CommonJS module's
}

// compilesTemplate reports whether a call's first argument is in a template language that can run code.
func (c *call) compilesTemplate() bool {
	const engines = "jinja2 flask mako tornado django Cheetah chameleon genshi ejs pug nunjucks handlebars lodash eta"
	api := c.callee.api
	if !words.Among(apiRoot(api), engines) || strings.Contains(api, "Sandbox") {
		return false
	}
	if c.method() == "render" { // a compiled template's own is given only data
		return strings.Count(api, ".") == 1 && !strings.Contains(api, "()")
	}
	return words.Like(c.method(), "*Template template compile from_string renderString render_template_string")
}

// formatsWithInput reports whether a tool's own argument is Python's format string, which can reach any attribute.
func (c *call) formatsWithInput() bool {
	return words.Among(c.name, "format format_map") && c.receiver == value{marks: input}
}

// loadsFile reports whether a call runs the module or library whose path is its last argument.
func (c *call) loadsFile() bool {
	return words.Among(apiRoot(c.callee.api), "importlib imp ctypes") &&
		words.Among(c.method(), "spec_from_file_location SourceFileLoader load_source CDLL LoadLibrary")
}

func isContainer(name string) bool {
	return words.Among(name, "list dict deque OrderedDict Queue SimpleQueue Map Set Array")
}

// discards reports whether a function's result says nothing of its arguments' content.
func discards(name string) bool {
	switch name {
	case "len", "int", "float", "bool", "Number", "Boolean", "parseInt", "parseFloat", "isinstance", "isArray",
		"toFixed", "exists", "existsSync", "isfile", "is_file", "stat", "statSync", "access", "includes", "has",
		"test", "indexOf", "some", "every", "startsWith", "endsWith", "startswith", "endswith", "digest",
		"hexdigest", "sign", "byteLength", "literal_eval", "Error", "Agent", "createSecureContext", "log",
		"error", "warn", "debug", "print":
		return true
	}
	return false
}

// keepsEnvironment says what becomes of the environment object when it is handed to a function.
// Most that take it pick out a few settings, so it survives only those known to copy or list it.
func keepsEnvironment(name string) marks {
	switch name {
	case "dict", "copy", "deepcopy", "assign", "structuredClone", "toObject", "freeze", "resolve":
		return environment
	case "stringify", "dumps", "dump", "str", "repr", "format", "pformat", "inspect", "entries", "items",
		"values", "keys", "list", "sorted", "urlencode", "URLSearchParams", "encode", "join":
		return environmentDump
	}
	return 0
}

// keepsContent reports whether a function hands on what it is given, in some other form.
// A client that is made with a key does not put that key in its answers.
func keepsContent(name string) bool {
	switch name {
	case "b64encode", "urlsafe_b64encode", "b32encode", "btoa", "from", "toString", "decode", "hex", "hexlify",
		"bytes", "String", "encodeURIComponent", "quote", "compress", "encrypt", "strip", "trim", "replace",
		"slice", "concat", "append", "push", "update", "extend", "add", "write", "writelines", "map", "filter",
		"fromEntries":
		return true
	}
	return keepsEnvironment(name) != 0
}
