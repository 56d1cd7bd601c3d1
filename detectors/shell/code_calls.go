package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
)

// purposes says what library functions do. A name that starts with * matches on any object or module.
var purposes = [...]struct{ purpose, names string }{
	{"print", "print pprint pprint.pprint puts p pp say echo print_r var_dump printf console.* *stdout.write " +
		"*stderr.write"},
	{"delete tree", "*rmtree *rm_rf *rm_r *remove_tree *remove_dir *.remove_entry* rimraf* *rmSync *rmdirSync " +
		"*removeSync *emptyDirSync fs*.rm Deno.remove"},
	{"delete", "os.remove *unlink *unlinkSync File.delete FileUtils.rm FileUtils.rm_f"},
	{"run", "system os.system os.popen subprocess.* check_output check_call *execSync *spawnSync *execFileSync " +
		"child_process.* shell_exec passthru IO.popen"},
	{"evaluate", "exec eval"},
	{"open", "*open fopen"},
	{"read", "*readFileSync *readFile *readTextFile* File.read* IO.read* File.foreach IO.foreach " +
		"file_get_contents *.read_text *.read_bytes Bun.file *createReadStream"},
	{"print file", "readfile"},
	{"pipe", "*.pipe"},
	{"chmod", "*chmod *chmodSync"},
	{"write", "*writeFileSync *writeFile File.write IO.write file_put_contents *.write_text *.write_bytes"},
	{"append", "*appendFileSync *appendFile"},
	{"copy", "shutil.copy* *copyFileSync FileUtils.cp*"},
	{"move", "shutil.move os.rename os.replace *renameSync FileUtils.mv File.rename"},
	{"dotenv", "*load_dotenv dotenv.config Dotenv.load *dotenv_values"},
	{"getenv", "*getenv *environ.get ENV.fetch Deno.env.get"},
	{"join", "*path.join *path.resolve File.join *Path *.joinpath Pathname.new"},
	{"expand", "*expanduser *expand_path *abspath *realpath *.resolve *.absolute"},
	{"home", "*homedir *Path.home Dir.home"},
	{"cwd", "*getcwd *.cwd"},
	{"temporary", "*mkdtemp* *TemporaryDirectory *mktmpdir"},
	{"glob", "glob glob.glob glob.iglob Dir.glob"},
	{"glob below", ".glob .rglob .iterdir"},
	{"list", "os.listdir *.readdirSync Dir.children Dir.entries scandir"},
	{"chdir", "*chdir"},
	{"request", "requests.* httpx.* *urlopen *request.Request fetch axios.*"},
	{"connect", "*.connect *create_engine"},
	{"query", "*.execute *.executescript *.query *.exec *.run *.raw *.unsafe *.prepare *.statement *.unprepared " +
		"*.$executeRaw* *.$queryRaw* *.exec_driver_sql *.execute_sql *.exec_query *.do sql"},
	{"keep argument", "text sa.text sqlalchemy.text db.text shlex.split"},
	{"keep part", "*.slice *.substring *.substr substr"},
	{"import", "require __import__"},
	{"keep", "str repr dict list sorted String *.dumps *.dump *.load *.loads *.safe_load *.stringify *.parse " +
		"*.b64encode *.entries *.format *.join"},
	{"keep receiver", "*.read *.readline* *.strip *.rstrip *.trim *.decode *.encode *.toString *.split " +
		"*.splitlines *.items *.values *.filter *.map *.copy *.replace *.text *.json"},
}

func (p *program) purposeOf(name string) string {
	purpose, seen := p.purposes[name]
	if !seen && p.spend(statementCost) {
		for _, entry := range purposes {
			if words.Like(name, entry.names) {
				purpose = entry.purpose
				break
			}
		}
		put(&p.purposes, name, purpose)
	}
	return purpose
}

// call follows a function or a method of the receiver.
func (p *program) call(name, receiver string, args []string) string {
	purpose := p.purposeOf(name)
	if purpose == "" {
		return unknown
	}
	// A method of a path, such as Path(x).unlink(), takes that path as its first argument.
	takesPath := !words.Like(purpose, "print pipe keep* query")
	if strings.HasPrefix(name, ".") && takesPath && !strings.HasPrefix(receiver, unknown) {
		args = append([]string{receiver}, args...)
	}
	switch purpose {
	case "print":
		p.printed.WriteString(p.derived(strings.Join(args, "")))
	case "print file":
		p.printed.WriteString(p.read(first(args), false))
	case "pipe":
		if first(args) == unbound("stdout") {
			p.printed.WriteString(receiver)
		}
	case "run":
		return p.runFromCode(name, args)
	case "evaluate":
		if onlyGaps(first(args)) {
			p.execute(first(args))
		} else if name == "exec" && p.language != python {
			return p.runFromCode("system", args)
		}
	case "import":
		if strings.HasSuffix(first(args), ".json") {
			return p.read(first(args), false)
		}
		return unbound(strings.TrimPrefix(plain(first(args)), "node:"))
	case "query":
		p.queries = append(p.queries, first(args))
	case "keep argument":
		return first(args)
	case "keep":
		return p.derived(receiver + strings.Join(args, ""))
	case "keep receiver":
		if strings.HasSuffix(name, ".split") && known(receiver) && len(args) == 0 {
			return strings.Join(strings.Fields(receiver), fieldBreak)
		}
		return p.derived(receiver)
	case "keep part":
		if name == "substr" {
			receiver, args = first(args), rest(args)
		}
		// A minus sign is not followed, and so leaves one more gap before its number.
		negative := strings.HasPrefix(last(args), unknown+unknown)
		if bounded := negative == (len(args) == 1); bounded {
			return p.sliced(receiver, strings.Trim(last(args), unknown))
		}
		return p.derived(receiver)
	case "getenv":
		text, certain := p.variable(first(args))
		if !certain && len(args) > 1 {
			p.check(text)
		}
		return text
	case "dotenv":
		file := p.resolve(cmp.Or(first(args), ".env"))
		p.loadFile(file)
		if strings.HasSuffix(name, "load_dotenv") {
			return unknown
		}
		return p.read(file, false)
	case "request":
		return p.requestFromCode(name, args)
	case "connect":
		p.store = first(args)
	default:
		return p.onFiles(purpose, name, args)
	}
	return unknown
}

// requestFromCode follows requests.delete(url), fetch(url, {method: "DELETE"}) and their kin.
func (p *program) requestFromCode(name string, args []string) string {
	method := name[strings.LastIndexByte(name, '.')+1:]
	if isMethod(first(args)) {
		method, args = args[0], args[1:]
	} else if !isMethod(method) {
		method = p.method
	}
	address, body := first(args), p.query
	p.method, p.query = "", ""
	if strings.Contains(address, "/") {
		p.judgeRequest(method, address, body)
	}
	if !strings.Contains(address, "://") {
		return p.derived(address)
	}
	return p.request(address, rest(args)...)
}

// storeFile returns the file of the connected database, or "" if it is on a server.
func (p *program) storeFile() string {
	if p.store == "" || strings.ContainsAny(p.store, ":=") || !known(p.store) {
		return ""
	}
	return p.resolve(p.store)
}

func (p *program) runFromCode(name string, args []string) string {
	argv := strings.Split(first(args), fieldBreak)
	if words.Like(name, "*spawn* *execFile*") && len(args) > 1 {
		argv = append(argv, strings.Split(args[1], fieldBreak)...)
	}
	if (p.language == ruby || p.language == perl) && len(args) > 1 {
		argv = args
	}
	child := p.process()
	if p.childDir != "" {
		child.dir, p.childDir = p.resolve(p.childDir), ""
	}
	var out string
	if len(argv) > 1 {
		out = child.run(argv)
	} else {
		out = child.tryScript(argv[0])
	}
	if words.Like(name, "*system *.run *call passthru") {
		p.printed.WriteString(out)
	}
	return p.derived(out)
}

// onFiles follows the functions that name, read and change files.
func (p *program) onFiles(purpose, name string, args []string) string {
	file := first(args)
	switch purpose {
	case "delete tree", "delete":
		p.remove(strings.Split(file, fieldBreak), purpose == "delete tree")
	case "open":
		return p.open(name, args)
	case "read":
		p.subject = p.input(strings.Split(file, fieldBreak))
		return p.subject
	case "write":
		p.write(file, effect.Replace, unknown+p.derived(first(rest(args))))
	case "append":
		p.write(file, effect.Append, unknown)
	case "copy", "move":
		if len(args) > 1 {
			p.copyFiles(file, args[1], p.intoDir(nil, args[1]), effect.Replace, true)
		}
		if purpose == "move" {
			p.delete(file, effect.Move, true)
		}
	case "join":
		if at := slices.IndexFunc(rest(args), path.IsAbs); at >= 0 && p.language == python {
			args = args[at+1:]
		}
		return strings.Join(args, "/")
	case "chmod":
		p.permit([]string{file}, howOpen(strings.TrimPrefix(unboundName(last(args)), "0o")), false)
	case "expand":
		return p.withTilde(file)
	case "home":
		return p.tilde("~")
	case "cwd":
		return p.dir
	case "temporary":
		return p.temporary()
	case "glob":
		return asGlob(p.withTilde(file))
	case "glob below":
		glob := cmp.Or(first(rest(args)), "*")
		below := target{path: p.resolve(file), matching: path.Base(plain(glob))}
		below.tree = name == ".rglob" || strings.Contains(glob, "/")
		return p.listing(hole{names: below})
	case "list":
		return p.listing(hole{names: target{path: p.resolve(cmp.Or(file, ".")), matching: "*"}, bare: true})
	case "chdir":
		p.dir = p.resolve(file)
	}
	return unknown
}

// listing returns the names in a folder. If the code has any condition, which of them it goes on to use is not known.
func (p *program) listing(names hole) string {
	if p.chooses {
		return unknown
	}
	return p.mark(names)
}

// isCondition reports whether a token may pick some items of a list.
func (t token) isCondition() bool {
	const conditions = "if unless filter find select reject grep match case switch slice sorted sort ? && || and or"
	return t.kind != stringToken && words.Among(t.text, conditions)
}

func (p *program) open(name string, args []string) string {
	file, mode := first(args), first(rest(args))
	if p.language == perl {
		file = strings.TrimLeft(last(args), "<> ")
		mode = strings.NewReplacer(">>", "a", ">", "w").Replace(mode[:len(mode)-len(strings.TrimLeft(mode, ">"))])
	}
	switch {
	case strings.HasSuffix(name, "urlopen"):
		return p.requestFromCode(name, args)
	case words.Among(mode, "w wb wt w+ wb+ w+b"):
		p.write(file, effect.Replace, unknown)
	case words.Among(mode, "a ab at a+"):
		p.write(file, effect.Append, unknown)
	default:
		p.subject = p.input(strings.Split(file, fieldBreak))
		return p.subject
	}
	return unknown
}
