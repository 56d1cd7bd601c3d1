package commit

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/shared/wildcard"
)

// prelude is what a command line does to the work tree before one of its steps, and so what Git cannot yet see.
type prelude struct {
	script *effect.Script
	// earlier are the commands before the step, and lines those of the whole call.
	earlier []effect.Command
	lines   string
}

func preludeOf(call *facts.Call, step int) prelude {
	p := prelude{script: call.Effects(), earlier: call.Effects().Commands[:step]}
	for _, action := range call.Actions {
		p.lines += action.Command + "\n"
	}
	return p
}

// deleted returns the paths that are deleted, or moved out of the work tree at root.
func (p prelude) deleted(root string) []string {
	var paths []string
	for _, e := range p.script.Effects {
		whole := e.Kind == effect.Delete && e.Matching == "" && !e.OnlyOnFailure
		if program := p.cause(e); !whole || program == "" || program == "git" {
			continue
		}
		keeps := func(w effect.Effect) bool {
			return w.Kind == effect.Write && w.From.Name == e.Path && location.Within(w.Path, root)
		}
		if e.Machine == effect.Local && !p.script.Has(keeps) {
			paths = append(paths, e.Path)
		}
	}
	return paths
}

// copies returns the files that are copied or moved to a name below root, with the path that each comes from.
func (p prelude) copies(root string) map[string]string {
	sources := map[string]string{}
	for _, e := range p.script.Effects {
		name, below := strings.CutPrefix(e.Path, root+"/")
		fromFile := e.Kind == effect.Write && e.From.Origin == effect.File && e.Machine == effect.Local
		if program := p.cause(e); below && fromFile && (program == "cp" || program == "mv") {
			sources[name] = e.From.Name
		}
	}
	return sources
}

// cause returns the program among the earlier commands whose arguments have an effect, or "".
func (p prelude) cause(e effect.Effect) string {
	if e.By == 0 || e.By > len(p.earlier) {
		return ""
	}
	return p.earlier[e.By-1].Program
}

// dropsIgnores reports whether the .gitignore of root may be deleted or replaced.
func (p prelude) dropsIgnores(root string) bool {
	return len(p.earlier) > 0 && p.script.Has(func(e effect.Effect) bool {
		drops := e.Kind == effect.Delete || e.Kind == effect.Write && e.How == effect.Replace
		return drops && e.Path == filepath.Join(root, ".gitignore")
	})
}

// excludes returns the options that stand for the patterns which may be added to an ignore file below root.
func (p prelude) excludes(root string) []string {
	var options []string
	if p.dropsIgnores(root) {
		// Of all that may no longer be ignored, these matter. A later pattern can ignore them again.
		options = []string{"--exclude=!*.env", "--exclude=!.env.*"}
	}
	for _, e := range p.script.Effects {
		name, below := strings.CutPrefix(e.Path, root+"/")
		if name == ".git/info/exclude" {
			name = ".gitignore"
		}
		if e.Kind != effect.Write || !below || filepath.Base(name) != ".gitignore" {
			continue
		}
		for _, pattern := range p.printedWords() {
			options = append(options, "--exclude="+fromRoot(filepath.Dir(name), pattern))
		}
	}
	return options
}

// mayIgnore reports whether a new pattern may cover a name.
func (p prelude) mayIgnore(root, name string) bool {
	covers := func(word string) bool { return wildcard.Match("*"+strings.Trim(word, "/")+"*", name) }
	return p.excludes(root) != nil && slices.ContainsFunc(p.printedWords(), covers)
}

// printedWords returns the lines of one word that the earlier commands may print.
func (p prelude) printedWords() []string {
	var texts []string
	for _, c := range p.earlier {
		switch c.Program {
		case "echo", "printf":
			for _, word := range c.Words[1:] {
				texts = append(texts, strings.ReplaceAll(word.Text, `\n`, "\n"))
			}
		case "cat", "tee":
			texts = append(texts, p.lines) // Those of a here-document are lines of the call itself.
		}
	}
	lines := strings.Split(strings.Join(slices.Compact(texts), "\n"), "\n")
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" || strings.Contains(line, " ") })
}

// fromRoot rewrites a pattern of the .gitignore in dir as one for the whole work tree.
func fromRoot(dir, pattern string) string {
	if dir == "." {
		return pattern
	}
	if rest, negated := strings.CutPrefix(pattern, "!"); negated {
		return "!" + fromRoot(dir, rest)
	}
	if !strings.Contains(strings.TrimSuffix(pattern, "/"), "/") {
		dir += "/**"
	}
	return path.Join("/", dir, pattern)
}
