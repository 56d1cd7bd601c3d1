package location

import (
	"bytes"
	"crypto/sha1" //nolint:gosec // Git names content by it.
	"encoding/binary"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Bounds on the look for unsaved work. Past them the answer is no.
const (
	indexLimit   = 16 << 20
	contentLimit = 1 << 20
	filesLimit   = 2000
	foldersLimit = 500
)

// Changed reports whether a file at or below target that Git tracks differs from Git's copy.
// A glob that is not empty narrows the files by name.
func Changed(disk Disk, target, glob string) bool {
	tracked := trackedBelow(disk, target, glob)
	return slices.ContainsFunc(tracked, func(file trackedFile) bool { return file.changed(disk) })
}

// Unsaved is Changed, and also counts a new file beside or below tracked ones of its kind. A folder that Git knows
// nothing of is what an agent's scratch work looks like, so it counts only by its name or as a repository of its own.
func Unsaved(disk Disk, target, glob string) bool {
	isTracked, kinds := map[string]bool{}, map[string]bool{}
	tracked := trackedBelow(disk, target, glob)
	if whole := glob == "" || glob == "*"; whole &&
		(disk.Stat(path.Join(target, ".git")) != nil || len(tracked) == 0 && NamedForWork(target) && len(disk.List(target)) > 0) {
		return true
	}
	for _, file := range tracked {
		if file.changed(disk) {
			return true
		}
		isTracked[file.path], kinds[path.Ext(file.path)] = true, true
	}
	for i, queue := 0, []string{target}; len(tracked) > 0 && i < min(len(queue), foldersLimit); i++ {
		for _, entry := range disk.List(queue[i]) {
			file := path.Join(queue[i], entry.Name())
			if entry.IsDir() && entry.Name()[0] != '.' && !GeneratedPattern(entry.Name()) {
				queue = append(queue, file)
			}
			if extension := path.Ext(file); entry.Type().IsRegular() && extension != "" && kinds[extension] &&
				!isTracked[file] && nameMatches(glob, file) {
				return true
			}
		}
	}
	return false
}

func nameMatches(glob, file string) bool {
	matched, _ := path.Match(glob, path.Base(file))
	return matched || glob == ""
}

// trackedFile is an entry of Git's index.
type trackedFile struct {
	path                       string
	seconds, nanoseconds, size uint32
	digest                     []byte
}

func (f trackedFile) changed(disk Disk) bool {
	info := disk.Stat(f.path)
	if info == nil || !info.Mode().IsRegular() {
		return false
	}
	// Git writes a size of zero for a file that changed as it was indexed, to force a look at the content.
	if info.Size() != int64(f.size) && f.size != 0 {
		return true
	}
	if at := info.ModTime(); info.Size() == int64(f.size) && at.Unix() == int64(f.seconds) && at.Nanosecond() == int(f.nanoseconds) {
		return false
	}
	content := disk.Head(f.path, contentLimit)
	digest := sha1.Sum(append([]byte("blob "+strconv.Itoa(len(content))+"\x00"), content...)) //nolint:gosec // See the import.
	return !bytes.Equal(digest[:], f.digest)
}

func trackedBelow(disk Disk, target, glob string) []trackedFile {
	root := target
	for disk.Stat(path.Join(root, ".git")) == nil {
		if root == path.Dir(root) {
			return nil
		}
		root = path.Dir(root)
	}
	gitDir := path.Join(root, ".git")
	if linked, ok := strings.CutPrefix(strings.TrimSpace(string(disk.Head(gitDir, 4096))), "gitdir: "); ok {
		gitDir = Join(root, linked)
	}
	prefix := strings.TrimPrefix(target[len(root):], "/")
	var tracked []trackedFile
	readIndex(disk.Head(path.Join(gitDir, "index"), indexLimit), func(file trackedFile) bool {
		if (prefix == "" || Within(file.path, prefix)) && nameMatches(glob, file.path) {
			file.path = path.Join(root, file.path)
			tracked = append(tracked, file)
		}
		return len(tracked) < filesLimit
	})
	return tracked
}

// Join returns the clean, absolute form of a path that is named from dir.
func Join(dir, file string) string {
	if path.IsAbs(file) {
		return path.Clean(file)
	}
	if dir == "" {
		return path.Clean(file)
	}
	return path.Clean(dir + "/" + file) // path.Join would allocate twice.
}

// readIndex yields the regular files of an index in format 2, 3 or 4 (see gitformat-index).
// It stops at anything that it cannot read, which includes a repository that uses SHA-256.
func readIndex(index []byte, yield func(trackedFile) bool) {
	const header, fixed, extended, nameMask, regular = 12, 62, 0x4000, 0xfff, 0o10
	if len(index) < header || string(index[:4]) != "DIRC" {
		return
	}
	number := binary.BigEndian.Uint32
	compressed, name := number(index[4:]) == 4, ""
	for count, entry := number(index[8:]), index[header:]; count > 0 && len(entry) > fixed+2; count-- {
		flags, start, kept := binary.BigEndian.Uint16(entry[fixed-2:]), fixed, ""
		if flags&extended != 0 {
			start += 2
		}
		if compressed {
			dropped, width := indexVarint(entry[start:])
			if dropped > len(name) {
				return
			}
			kept, start = name[:len(name)-dropped], start+width
		}
		length := bytes.IndexByte(entry[start:], 0)
		if length < 0 || len(kept)+length != int(flags&nameMask) {
			return
		}
		name = kept + string(entry[start:start+length])
		if number(entry[24:])>>12 == regular && !yield(trackedFile{name, number(entry[8:]), number(entry[12:]), number(entry[36:]), entry[40:60]}) {
			return
		}
		size := start + length + 1
		if !compressed {
			size = (size + 7) &^ 7
		}
		entry = entry[min(size, len(entry)):]
	}
}

// indexVarint reads Git's variable-width number. Two bytes are enough for the length of a path.
func indexVarint(data []byte) (value, width int) {
	if data[0] < 0x80 || len(data) < 2 {
		return int(data[0]), 1
	}
	return (int(data[0]&0x7f)+1)<<7 | int(data[1]), 2
}
