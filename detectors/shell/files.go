package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
)

// changeFiles follows the programs that make, change and remove files.
func (s *session) changeFiles(role string, c invocation, a arguments) (out string, ok bool) {
	switch role {
	case "rm", "unlink", "rimraf":
		if c.program != "rmdir" { // It removes only what is empty.
			s.remove(a.operands, role == "rimraf" || a.has("-r -R --recursive"))
		}
	case "shred":
		s.remove(a.operands, false)
	case "cp", "mv", "ln":
		s.copy(role, c, a)
	case "tee":
		how := effect.Replace
		if a.has("-a --append") {
			how = effect.Append
		}
		if c.program == "tee" {
			out = s.stdin
		}
		for _, file := range a.operands {
			out += s.write(file, how, s.stdin)
			if c.program == "tee" && how == effect.Replace {
				s.noteEmptiedInput(file, s.stdin, nil)
			}
		}
	case "dd":
		out = s.dd(c.args)
	case "truncate", "format":
		for _, file := range a.operands {
			s.write(file, effect.Replace, "")
			s.noteEmptiedList(file)
		}
	case "touch", "mkdir":
		for _, file := range a.operands {
			s.write(file, effect.Create, "")
			if role == "mkdir" {
				s.makeDir(s.resolve(file))
			}
		}
		if howOpen(a.value("-m --mode")) == effect.OpenToAll {
			s.permit(a.operands, effect.OpenToAll, false)
		}
	case "edit":
		s.editInPlace(a.operands)
		s.unapplyDiff(a)
	case "chmod":
		s.chmod(c, a)
	case "chown":
		if !a.has("--reference") {
			a.operands = rest(a.operands)
		}
		s.permit(a.operands, "", a.has("-R --recursive"))
	case "attributes":
		isAttribute := func(word string) bool { return words.Like(word, "+* =*") }
		s.permit(slices.DeleteFunc(a.operands, isAttribute), "", a.has("-R --recursive"))
	case "tar":
		out = s.tar(c)
	case "zip":
		out = s.output(first(a.operands), s.packed(rest(a.operands)))
	case "unzip":
		if !a.has("-l -t -p -v -Z") {
			s.unpack(a.value("-d"))
		}
	case "rsync", "scp":
		s.transfer(role, a)
	default:
		return "", false
	}
	return out, true
}

func (s *session) remove(operands []string, tree bool) {
	for _, word := range operands {
		s.delete(word, "", tree)
	}
}

func (s *session) delete(word string, how effect.How, tree bool) {
	for _, t := range s.sweep(word) {
		s.emit(t.effect(effect.Delete, how, tree))
		if how == effect.Move && !t.mishap && t.matching == "" {
			put(&s.moved, fileKey{s.machine, t.path}, true)
		}
	}
}

func (s *session) makeDir(dir string) {
	for ; !s.made[fileKey{s.machine, dir}] && s.spend(len(dir)); dir = parentOf(dir) {
		put(&s.made, fileKey{s.machine, dir}, true)
	}
}

// parentOf is path.Dir for a path that is clean and absolute already.
func parentOf(file string) string { return file[:max(1, strings.LastIndexByte(file, '/'))] }

// copy follows cp, install, mv and ln.
func (s *session) copy(role string, c invocation, a arguments) {
	sources, destination, into := a.operands, a.value("-t --target-directory"), true
	switch {
	case c.program == "install" && a.has("-d --directory"):
		s.changeFiles("mkdir", c, a)
		return
	case destination == "" && len(sources) < 2:
		return
	case destination == "":
		sources, destination = sources[:len(sources)-1], last(sources)
		into = !a.has("-T --no-target-directory") && s.intoDir(sources, destination)
	}
	how := effect.Replace
	spares := a.has("-n --no-clobber -i --interactive") || a.value("--update") == "none"
	if spares || role == "ln" && !a.has("-f --force") {
		how = effect.Create
	}
	for _, source := range sources {
		if role == "ln" && a.has("-s --symbolic") && !into && !strings.HasPrefix(source, "/") {
			source = path.Join(path.Dir(s.resolve(destination)), source)
		}
		s.copyFiles(source, destination, into, how, role == "mv" || a.has("-r -R -a --recursive --archive"))
		if role == "mv" && destination == "/dev/null" {
			s.delete(source, "", true)
		} else if role == "mv" {
			s.delete(source, effect.Move, true)
		}
	}
}

func (s *session) intoDir(sources []string, destination string) bool {
	return len(sources) > 1 || strings.HasSuffix(destination, "/") || s.isDir(s.resolve(destination))
}

func (s *session) copyFiles(source, destination string, into bool, how effect.How, recursive bool) {
	for _, t := range s.targets(source) {
		content, to := unknown, destination
		if !recursive || strings.HasSuffix(source, "/") || !s.isLink(t.path) { // Otherwise only the link is copied.
			t.tree = t.tree || recursive && s.isDir(t.path)
			content = s.readTarget(t)
		}
		if into && !strings.HasSuffix(source, "/.") {
			to += "/" + cmp.Or(t.matching, path.Base(t.path))
		}
		if !t.tree {
			s.show(s.write(to, how, content))
			continue
		}
		s.makeDir(s.resolve(to))
		s.writeTarget(target{path: s.resolve(to), tree: true}, effect.Edit, content)
	}
}

func (s *session) dd(args []string) string {
	content, destination := s.stdin, ""
	for _, arg := range args {
		switch name, file, _ := strings.Cut(arg, "="); name {
		case "if":
			content = s.read(s.withTilde(file), false)
		case "of":
			destination = s.withTilde(file)
		}
	}
	return s.output(destination, s.derived(content))
}

// withTilde expands a ~ that the program, not the shell, takes for the home directory.
func (s *session) withTilde(file string) string {
	if file == "~" || strings.HasPrefix(file, "~/") {
		return s.tilde("~") + file[1:]
	}
	return file
}

func (s *session) chmod(c invocation, a arguments) {
	mode, files := first(a.operands), rest(a.operands)
	isMode := func(arg string) bool { return words.Like(arg, "-x -w -r -rw -rwx") }
	if a.has("--reference") || slices.ContainsFunc(c.args, isMode) {
		mode, files = "", a.operands
	}
	s.permit(files, howOpen(mode), a.has("-R --recursive"))
	if words.Among(mode, "+s u+s a+s ug+s") || len(mode) == 4 && strings.ContainsAny(mode[:1], "467") {
		s.operate("system-change", "")
	}
}

// howOpen says what a mode lets everyone do. A sticky directory is meant for all to write in.
func howOpen(mode string) effect.How {
	var granted string
	if len(mode) >= 3 && strings.Trim(mode, "01234567") == "" && mode != "1777" {
		granted = [...]string{"", "", "w", "w", "r", "r", "rw", "rw"}[mode[len(mode)-1]-'0']
	}
	for clause := range strings.SplitSeq(mode, ",") {
		if at := strings.IndexAny(clause, "+="); at >= 0 && strings.ContainsAny(clause[:at], "ao") {
			granted += clause[at:]
		}
	}
	switch {
	case strings.Contains(granted, "w"):
		return effect.OpenToAll
	case strings.Contains(granted, "r"):
		return effect.ReadableByAll
	}
	return ""
}

func (s *session) permit(files []string, how effect.How, tree bool) {
	for _, word := range files {
		for _, t := range s.sweep(word) {
			s.emit(t.effect(effect.Chmod, how, tree))
		}
	}
}
