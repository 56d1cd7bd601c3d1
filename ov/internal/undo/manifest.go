package undo

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/ov/internal/git"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/shared/dirs"
)

// row is a file or a folder as a snapshot saw it.
type row struct {
	Version
	// modified and changed are its mtime and ctime. The latter is zero if they are too recent to be trusted.
	modified, changed int64
	tracked           bool
}

// manifest holds rows by absolute path.
type manifest map[string]row

// loadManifest returns nil if there is none. One that is damaged costs only the reading of each file again.
func (s *Store) loadManifest() manifest {
	content, err := os.ReadFile(s.path(manifestFile))
	if err != nil {
		return nil
	}
	r := csv.NewReader(bytes.NewReader(content))
	r.FieldsPerRecord, r.ReuseRecord = 7, true
	rows := make(manifest, bytes.Count(content, []byte("\n")))
	for record, err := r.Read(); err == nil; record, err = r.Read() {
		number := func(i int) int64 {
			n, _ := strconv.ParseInt(record[i], 10, 64)
			return n
		}
		name, _ := strconv.Unquote(record[0])
		mode, _ := strconv.ParseUint(record[1], 10, 32)
		was := Version{Exists: true, Mode: fs.FileMode(mode), Size: number(2), Blob: record[3]}
		rows[s.Project+name] = row{was, number(4), number(5), record[6] == "true"}
	}
	return rows
}

func (s *Store) saveManifest(rows manifest) error {
	var content bytes.Buffer
	w := csv.NewWriter(&content)
	number := func(n int64) string { return strconv.FormatInt(n, 10) }
	for file, r := range rows {
		_ = w.Write([]string{ // A buffer cannot fail.
			strconv.Quote(file[len(s.Project):]), number(int64(r.Mode)), number(r.Size), r.Blob,
			number(r.modified), number(r.changed), strconv.FormatBool(r.tracked),
		})
	}
	w.Flush()
	return s.replace(manifestFile, content.Bytes())
}

// sighting is a path that is looked at, and what is there.
type sighting struct {
	file            string
	listed, tracked bool
	// info is nil if nothing is there, or if hidden says that it cannot be seen.
	info   fs.FileInfo
	hidden bool
}

// list looks at each file below dir that is neither ignored nor build output, and at their folders.
func (s *Store) list(ctx context.Context, dir string) ([]sighting, error) {
	records, err := []string(nil), errors.ErrUnsupported
	if dirs.IsRepository(dir) {
		records, err = listRepository(ctx, git.Repo{Dir: dir})
	}
	if _, gone := os.Stat(dir); statefile.Absent(gone) {
		return nil, nil
	}
	if err != nil {
		// The folder is no repository, or a broken one, so the store's is lent for the question.
		lent := git.Repo{Dir: dir, Env: append(s.objects().Env, "GIT_WORK_TREE=.")}
		if records, err = listFiles(ctx, lent, location.OutputFolders()); err != nil {
			return nil, err
		}
	}
	known := map[string]bool{dir: true}
	found := make([]sighting, 0, len(records))
	for _, record := range slices.Compact(records) {
		file := dir + "/" + strings.TrimSuffix(record[len("? "):], "/")
		found = append(found, sighting{file: file, listed: true, tracked: record[0] != '?'})
	}
	files := len(found)
	for _, f := range found[:files] {
		for parent := parentOf(f.file); !known[parent]; parent = parentOf(parent) {
			known[parent] = true
			found = append(found, sighting{file: parent, listed: true})
		}
	}
	lookAt(found)
	for _, f := range found[:files] {
		if f.info != nil && f.info.IsDir() && dirs.IsRepository(f.file) {
			nested, err := s.list(ctx, f.file)
			if err != nil {
				return nil, err
			}
			found = append(found, nested...)
		}
	}
	return found, nil
}

// listRepository takes a folder such as build for output only at the top, and only if nothing in it is tracked.
// Further down, the project's own ignore rules decide.
func listRepository(ctx context.Context, repo git.Repo) ([]string, error) {
	var atTop, source []string
	for _, name := range location.OutputFolders() {
		atTop = append(atTop, "/"+name)
	}
	records, err := listFiles(ctx, repo, atTop)
	for _, name := range location.OutputFolders() {
		prefix := "H " + name + "/"
		if slices.ContainsFunc(records, func(record string) bool { return strings.HasPrefix(record, prefix) }) {
			source = append(source, name)
		}
	}
	if len(source) == 0 {
		return records, err
	}
	more, err := listFiles(ctx, repo, nil, source...)
	return append(records, slices.DeleteFunc(more, func(record string) bool { return record[0] != '?' })...), err
}

// listFiles returns a record of a status letter and a name for each file, in some folders or else in all.
func listFiles(ctx context.Context, repo git.Repo, excluded []string, folders ...string) ([]string, error) {
	args := []string{"ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"}
	for _, name := range append(location.ToolFolders(), excluded...) {
		args = append(args, "--exclude="+name+"/")
	}
	out, err := repo.Ask(ctx, append(args, folders...)...)
	return git.Fields(out), err
}

// parentOf is filepath.Dir for a path that is already clean.
func parentOf(file string) string { return file[:strings.LastIndexByte(file, filepath.Separator)] }

func lookAt(all []sighting) {
	var group sync.WaitGroup
	for part := range slices.Chunk(all, len(all)/runtime.GOMAXPROCS(0)+256) {
		group.Go(func() {
			for i := range part {
				info, err := os.Lstat(part[i].file)
				part[i].hidden = err != nil && !statefile.Absent(err)
				if err == nil && info.Mode().Type()&^(fs.ModeSymlink|fs.ModeDir) == 0 {
					part[i].info = info
				}
			}
		})
	}
	group.Wait()
}
