package shell

import (
	"cmp"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/shared/wildcard"
)

// manyMatches is how many files of one folder a glob names one by one. More become one target.
const manyMatches = 1000

// target is the files that a word names. Its fields are as in Effect.
type target struct {
	path     string
	tree     bool
	matching string
	mishap   bool
}

func (t target) effect(kind effect.Kind, how effect.How, recursive bool) effect.Effect {
	return effect.Effect{
		Kind: kind, How: how, Path: t.path, Tree: recursive || t.tree, Matching: t.matching, OnlyOnFailure: t.mishap,
	}
}

// resolve returns the absolute path that a word names from the working directory.
func (s *session) resolve(word string) string { return resolveFrom(s.dir, word) }

func resolveFrom(dir, word string) string {
	if first, _ := utf8.DecodeRuneInString(word); isGap(first) {
		dir = "/"
	}
	name := plain(word)
	if strings.Contains(name, effect.Unknown+"/..") {
		return "/" + effect.Unknown // The parent of an unknown place is unknown, not the root.
	}
	if strings.HasSuffix(dir, effect.Unknown) && strings.HasPrefix(name, "..") {
		name = strings.ReplaceAll(name, "..", effect.Unknown)
	}
	if file := location.Join(dir, name); len(file) <= location.LongestPath {
		return file
	}
	return "/" + effect.Unknown
}

// targets returns the files that a word names, with globs expanded.
func (s *session) targets(word string) []target { return s.targetsFrom(s.dir, word) }

func (s *session) targetsFrom(dir, word string) []target {
	if word == "" {
		return nil
	}
	s.needsValue(word)
	if parent, name := path.Split(strings.TrimRight(word, "/")); onlyGaps(name) {
		var listed []target
		for h := range s.holesIn(name) {
			inPlace := parent == ""
			if h.bare {
				inPlace = h.names.path == resolveFrom(dir, parent+".")
			}
			if h.names.path != "" && inPlace {
				listed = append(listed, h.names)
			}
		}
		if len(listed) > 0 {
			return listed
		}
	}
	if !hasGlob(word) || s.machine != effect.Local {
		return []target{{path: resolveFrom(dir, word)}}
	}
	matches := s.glob(dir, word)
	if len(matches) == 0 {
		return []target{{path: resolveFrom(dir, word)}}
	}
	return matches
}

// sweep is targets for a command that destroys. It keeps "dir/*" as one target,
// and adds what the word names if a variable is empty or a cd has failed.
func (s *session) sweep(word string) []target {
	found := s.sweepFrom(s.dir, word)
	addMishaps := func(dir, word string) {
		for _, t := range s.sweepFrom(dir, word) {
			t.mishap = true
			found = append(found, t)
		}
	}
	if emptied := s.emptied(word); emptied != word {
		addMishaps(s.dir, emptied)
	}
	for _, dir := range [...]string{s.dirIfFailed, s.dirIfEmpty} {
		if dir != "" && !strings.HasPrefix(word, "/") && known(word) {
			addMishaps(dir, word)
		}
	}
	return found
}

func (s *session) sweepFrom(dir, word string) []target {
	parent, name := path.Split(strings.TrimRight(word, "/"))
	var matching string
	switch {
	case !hasGlob(name):
		// With a final slash, a link stands for what is in the directory behind it.
		if file := resolveFrom(dir, word); strings.HasSuffix(word, "/") && s.isLink(file) {
			return []target{{path: file, matching: "*"}}
		}
		return s.targetsFrom(dir, word)
	case words.Among(plain(name), "* **"):
		matching = "*"
	case words.Among(plain(name), ".* .[!.]* .[^.]* .??*"):
		matching = ".*"
	default:
		return s.targetsFrom(dir, word)
	}
	found := s.targetsFrom(dir, cmp.Or(strings.TrimSuffix(parent, globAny+globAny+"/"), "."))
	for i := range found {
		found[i].matching = cmp.Or(found[i].matching, matching)
	}
	return found
}

func (s *session) isLink(file string) bool {
	if s.machine != effect.Local {
		return false
	}
	return s.Disk.Resolve(file) != path.Join(s.Disk.Resolve(path.Dir(file)), path.Base(file))
}

// glob returns the files on disk that a word matches.
func (s *session) glob(dir, word string) []target {
	if !known(word) {
		return nil
	}
	parents := []string{dir}
	if strings.HasPrefix(word, "/") {
		parents = []string{"/"}
	}
	folders, name := path.Split(strings.TrimRight(word, "/"))
	for part := range strings.SplitSeq(folders, "/") {
		var next []string
		for _, parent := range parents {
			if !hasGlob(part) && s.spend(wordCost+len(parent)) {
				next = append(next, path.Join(parent, part))
				continue
			}
			for _, entry := range s.matchesIn(parent, part) {
				if !entry.Type().IsRegular() {
					next = append(next, path.Join(parent, entry.Name()))
				}
			}
		}
		parents = next
	}
	var found []target
	for _, parent := range parents {
		if hasGlob(name) {
			found = append(found, s.targetsIn(parent, name)...)
		} else if file := path.Join(parent, name); s.Disk.Stat(file) != nil {
			found = append(found, target{path: file})
		}
	}
	return found
}

// targetsIn returns a glob's matches in one folder. Of very many, the plain files are named together by the glob.
func (s *session) targetsIn(dir, glob string) []target {
	var found, together []target
	matches := s.matchesIn(dir, glob)
	for _, entry := range matches {
		file := path.Join(dir, entry.Name())
		mayJoin := len(matches) > manyMatches && entry.Type().IsRegular()
		if mayJoin && sensitive.CredentialOdds(file) == sensitive.Unlikely {
			together = []target{{path: dir, matching: plain(glob)}}
		} else {
			found = append(found, target{path: file})
		}
	}
	return append(found, together...)
}

func (s *session) matchesIn(dir, glob string) []fs.DirEntry {
	const entryCost = 8
	if !s.spend(wordCost + len(dir)) {
		return nil
	}
	var matches []fs.DirEntry
	pattern, entries := strings.ReplaceAll(plain(glob), "[!", "[^"), s.Disk.List(dir)
	s.spend(entryCost * len(entries))
	for _, entry := range entries {
		hidden := entry.Name()[0] == '.' && pattern[0] != '.'
		if matched, _ := path.Match(pattern, entry.Name()); matched && !hidden {
			matches = append(matches, entry)
		}
	}
	return matches
}

// isDir reports whether a path is a directory, or will be one by now.
func (s *session) isDir(file string) bool {
	if s.made[fileKey{s.machine, file}] || file == s.dir || file == s.home {
		return true
	}
	if s.machine != effect.Local {
		return false
	}
	info := s.Disk.Stat(file)
	return info != nil && info.IsDir()
}

// read returns the content of the files that a word names, and with tree of all below them.
func (s *session) read(word string, tree bool) string {
	if word == "-" || word == "/dev/stdin" {
		return s.stdin
	}
	var content strings.Builder
	for _, t := range s.targets(word) {
		t.tree = t.tree || tree
		content.WriteString(s.readTarget(t))
	}
	return content.String()
}

func (s *session) readTarget(t target) string {
	if content, ok := s.written[fileKey{s.machine, t.path}]; ok {
		s.spend(len(content))
		return content
	}
	switch {
	case !strings.HasPrefix(t.path, "/dev/") && !strings.HasPrefix(t.path, "/proc/"):
	case t.path == "/dev/null":
		return ""
	case words.Like(t.path, "/dev/zero /dev/*random /dev/tcp/* /dev/udp/*"):
		return unknown
	case wildcard.Match("/proc/*/environ", t.path):
		// The entries are not lines, so redaction may not know them.
		return s.mark(hole{Source: effect.Source{Origin: effect.Environment, Loaded: t.path, Machine: s.machine}})
	}
	s.emit(effect.Effect{Kind: effect.Read, Path: t.path, Tree: t.tree, Matching: t.matching})
	source := effect.Source{Origin: effect.File, Name: t.path, Tree: t.tree, Matching: t.matching, Machine: s.machine}
	if s.throwaway {
		source.Name, source.Machine, _ = s.throughMounts(t.path)
	}
	return s.mark(hole{Source: source})
}

// write puts content in the files that a word names. It returns the content if that is the standard output.
func (s *session) write(word string, how effect.How, content string) string {
	switch isDevice := strings.HasPrefix(word, "/dev/"); {
	case word == "/dev/stdout" || word == "/dev/fd/1":
		return content
	case word == "/dev/null" || word == "/dev/fd/-":
	case isDevice && words.Like(word, "/dev/stderr /dev/tty /dev/fd/*"):
		s.show(content)
	case isDevice && words.Like(word, "/dev/tcp/* /dev/udp/*"):
		s.send(location.Host(plain(word[len("/dev/tcp/"):])), content)
	default:
		for _, t := range s.targets(word) {
			s.writeTarget(t, how, content)
		}
	}
	return ""
}

func (s *session) writeTarget(t target, how effect.How, content string) {
	key := fileKey{s.machine, t.path}
	write := effect.Effect{Kind: effect.Write, How: how, Path: t.path, Tree: t.tree, Matching: t.matching}
	if t.path == s.absent || s.moved[key] {
		write.How = effect.Create
	}
	write.Afresh = write.How == effect.Replace && !t.tree && t.matching == ""
	for h := range s.holesIn(content) {
		write.Afresh = write.Afresh && (h.Origin == effect.Variable || h.Origin == effect.File && h.Name != t.path)
	}
	s.emit(write)
	for h := range s.holesIn(content) {
		if write.From = h.Source; h.Origin != "" && h.Origin != effect.Output {
			s.emit(write)
		}
	}
	old, seen := s.written[key]
	switch {
	case t.tree || t.matching != "" || how == effect.Edit:
	case write.How == effect.Replace, how == effect.Append && seen:
		if how == effect.Append {
			content = old + content
		} else if s.conditional && seen && old != content {
			content = old + "\n" + content // The file may hold either.
		}
		s.spend(len(content))
		put(&s.written, key, content)
	case !seen && content != "":
		// What was there may stay.
		put(&s.written, key, s.from(effect.File, t.path)+"\n"+content)
	}
}
