package facts

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/location"
)

// mostLinks is as many links as Linux follows in one path.
const mostLinks = 40

// Disk is the real file system as a location.Disk. It remembers its answers for the length of one call.
type Disk struct {
	infos    map[string]fs.FileInfo
	resolved map[string]resolution
	listings map[string][]fs.DirEntry
}

// remembered returns the answer for a key, and works it out only the first time.
func remembered[K comparable, V any](answers *map[K]V, key K, work func() V) V {
	answer, ok := (*answers)[key]
	if !ok {
		answer = work()
		if *answers == nil {
			*answers = map[K]V{}
		}
		(*answers)[key] = answer
	}
	return answer
}

// Stat implements location.Disk.
func (d *Disk) Stat(file string) fs.FileInfo {
	return remembered(&d.infos, file, func() fs.FileInfo {
		if d.knownMissing(file) {
			return nil
		}
		info, _ := os.Stat(file) // What cannot be seen counts as missing.
		return info
	})
}

// Lstat is Stat for a path whose last link is not followed. Its answer is not remembered.
func (d *Disk) Lstat(file string) fs.FileInfo {
	if known := d.resolved[file]; known.missing && known.actual == file {
		return nil
	}
	info, _ := os.Lstat(file)
	return info
}

// knownMissing reports whether following links has already shown that a path, or a folder above it, is not there.
func (d *Disk) knownMissing(file string) bool {
	for end := len(file); end > 0 && end <= location.LongestPath; end = strings.LastIndexByte(file[:end], '/') {
		if known, ok := d.resolved[file[:end]]; ok {
			return known.missing
		}
	}
	return false
}

// Exists reports whether there is anything at a path.
func (d *Disk) Exists(file string) bool { return d.Stat(file) != nil }

// IsFile reports whether there is something at a path that is not a directory.
func (d *Disk) IsFile(file string) bool {
	info := d.Stat(file)
	return info != nil && !info.IsDir()
}

// Resolve implements location.Disk.
func (d *Disk) Resolve(file string) string {
	if !path.IsAbs(file) || len(file) > location.LongestPath {
		return file
	}
	return d.resolve(path.Clean(file), mostLinks).actual
}

// ResolveParent is Resolve for all but the last name.
func (d *Disk) ResolveParent(file string) string {
	return path.Join(d.Resolve(path.Dir(file)), path.Base(file))
}

// resolution is a path with its links followed.
type resolution struct {
	actual  string
	missing bool
}

// resolve differs from filepath.EvalSymlinks in that the clean path need not exist, nor a link's target.
func (d *Disk) resolve(file string, links int) resolution {
	if file == "/" || links == 0 {
		return resolution{actual: file}
	}
	if known, ok := d.resolved[file]; ok {
		return known
	}
	slash := strings.LastIndexByte(file, '/')
	written := file[:max(slash, 1)]
	dir, actual := d.resolve(written, links), file
	if dir.actual != written {
		actual = path.Join(dir.actual, file[slash:])
	}
	if dir.missing {
		return resolution{actual, true} // The system need not be asked about anything below it.
	}
	return remembered(&d.resolved, file, func() resolution {
		target, err := os.Readlink(actual)
		if err == nil {
			return d.resolve(location.Join(dir.actual, target), links-1)
		}
		return resolution{actual, errors.Is(err, fs.ErrNotExist)}
	})
}

// isNoLink notes what a listing has shown of a file, which saves asking the system.
func (d *Disk) isNoLink(file string) {
	remembered(&d.resolved, file, func() resolution { return resolution{actual: d.ResolveParent(file)} })
}

// List implements location.Disk.
func (d *Disk) List(dir string) []fs.DirEntry {
	return remembered(&d.listings, dir, func() []fs.DirEntry {
		if info := d.Stat(dir); info == nil || !info.IsDir() {
			return nil
		}
		f, err := os.Open(dir)
		if err != nil {
			return nil
		}
		defer func() { _ = f.Close() }()
		entries, _ := f.ReadDir(-1)
		return entries
	})
}

// FilesBelow yields all that is not a folder in dirs, nearest first, and stops at the end of the folder in which
// it has seen most entries. It goes into the folders whose names enter accepts, but never into .git.
func (d *Disk) FilesBelow(dirs []string, most int, enter func(name string) bool) iter.Seq2[string, fs.DirEntry] {
	return func(yield func(string, fs.DirEntry) bool) {
		for seen, queue := 0, slices.Clip(dirs); len(queue) > 0 && seen < most; queue = queue[1:] {
			for _, entry := range d.List(queue[0]) {
				seen++
				if file := path.Join(queue[0], entry.Name()); !entry.IsDir() {
					if !yield(file, entry) {
						return
					}
				} else if entry.Name() != ".git" && enter(entry.Name()) {
					queue = append(queue, file)
				}
			}
		}
	}
}
