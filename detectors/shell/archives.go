package shell

import (
	"cmp"
	"path"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
)

func (s *session) tar(c invocation) string {
	if len(c.args) > 0 && !strings.HasPrefix(c.args[0], "-") {
		// In the old style the letters need no dash, and f takes the next word wherever it stands.
		letters := strings.Replace(c.args[0], "f", "", 1)
		if letters != c.args[0] {
			letters += "f"
		}
		c.args = append([]string{"-" + letters}, c.args[1:]...)
	}
	a := c.parse()
	switch {
	case a.has("-c --create -r --append -u --update"):
		from := s.subshell()
		from.dir = s.resolve(cmp.Or(a.value("-C --directory"), "."))
		content := from.packed(a.operands)
		if a.has("--remove-files") {
			for _, word := range a.operands {
				from.delete(word, effect.Move, true)
			}
		}
		return s.output(a.value("-f --file"), content)
	case a.has("-O --to-stdout"):
		return s.derived(s.read(cmp.Or(a.value("-f --file"), "-"), false))
	case a.has("-x --extract"):
		s.unpack(a.value("-C --directory"))
		_, fromGit := s.pipedFromGit("archive")
		if fromGit && s.resolve(cmp.Or(a.value("-C --directory"), ".")) == s.repository() {
			s.discardAll()
		}
	}
	return unknown
}

// packed returns an archive of files and trees.
func (s *session) packed(files []string) string {
	var content strings.Builder
	for _, file := range files {
		for _, t := range s.targets(file) {
			t.tree = t.tree || s.isDir(t.path)
			content.WriteString(s.readTarget(t))
		}
	}
	return s.derived(content.String())
}

func (s *session) unpack(dir string) {
	s.writeTarget(target{path: s.resolve(cmp.Or(dir, ".")), tree: true}, effect.Edit, "")
}

// transfer follows scp and rsync, either side of which may be on another machine.
func (s *session) transfer(role string, a arguments) {
	if len(a.operands) < 2 || role == "rsync" && a.has("-n --dry-run --list-only") {
		return
	}
	sources := a.operands[:len(a.operands)-1]
	to, destination, host := s.side(last(a.operands))
	into := to.intoDir(sources, destination)
	for _, word := range sources {
		from, source, sourceHost := s.side(word)
		contents := strings.HasSuffix(source, "/") || source == "."
		if a.has("--delete --delete-before --delete-after --delete-during --delete-excluded --del") {
			mirror := destination + "/"
			if !contents {
				mirror += path.Base(source) + "/"
			}
			to.delete(mirror+globAny, "", true)
		}
		if a.has("--remove-source-files") {
			from.delete(source, effect.Move, true)
		}
		switch {
		case host != "":
			s.send(host, from.packed([]string{source}))
		case sourceHost != "" && into:
			s.write(destination+"/"+path.Base(source), effect.Replace, from.read(source, a.has("-r -a")))
		case sourceHost != "":
			s.write(destination, effect.Replace, from.read(source, a.has("-r -a")))
		case contents:
			s.copyFiles(source, destination, false, effect.Replace, true)
		default:
			s.copyFiles(source, destination, into, effect.Replace, true)
		}
	}
}

// side returns the machine, the path and the host of an operand such as "user@host:path".
func (s *session) side(word string) (on *session, file, host string) {
	address, file, remote := strings.Cut(word, ":")
	if !remote || strings.Contains(address, "/") {
		return s, word, ""
	}
	if strings.HasPrefix(file, "//") {
		address, file = word, "/"+unknown
	}
	on = s.subshell().movedTo(effect.Remote)
	return on, on.withTilde(cmp.Or(file, ".")), s.connect(address)
}
