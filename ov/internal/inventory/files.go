package inventory

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ov-guard/ov/detectors/credential"
	"github.com/ov-guard/ov/detectors/known"
	"github.com/ov-guard/ov/detectors/output"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/shared/dirs"
)

const (
	indexVersion = 1
	maxIndex     = 16 << 20
	// maxFile is the size of the largest credential file that is read.
	maxFile = 1 << 20
	// clockTick is longer than the time within which two changes of a file can get one stamp.
	clockTick = 20 * time.Millisecond
	// unsettled is the stamp of what may have changed since it was read.
	unsettled = "?"
)

// fileIndex is what was read from the credential files of one project and of the home.
type fileIndex struct {
	Files []file
	// Folders are those that are watched for new files, and Searched counts the names seen in the last search.
	Folders  []folder
	Searched int
	// Main is the main work tree of a linked one, which has the files that Git ignores.
	Main string

	inv         *Inventory
	changed     bool
	gitDeadline time.Time
}

type file struct {
	known.Source
	Stamp string
}

type folder struct {
	Path  string
	Stamp string
}

func (x *fileIndex) path() string {
	return filepath.Join(x.inv.at.Home.Cache(), "known", dirs.Digest(x.inv.at.Project, 12)+".csv")
}

// loadFileIndex returns the stored index, brought up to date. One that cannot be used is made again.
func loadFileIndex(inv *Inventory) *fileIndex {
	x := &fileIndex{inv: inv}
	stored, err := statefile.Read(x.path(), maxIndex)
	usable := inv.at.Home != "" && err == nil && x.decode(stored)
	switch {
	case !usable || inv.Thorough == Search:
		x = &fileIndex{inv: inv}
		x.search()
	case inv.Thorough == SearchIfSmall && x.Searched < smallProject:
		x.search()
	default:
		x.watch()
	}
	if inv.Written != nil {
		for _, path := range inv.Written() {
			x.consider(path)
		}
	}
	for i := range x.Files {
		x.refresh(&x.Files[i])
	}
	return x
}

// add puts a file among those that are read.
func (x *fileIndex) add(path string) {
	if !slices.ContainsFunc(x.Files, func(f file) bool { return f.Path == path }) {
		x.Files, x.changed = append(x.Files, file{Source: known.Source{Path: path}}), true
	}
}

func (x *fileIndex) refresh(f *file) {
	if stampOf(f.Path) == f.Stamp {
		return
	}
	f.Stamp, x.changed = settledStamp(f.Path), true
	f.Digests = digest(x.withoutExamples(f.Path, credential.InFile(f.Path, textOf(f.Path))))
}

func settledStamp(path string) string {
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()).Abs() < clockTick {
		return unsettled
	}
	return stampOf(path)
}

// textOf returns the text of a file, or "" if it is binary, too large or cannot be read.
func textOf(path string) string {
	text, whole := new(facts.Disk).Lines(path, 0, 0, maxFile)
	text, _ = output.Readable(text)
	if !whole || strings.Contains(text, "\x00") {
		return ""
	}
	return text
}

func (x *fileIndex) sources() []known.Source {
	sources := make([]known.Source, len(x.Files))
	for i, f := range x.Files {
		sources[i] = f.Source
	}
	return sources
}

// save does not wait for the disk, as statefile would: a damaged index is made again.
func (x *fileIndex) save() error {
	if !x.changed {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(x.path()), 0o700); err != nil {
		return err
	}
	staged := x.path() + "." + strconv.Itoa(os.Getpid())
	if err := os.WriteFile(staged, x.encode(), 0o600); err != nil {
		return errors.Join(err, os.Remove(staged))
	}
	return os.Rename(staged, x.path())
}
