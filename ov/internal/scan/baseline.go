package scan

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/crypto/scrypt"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/shared/dirs"
)

const (
	// BaselineName is the file, at a project's root, that lists the findings which do not fail a scan.
	BaselineName = ".ov-baseline.json"

	baselineVersion = 1
	maxBaseline     = 64 << 20
	// These costs of scrypt are part of the format. Each guess at a value takes 8 MiB.
	scryptN, scryptR = 1 << 13, 8
)

// Baseline is the findings that a project has accepted. It is safe for a Scanner's workers to share.
type Baseline struct {
	// Path is where it is kept.
	Path string

	root   string
	stored storedBaseline
	// renewed collects what a scan finds, once Renew has been called.
	renewed map[string][]entry
	mutex   sync.Mutex
	// stretched holds a func() []byte for each value, since the same few often recur.
	stretched sync.Map
}

type storedBaseline struct {
	Version int    `json:"version"`
	Salt    string `json:"salt"`
	// Files are named from the root, with slashes.
	Files map[string][]entry `json:"files"`
}

// entry accepts one copy of a value in a file. Detector is for whoever reviews
// the baseline, and Line only helps to tell which of several copies is the new one.
type entry struct {
	Line     int    `json:"line"`
	Detector string `json:"detector"`
	Digest   string `json:"digest"`
}

// Baselines holds those that have been read, by their directories.
type Baselines map[string]*Baseline

// Open returns the baseline that applies in dir: the nearest at or above
// it, within its repository. With none, it returns an empty one for project.
func (all Baselines) Open(dir, project string) (*Baseline, error) {
	for at := realPath(dir); ; at = filepath.Dir(at) {
		if all[at] != nil {
			return all[at], nil
		}
		b := &Baseline{Path: filepath.Join(at, BaselineName), root: at}
		if err := b.load(); !statefile.Absent(err) {
			all[at] = b
			return b, err
		}
		// A file in a folder such as /tmp may be anyone's.
		if above := filepath.Dir(at); dirs.IsRepository(at) || at == above || dirs.IsCommunal(above) {
			break
		}
	}
	root := realPath(project)
	empty := storedBaseline{Version: baselineVersion, Salt: strings.ToLower(rand.Text()), Files: map[string][]entry{}}
	return &Baseline{Path: filepath.Join(root, BaselineName), root: root, stored: empty}, nil
}

func (b *Baseline) load() error {
	content, err := statefile.Read(b.Path, maxBaseline)
	if err != nil {
		return err
	}
	if content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content); err == nil {
		err = json.Unmarshal(content, &b.stored)
	}
	incomplete := b.stored.Version < 1 || b.stored.Salt == "" || b.stored.Files == nil
	switch {
	case b.stored.Version > baselineVersion:
		return fmt.Errorf("%s %w; update ov", b.Path, statefile.ErrNewer)
	case err != nil || incomplete:
		return fmt.Errorf("%s is damaged, as by a merge conflict; restore it, or remove it and write it again", b.Path)
	}
	return nil
}

// realPath makes a path absolute and follows its links, as far as it exists.
func realPath(path string) string {
	if !filepath.IsAbs(path) {
		// Git's "../" leads up from the real working directory, and not from $PWD.
		if wd, err := filepath.Abs("."); err == nil {
			path = filepath.Join(realPath(wd), path)
		}
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path
	}
	return resolved
}

// nameOf returns what the baseline calls a path, and whether that lies in its project.
func (b *Baseline) nameOf(path string) (string, bool) {
	name, err := filepath.Rel(b.root, realPath(path))
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}

// digest stands for a value in one file. The value may be a weak password, so it is salted and slow.
func (b *Baseline) digest(file, value string) string {
	// Git may check out a key of several lines with either kind of line end.
	value = strings.ReplaceAll(value, "\r", "")
	stretch, _ := b.stretched.LoadOrStore(value, sync.OnceValue(func() []byte {
		// Only invalid costs give an error.
		key, _ := scrypt.Key([]byte(value), []byte(b.stored.Salt), scryptN, scryptR, 1, sha256.Size)
		return key
	}))
	sum := sha256.Sum256(slices.Concat(stretch.(func() []byte)(), []byte(file)))
	return hex.EncodeToString(sum[:8])
}

// newAmong returns the findings of one file that the baseline does not accept. values has the value of each.
func (b *Baseline) newAmong(findings []Finding, values []string) []Finding {
	name, inside := b.nameOf(findings[0].File)
	accepted := b.stored.Files[name]
	if !inside || len(accepted) == 0 && b.renewed == nil {
		return findings
	}
	found := make([]entry, len(findings))
	for i, f := range findings {
		found[i] = entry{Line: f.Line, Detector: f.Detector, Digest: b.digest(name, values[i])}
	}
	if b.renewed != nil {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		b.renewed[name] = found
		return nil
	}
	old, now := linesByDigest(accepted), linesByDigest(found)
	var fresh []Finding
	for i, e := range found {
		if isNewCopy(now[e.Digest], old[e.Digest]) {
			fresh = append(fresh, findings[i])
		} else {
			old[e.Digest] = old[e.Digest][1:]
		}
		now[e.Digest] = now[e.Digest][1:]
	}
	return fresh
}

func linesByDigest(entries []entry) map[string][]int {
	lines := map[string][]int{}
	for _, e := range entries {
		lines[e.Digest] = append(lines[e.Digest], e.Line)
	}
	return lines
}

// isNewCopy judges the first of a value's remaining copies, given the lines of its remaining entries.
// Where there are more copies than entries, an entry goes to the copy nearest its old line.
func isNewCopy(copies, entries []int) bool {
	if len(entries) == 0 {
		return true
	}
	distance := func(line int) int { return max(line-entries[0], entries[0]-line) }
	return len(copies) > len(entries) && distance(copies[1]) < distance(copies[0])
}

// Renew makes the next scan accept all that it finds at or under paths, in place of
// the entries for them. Entries for other files and for excluded ones are kept.
func (b *Baseline) Renew(paths []string, excluded Exclusions) error {
	scanned := map[string]bool{}
	for _, path := range paths {
		name, inside := b.nameOf(path)
		if !inside {
			return fmt.Errorf("%s is outside %s; write each project's baseline on its own", path, b.root)
		}
		scanned[filepath.FromSlash(name)] = true
	}
	b.renewed = maps.Clone(b.stored.Files)
	maps.DeleteFunc(b.renewed, func(name string, _ []entry) bool {
		at := filepath.FromSlash(name)
		for !scanned[at] && at != filepath.Dir(at) {
			at = filepath.Dir(at)
		}
		return scanned[at] && !excluded.Match(filepath.Join(b.root, name))
	})
	return nil
}

// Save writes the baseline that Renew began, and returns how many findings it holds.
func (b *Baseline) Save() (int, error) {
	b.stored.Files = b.renewed
	content, err := json.MarshalIndent(b.stored, "", "  ")
	if err != nil {
		return 0, err
	}
	count := 0
	for _, entries := range b.renewed {
		count += len(entries)
	}
	return count, statefile.Publish(b.Path, append(content, '\n'))
}
