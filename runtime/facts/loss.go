package facts

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/shared/event"
)

// What one call can save before it runs.
const (
	MaxSavedFile  = 64 << 20
	MaxSavedBytes = 256 << 20
	MaxSavedFiles = 20_000
)

// Witness knows what takes a process, or a memory of earlier calls.
type Witness interface {
	// Git runs a Git command that changes nothing.
	Git(dir string, args ...string) (string, error)
	// Turn returns the zero Turn if no prompt is known.
	Turn() Turn
	// Born returns when a file came to be, which moving it does not change.
	Born(file string, info fs.FileInfo) time.Time
	// Saves reports whether what a call destroys is saved first.
	Saves() bool
}

// Turn is the state of the project at the user's last prompt.
type Turn struct {
	Start time.Time
	// Unsaved holds the files that were changed or untracked, and Commits the tips of the branches.
	Unsaved map[string]bool
	Commits []string
}

// Loss is what an effect would destroy that Git has no copy of.
type Loss struct {
	Files []string
	// Work is set if any of it is more than a by-product, and Older if some of that is from before the last prompt.
	Work, Older bool
	// Credential and TooLarge say why some of it cannot be saved. Unknown is set if the look could not be finished.
	Credential, TooLarge, Unknown bool
}

// Grave reports whether the user must agree to lose it in bulk.
func (l *Loss) Grave() bool { return l.Older || l.Credential || l.TooLarge || l.Unknown }

// survey is what has been learnt of a call's losses.
type survey struct {
	losses     map[*Touch]*Loss
	statuses   map[string]*status
	roots      map[string]string
	aliases    map[string]map[string]string
	submodules map[string][]string
	words      map[string]bool
	counted    map[string]bool
	bytes      int64
	walked     int
	// movedOut holds the files that the call takes to safety, and movedIn those that it puts in harm's way, by where.
	movedOut map[string]bool
	movedIn  map[string]string
}

// Destroys reports whether the effect deletes, replaces or discards files on this machine that are worth a look.
func (t *Touch) Destroys() bool {
	if t.Machine != effect.Local || t.OnlyOnFailure || t.Path == "" {
		return false
	}
	switch t.Kind {
	case effect.Delete:
		if t.How == effect.Move {
			return false
		}
	case effect.Write:
		if t.How != effect.Replace {
			return false
		}
	case effect.Operate:
		if t.Operation == "git-clean" {
			return !t.In(location.Scratch) // It may take the whole ignored folder around its path.
		}
		if !slices.Contains([]effect.Operation{"git-discard", "git-discard-file", "overwrite-unsaved"}, t.Operation) {
			return false
		}
	default:
		return false
	}
	isDevice := t.In(location.Stream, location.Drive)
	return !isDevice && !t.Disposable() && !location.GeneratedPattern(t.Matching)
}

// Named reports whether the effect is on one file that the call spells out, and not on a folder or a glob's match.
func (c *Call) Named(t *Touch) bool {
	if info := c.Disk.Lstat(t.Actual); t.Matching != "" || info != nil && info.IsDir() {
		return false
	} else if info == nil {
		return !t.Tree // The call may make a folder there, and move files into it.
	}
	if t.Kind == effect.Write || !c.Does(event.Run) {
		return true
	}
	if c.survey.words == nil {
		for _, command := range c.Effects().Commands {
			for _, word := range command.Words {
				remembered(&c.survey.words, path.Base(word.Text), func() bool { return true })
			}
		}
	}
	name := path.Base(t.Path)
	spells := func(a event.Action) bool { return strings.Contains(a.Command, name) }
	return c.survey.words[name] || slices.ContainsFunc(c.Actions, spells)
}

// LossOf returns what an effect would destroy. It asks Git, so it is for the rare effect that Destroys.
func (c *Call) LossOf(t *Touch) *Loss {
	return remembered(&c.survey.losses, t, func() *Loss {
		l := look{Call: c, Loss: &Loss{}, touch: t, top: t.Actual}
		switch {
		case c.Witness == nil:
			l.Unknown = c.Disk.Exists(t.Actual)
		case t.Operation == "git-clean":
			l.cleaned()
		case strings.HasPrefix(t.Detail, "stash@{"):
			l.droppedStashes()
		case t.Detail != "":
			l.dropped()
		default:
			l.at(t.Actual)
			l.broughtIn()
		}
		return l.Loss
	})
}

// look works out one Loss.
type look struct {
	*Call
	*Loss
	touch *Touch
	// top is the path below which the effect's glob applies.
	top string
}

// trackedOnly reports whether the effect leaves alone what Git does not know.
func (l look) trackedOnly() bool {
	return strings.HasPrefix(string(l.touch.Operation), "git-discard") && l.touch.How != effect.Untracked
}

// at adds what is unsaved at and below a path.
func (l look) at(target string) {
	entry, found := lookUp(target)
	if !found {
		return
	}
	root := l.repositoryOf(target)
	switch {
	case root == "" && l.trackedOnly():
		l.Unknown = l.touch.Operation == "git-discard" // Its repository is somewhere that ov does not look.
	case root == "":
		l.walk(target, entry)
	default:
		l.inRepository(root, target)
	}
}

func (l look) inRepository(root, target string) {
	status := l.statusOf(root)
	if status.failed {
		l.Unknown = true
		return
	}
	takesAll := l.touch.Kind == effect.Delete && l.takes(path.Join(root, ".git"))
	if root == target && takesAll {
		l.history(root)
	}
	for _, entry := range status.about(target) {
		info, err := os.Lstat(entry.file)
		switch {
		case err != nil, entry.staged && l.touch.How == effect.Unstaged:
		case entry.tracked && !info.IsDir():
			l.add(entry.file, info, true)
		case l.trackedOnly(), entry.output:
		default:
			l.walk(entry.file, fs.FileInfoToDirEntry(info))
		}
	}
}

// mostWalked bounds a look through untracked and ignored folders.
const mostWalked = 200_000

// walk adds a file, or all in a folder, of which Git has nothing.
func (l look) walk(file string, entry fs.DirEntry) {
	if l.survey.walked++; l.survey.walked > mostWalked {
		l.Unknown = true
	}
	switch {
	case l.Unknown, l.TooLarge, file != l.top && location.GeneratedEntry(file):
	case !entry.IsDir():
		if info, err := entry.Info(); err == nil {
			l.add(file, info, false)
		}
	case l.repositoryOf(file) == file:
		l.inRepository(file, file)
	case file == l.top || l.deep():
		entries, err := os.ReadDir(file)
		l.Unknown = l.Unknown || err != nil
		for _, entry := range entries {
			l.walk(path.Join(file, entry.Name()), entry)
		}
	}
}

// deep reports whether the effect reaches into subfolders.
func (l look) deep() bool { return l.touch.Tree || l.touch.Kind == effect.Operate }

// takes reports whether the effect reaches a file at or below its path.
func (l look) takes(file string) bool {
	below, glob := strings.TrimPrefix(file[min(len(file), len(l.top)):], "/"), strings.ToLower(l.touch.Matching)
	switch {
	case below == "":
		return true
	case !l.deep() && (glob == "" || strings.Contains(below, "/")):
		return false
	case glob == "" || glob == effect.Unknown:
		return true
	}
	for name := range strings.SplitSeq(strings.ToLower(below), "/") {
		if matched, err := path.Match(strings.ReplaceAll(glob, effect.Unknown, "*"), name); matched || err != nil {
			return true
		}
	}
	return false
}

func (l look) add(file string, info fs.FileInfo, tracked bool) {
	if !l.takes(file) || info.Mode().Type()&^fs.ModeSymlink != 0 || l.rescued(file) {
		return
	}
	isWork := info.Mode().IsRegular() && info.Size() > 0 && !location.ByProduct(file) && !l.touch.Layout.Generated(file)
	switch {
	case info.Mode().IsRegular() && l.Credentials(nil).NeverStored(file):
		l.Credential = true
	case l.Fits(file, info.Size()):
		l.Files = append(l.Files, file)
	case isWork:
		l.TooLarge = true
	}
	if isWork {
		l.Work, l.Older = true, l.Older || l.older(file, info, tracked)
	}
}

// Fits counts a file towards what the call can save.
func (c *Call) Fits(file string, size int64) bool {
	s := &c.survey
	return remembered(&s.counted, file, func() bool {
		if size > MaxSavedFile || s.bytes+size > MaxSavedBytes || len(s.counted) >= MaxSavedFiles {
			return false
		}
		s.bytes += size
		return true
	})
}

// older reports whether a file holds unsaved work from before the user's last prompt.
func (l look) older(file string, info fs.FileInfo, tracked bool) bool {
	turn := l.Witness.Turn()
	if turn.Start.IsZero() || turn.Unsaved[file] {
		return true
	}
	if tracked {
		return !info.ModTime().After(turn.Start)
	}
	return !l.Witness.Born(file, info).After(turn.Start)
}

// rescued reports whether the call has moved a file, or a folder around it, away before it deletes.
func (l look) rescued(file string) bool {
	if l.touch.Kind != effect.Delete || file == l.top {
		return false
	}
	for l.followMoves(); len(file) > len(l.top); file = path.Dir(file) {
		if l.survey.movedOut[file] || l.survey.movedOut[path.Dir(file)+"/*"] && path.Base(file)[0] != '.' {
			return true
		}
	}
	return false
}

// broughtIn adds what the call moves into a folder that it then deletes.
func (l look) broughtIn() {
	if l.touch.Kind != effect.Delete || !l.touch.Whole() {
		return
	}
	l.followMoves()
	for source, destination := range l.survey.movedIn {
		if location.Within(destination, l.touch.Path) {
			l.top = l.Disk.ResolveParent(strings.TrimSuffix(source, "/*"))
			l.at(l.top)
		}
	}
}

// Receives reports whether the call moves files into the folder that the effect then deletes.
func (c *Call) Receives(t *Touch) bool {
	c.followMoves()
	for _, destination := range c.survey.movedIn {
		if location.Within(destination, t.Path) {
			return true
		}
	}
	return false
}

// followMoves sorts the call's moves by whether their destination outlives it.
func (c *Call) followMoves() {
	s := &c.survey
	if s.movedOut != nil {
		return
	}
	s.movedOut, s.movedIn = map[string]bool{}, map[string]string{}
	moved, made, deletedAt := map[string]bool{}, map[string]bool{}, map[string]int{}
	effects := c.Effects().Effects
	for i, e := range effects {
		switch {
		case e.OnlyOnFailure:
		case e.Kind == effect.Delete && e.How == effect.Move:
			moved[path.Join(e.Path, e.Matching)] = true
		case e.Kind == effect.Delete && e.Tree:
			deletedAt[e.Path] = i
		case e.Kind == effect.Write && e.How == effect.Create:
			made[e.Path] = true
		}
	}
	for i, e := range effects {
		if e.Kind != effect.Write || e.From.Origin != effect.File {
			continue
		}
		source, doomed := path.Join(e.From.Name, e.From.Matching), false
		if !moved[source] && !moved[path.Dir(source)+"/*"] {
			continue
		}
		for dir := e.Path; dir != path.Dir(dir); dir = path.Dir(dir) {
			doomed = doomed || deletedAt[dir] > i
		}
		if into := path.Dir(e.Path); doomed {
			s.movedIn[source] = e.Path
		} else if e.How != effect.Create && (made[into] || c.Disk.Exists(into)) {
			s.movedOut[source] = true
		}
	}
}

func lookUp(file string) (fs.DirEntry, bool) {
	info, err := os.Lstat(file)
	return fs.FileInfoToDirEntry(info), err == nil
}
