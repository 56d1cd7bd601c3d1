package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
)

// search follows grep and its kin. With recursive it searches trees unasked, as rg does.
func (s *session) search(a arguments, recursive bool) string {
	patterns, files := scriptAndFiles(a, "-e --regexp", "-f --file --files")
	s.searchFor(patterns...)
	piped := len(files) == 0 && s.stdin != "" && (recursive || !a.has("-r -R --recursive"))
	recursive = recursive || a.has("-r -R --recursive --dereference-recursive") || a.value("-d") == "recurse"
	if len(files) == 0 && recursive && !piped {
		files = []string{"."}
	}
	content := s.stdin
	if len(files) > 0 {
		content = s.searched(files, a.values("--include -g --glob --iglob"), recursive)
	}
	pattern, inverted := plain(strings.Join(patterns, "|")), a.has("-v --invert-match")
	findsEmptyValues := strings.HasSuffix(pattern, "=$") && !strings.Contains(pattern, "|")
	switch {
	case a.has("-q --quiet --silent -c --count --count-matches"):
		return unknown
	case a.has("-l -L --files-with-matches --files-without-match --files"):
		return s.rework(content, s.someNamesOf)
	case !inverted && (findsEmptyValues || a.has("-o --only-matching") && matchesOnlyNames(pattern)):
		return unknown
	case inverted && len(files) > 0:
		return s.rework(content, func(h hole) string {
			h.Searched = h.Origin == effect.File
			return s.narrowed(s.mark(h), effect.Unknown)
		})
	case inverted:
		return s.narrowed(content, effect.Unknown)
	}
	return s.rework(content, func(h hole) string {
		switch {
		case h.Origin == effect.Environment:
			h.Name = pattern
		case h.Origin == effect.File:
			h.Searched = true
		case h.Origin == effect.Output && (h.Name == "ps" || h.Name == everyProcess):
			return s.searchedProcesses(h, pattern)
		case h.names.path != "":
			var kept strings.Builder
			for _, glob := range globsOf(pattern) {
				kept.WriteString(s.narrowed(s.mark(h), glob))
			}
			return kept.String()
		}
		return s.mark(h)
	})
}

// someNamesOf returns a listing of some of the files that a text comes from.
func (s *session) someNamesOf(h hole) string {
	if h.Origin != effect.File || !h.Tree && h.Matching == "" {
		return unknown
	}
	return s.mark(hole{names: target{path: h.Name, tree: h.Tree, matching: cmp.Or(h.Matching, effect.Unknown)}}) + "\n"
}

// searched returns the content that a search looks through. A glob stays a glob,
// since a search that merely sweeps over a credential file is not aimed at it.
func (s *session) searched(files, includes []string, recursive bool) string {
	includes = slices.DeleteFunc(includes, func(glob string) bool { return strings.HasPrefix(glob, "!") })
	var content strings.Builder
	for _, file := range files {
		if file == "-" {
			content.WriteString(s.stdin)
			continue
		}
		glob := ""
		if dir, name := path.Split(file); hasGlob(name) && !recursive {
			file, glob = dir+".", plain(name)
		}
		for _, t := range s.targets(file) {
			if glob != "" {
				t.matching = glob
			}
			if recursive && !t.tree {
				t.tree = s.machine != effect.Local || s.isDir(t.path) || s.Disk.Stat(t.path) == nil
			}
			if !t.tree || len(includes) == 0 {
				content.WriteString(s.readTarget(t))
				continue
			}
			for _, include := range includes {
				t.matching = plain(include)
				content.WriteString(s.readTarget(t))
			}
		}
	}
	return content.String()
}

// matchesOnlyNames reports whether a regular expression cannot reach past the = of a NAME=VALUE line.
func matchesOnlyNames(pattern string) bool {
	pattern = strings.NewReplacer("[^=]", "_", "[^#=]", "_", "[^=#]", "_", "[^#]", "_", "(?==)", "=").Replace(pattern)
	name, value, found := strings.Cut(pattern, "=")
	endsAtName := (found || strings.HasPrefix(name, "^")) && strings.Trim(value, ")") == ""
	return endsAtName && !strings.Contains(name, ".") &&
		!strings.Contains(name, "[^") && !strings.Contains(name, `\S`)
}

// globsOf returns globs for the file names that a simple regular expression picks out of a list.
func globsOf(pattern string) []string {
	var globs []string
	simplify := strings.NewReplacer(`\`, "", "(", "", ")", "", ".*", "*")
	for choice := range strings.SplitSeq(simplify.Replace(pattern), "|") {
		choice = strings.Trim(choice, "*/")
		if choice == "" || strings.ContainsAny(choice, "[+?{/") {
			return []string{effect.Unknown}
		}
		globs = append(globs, strings.NewReplacer("*^", "", "$*", "").Replace("*"+choice+"*"))
	}
	return globs
}

// hasWord reports whether any argument is among the space-separated words.
func hasWord(args []string, list string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return words.Among(arg, list) })
}
