package facts

import (
	"os"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/location"
)

// mostPathspecs is where asking about the whole repository becomes quicker than naming each path.
const mostPathspecs = 32

// status is what Git says of a repository, sorted by key.
type status struct {
	entries []statusEntry
	failed  bool
}

// statusEntry is a changed file, or a file or folder that is untracked, ignored or a submodule.
type statusEntry struct {
	key, file string
	// staged marks a change that is all in the index, and output an ignored product of a build.
	tracked, staged, output bool
}

// foldsCase is set where file systems usually take any letter case for a name.
const foldsCase = runtime.GOOS == "darwin"

func statusKey(file string) string {
	if foldsCase {
		file = strings.ToLower(file)
	}
	return file + "/"
}

// repositoryOf returns the root of the work tree that holds a path, or "". A home's own repository does not count.
func (c *Call) repositoryOf(file string) string {
	if file == path.Dir(file) || file == c.RealLayout().Home {
		return ""
	}
	return remembered(&c.survey.roots, file, func() string {
		if info, err := os.Lstat(file); err == nil && info.IsDir() && c.Disk.Exists(path.Join(file, ".git")) {
			return file
		}
		return c.repositoryOf(path.Dir(file))
	})
}

// statusOf asks Git once about all that the call destroys in a repository.
func (c *Call) statusOf(root string) *status {
	return remembered(&c.survey.statuses, root, func() *status {
		paths, untracked := c.pathspecs(root)
		args := []string{"status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=all", "-uno"}
		if untracked {
			args = append(args, "-unormal", "--ignored=matching")
		}
		out, err := c.Witness.Git(root, slices.Concat(args, []string{"--"}, paths)...)
		s := &status{failed: err != nil}
		// Each counts as untracked, since Git's own look into one would run its filters.
		for _, dir := range c.Submodules(root) {
			s.entries = append(s.entries, statusEntry{key: statusKey(dir), file: dir})
		}
		for record := range strings.SplitSeq(out, "\x00") {
			if len(record) < 4 {
				continue
			}
			file, tracked := path.Join(root, record[3:]), record[0] != '?' && record[0] != '!'
			s.entries = append(s.entries, statusEntry{
				key: statusKey(file), file: file, tracked: tracked, staged: tracked && record[1] == ' ',
				output: record[0] == '!' && location.OutputIfIgnored(file),
			})
		}
		slices.SortFunc(s.entries, func(a, b statusEntry) int { return strings.Compare(a.key, b.key) })
		return s
	})
}

// pathspecs returns the folders to ask about, or none for all, and whether untracked files matter.
func (c *Call) pathspecs(root string) (paths []string, untracked bool) {
	magic, whole := ":(literal)", false
	if foldsCase {
		magic = ":(literal,icase)"
	}
	for _, t := range c.Touches() {
		if t.Kind == effect.Delete && t.How == effect.Move || t.Destroys() {
			untracked = untracked || !look{touch: t}.trackedOnly()
			below, inside := strings.CutPrefix(t.Actual, root+"/")
			// Git says nothing of a path that lies deep in an ignored folder, so only the top one is named.
			top, _, _ := strings.Cut(below, "/")
			if inside && len(paths) <= mostPathspecs && !slices.Contains(paths, magic+top) {
				paths = append(paths, magic+top)
			}
			whole = whole || location.Within(root, t.Actual)
		}
	}
	if whole || len(paths) > mostPathspecs {
		return nil, untracked
	}
	return paths, untracked
}

// about returns the entries at and below a path. If an entry holds the path, that is narrowed to it.
func (s *status) about(target string) []statusEntry {
	find := func(file string) (int, bool) {
		return slices.BinarySearchFunc(s.entries, statusKey(file), func(e statusEntry, key string) int {
			return strings.Compare(e.key, key)
		})
	}
	for dir := path.Dir(target); dir != path.Dir(dir); dir = path.Dir(dir) {
		if i, found := find(dir); found {
			return []statusEntry{{file: target, output: s.entries[i].output}}
		}
	}
	start, _ := find(target)
	end, key := start, statusKey(target)
	for end < len(s.entries) && strings.HasPrefix(s.entries[end].key, key) {
		end++
	}
	return s.entries[start:end]
}

// cleaned adds what a dry run of "git clean" names.
func (l look) cleaned() {
	root := l.repositoryOf(l.touch.Actual)
	if root == "" {
		l.Unknown = true
		return
	}
	args := []string{"-c", "core.quotePath=true", "clean", "-n"}
	args = append(args, strings.FieldsFunc(l.touch.Detail, func(r rune) bool { return r == '\n' })...)
	dir := l.touch.Actual
	if slices.Contains(args, "-d") {
		dir, args = root, append(args, "--", dir)
	}
	out, err := l.Witness.Git(dir, args...)
	l.Unknown = err != nil
	l.touch = &Touch{Effect: effect.Effect{Kind: effect.Delete, Tree: true}, Layout: l.touch.Layout}
	for line := range strings.SplitSeq(out, "\n") {
		name, removed := strings.CutPrefix(line, "Would remove ")
		if unquoted, err := strconv.Unquote(name); err == nil {
			name = unquoted
		}
		l.top = path.Join(dir, name)
		if entry, found := lookUp(l.top); removed && found && !l.touch.Layout.Generated(l.top) {
			l.walk(l.top, entry)
		}
	}
}

// history counts the commits of a repository that is deleted whole, if they are on no remote.
func (l look) history(root string) {
	gitDir := path.Join(root, ".git")
	info := l.Disk.Stat(gitDir)
	if !info.IsDir() || !l.older(gitDir, info, false) {
		return // Its objects are kept elsewhere, or the agent made it.
	}
	out, err := l.Witness.Git(root, "rev-list", "-1", "--exclude=refs/tags/*", "--all", "--not", "--remotes", "--tags")
	l.Unknown, l.Older = l.Unknown || err != nil, l.Older || out != ""
}

// dropped counts the commits that no ref would hold any more.
func (l look) dropped() {
	ref, revision, moved := strings.Cut(l.touch.Detail, "\n")
	git := func(args ...string) (string, bool) {
		out, err := l.Witness.Git(l.touch.Actual, args...)
		return strings.TrimSpace(out), err == nil
	}
	lost := []string{ref, "--not", "--exclude=refs/stash", "--exclude=" + ref}
	if ref == "HEAD" {
		branch, _ := git("symbolic-ref", "-q", ref)
		lost = append(lost, "--exclude="+branch)
	}
	for _, other := range l.Touches() {
		if other.Operation == "git-drop-saved" && other.Detail != "" && !strings.Contains(other.Detail, "\n") {
			lost = append(lost, "--exclude="+other.Detail)
		}
	}
	lost = append(lost, "--glob=refs/*")
	if ref != "HEAD" && l.lacksBranch(ref) {
		if !moved && l.commits() {
			l.at(l.repositoryOf(l.touch.Actual)) // The call makes the branch, and may commit to it what is unsaved.
		}
		return
	}
	if moved {
		if commit, exists := git("rev-parse", "-q", "--verify", "--end-of-options", revision); exists {
			lost = append(lost, commit)
		}
	}
	all, ok := git(slices.Concat([]string{"rev-list"}, lost, []string{"--"})...)
	if l.Unknown, l.Work = !ok, all != ""; !l.Work {
		return
	}
	turn := l.Witness.Turn()
	recent, ok := git(slices.Concat([]string{"rev-list"}, lost, turn.Commits, []string{"--"})...)
	if l.Older = !ok || len(turn.Commits) == 0 || recent != all; l.Older {
		return
	}
	// The agent made these commits, but it may have put the user's work in them.
	log := []string{"log", "--format=", "--name-only", "-z", "--no-renames", "--no-relative"}
	names, ok := git(slices.Concat(log, lost, []string{"--"})...)
	l.Older = !ok || l.wereUnsaved(names)
}

// lacksBranch reports whether Git says that there is no such ref. Where it cannot say, there may be.
func (l look) lacksBranch(ref string) bool {
	if strings.ContainsAny(ref, "@*"+effect.Unknown) || ref == "refs/heads/-" {
		return false
	}
	found, err := l.Witness.Git(l.touch.Actual, "for-each-ref", "--count=1", "--ignore-case", ref)
	return err == nil && found == ""
}

func (c *Call) commits() bool {
	return slices.ContainsFunc(c.Effects().Commands, func(command effect.Command) bool {
		return command.Program == "git" && slices.Contains(command.Words, effect.Word{Text: "commit", Known: true})
	})
}

// wereUnsaved reports whether any of the files in a list of Git's held unsaved work at the last prompt.
func (l look) wereUnsaved(names string) bool {
	root, unsaved := l.repositoryOf(l.touch.Actual), l.Witness.Turn().Unsaved
	isUnsaved := func(name string) bool { return unsaved[path.Join(root, name)] }
	return slices.ContainsFunc(strings.Split(names, "\x00"), isUnsaved)
}

// droppedStashes counts a stash as older unless the agent made it, of its own changes.
func (l look) droppedStashes() {
	list, _ := l.Witness.Git(l.touch.Actual, "log", "--walk-reflogs", "--format=%gd %ct", "refs/stash", "--")
	start := l.Witness.Turn().Start
	for line := range strings.Lines(list) {
		name, made, _ := strings.Cut(strings.TrimSpace(line), " ")
		if l.Older || name != l.touch.Detail && l.touch.Detail != effect.AllStashes {
			continue
		}
		seconds, _ := strconv.ParseInt(made, 10, 64)
		names, err := l.Witness.Git(l.touch.Actual, "stash", "show", "--include-untracked", "--name-only", "-z",
			"--no-renames", "--no-relative", "--no-ext-diff", name)
		madeEarlier := start.IsZero() || seconds < start.Unix()
		l.Work, l.Older = true, madeEarlier || err != nil || l.wereUnsaved(names)
	}
	// One that is not there yet is made by an earlier step, and of anything, unless the call shows what it discards.
	discards := l.Effects().Has(func(e effect.Effect) bool { return e.Operation == "git-discard" })
	l.Unknown = !l.Work && !discards
}
