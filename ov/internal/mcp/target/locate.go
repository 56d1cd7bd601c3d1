package target

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/mcpsource"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/shared/dirs"
)

// Place is where a server is started, which gives its relative paths their meaning.
type Place struct {
	Home dirs.Home
	Dir  string
}

// Resolve makes a path absolute and follows its links, so that one folder has one name.
func (p Place) Resolve(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		name = filepath.Join(string(p.Home), rest)
	} else if !filepath.IsAbs(name) {
		name = filepath.Join(p.Dir, name)
	}
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	return filepath.Clean(name)
}

// locate returns the folder or file that holds a local server's source, or "" if there is none to read.
func (p Place) locate(o mcpsource.Origin) string {
	if strings.Contains(o.Name, "${") || strings.Contains(o.Name, effect.Unknown) {
		return ""
	}
	switch o.Kind {
	case mcpsource.Module:
		return p.module(o.Name, p.Dir, filepath.Join(p.Dir, "src"))
	case mcpsource.Program:
		return p.program(o.Name)
	}
	return p.Root(p.Resolve(o.Name))
}

func (p Place) module(name string, folders ...string) string {
	top, _, _ := strings.Cut(name, ".")
	for _, folder := range folders {
		for _, file := range [...]string{top + "/__init__.py", top + "/__main__.py", top + ".py"} {
			if exists(folder, file) {
				return p.Root(p.Resolve(filepath.Join(folder, file)))
			}
		}
	}
	return ""
}

// program finds the source of a command that is a script.
func (p Place) program(name string) string {
	if !strings.Contains(name, "/") {
		found, err := exec.LookPath(name)
		if err != nil {
			return ""
		}
		name = found
	}
	name = p.Resolve(name)
	head := headOf(name)
	if !(mcpsource.File{Path: name, Text: head}).IsCode() {
		return ""
	}
	// pip's launcher only imports the real program from its environment.
	isLauncher := strings.Contains(head, "sys.exit(") && filepath.Base(filepath.Dir(name)) == "bin"
	if _, imports, ok := strings.Cut(head, "\nfrom "); ok && isLauncher {
		module, _, _ := strings.Cut(imports, " ")
		libraries, _ := filepath.Glob(filepath.Join(filepath.Dir(name), "..", "lib", "python*", "site-packages"))
		return p.module(module, libraries...)
	}
	return p.Root(name)
}

func headOf(name string) string {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 1024)) // what cannot be read is not a script
	return string(head)
}

// Root returns what is scanned for an absolute path: for a script, the package that it is part of.
func (p Place) Root(name string) string {
	isCode := mcpsource.File{Path: name, Text: headOf(name)}.IsCode()
	if info, err := os.Stat(name); err == nil && info.IsDir() || !isCode {
		return name
	}
	if dir := p.declaring(name); dir != "" {
		return dir
	}
	root := name
	for dir := filepath.Dir(name); !p.shared(dir); dir = filepath.Dir(dir) {
		isNode := exists(dir, "package.json") && !isBuildFolder(dir)
		if isNode || exists(dir, "pyproject.toml") || exists(dir, "setup.py") {
			return dir
		}
		inner := isBuildFolder(dir) || exists(dir, "__init__.py")
		if (root == name || inner) && filepath.Base(dir) != "bin" {
			root = dir
		}
		if !inner {
			break
		}
	}
	return root
}

// declaring returns the nearest folder whose package.json names the script, as its "bin" or "main" would, or "".
func (p Place) declaring(script string) string {
	for dir := filepath.Dir(script); !p.shared(dir); dir = filepath.Dir(dir) {
		manifest, _ := statefile.Read(filepath.Join(dir, "package.json"), 1<<20) // no manifest names nothing
		relative := filepath.ToSlash(script[len(dir)+1:])
		text := string(manifest)
		if strings.Contains(text, `"`+relative+`"`) || strings.Contains(text, `"./`+relative+`"`) {
			return dir
		}
	}
	return ""
}

// shared reports whether a folder holds all manner of things, and so is no server's package.
func (p Place) shared(dir string) bool {
	return dir == filepath.Dir(dir) || dir == p.Resolve(string(p.Home)) ||
		slices.Contains([]string{"tmp", "site-packages", "Downloads", "Desktop", "Documents"}, filepath.Base(dir))
}

func isBuildFolder(dir string) bool {
	return slices.Contains([]string{"dist", "build", "out", "lib", "src", "bin", "cjs", "esm"}, filepath.Base(dir))
}

func exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}
