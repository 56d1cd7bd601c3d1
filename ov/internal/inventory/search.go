package inventory

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/shared/dirs"
)

// The bounds of the search for credential files, which goes nearest first.
const (
	// searchPatience and maxFiles keep a huge tree from making every call time out.
	searchPatience = time.Second
	maxFiles       = 500
	// smallProject is a number of names.
	smallProject = 3_000
	// nearFolders is how many are watched beside those that have a credential file.
	nearFolders = 16
)

// search looks through the project and the home.
func (x *fileIndex) search() {
	at := x.inv.at
	if at.Project != "" {
		everywhere := func(string) bool { return true }
		x.Searched = x.walk(at.Project, everywhere)
		if x.Main = dirs.MainWorktree(at.Project); x.Main != "" && dirs.IsRepository(x.Main) {
			x.Searched += x.walk(x.Main, everywhere)
		}
	}
	if at.Home == "" {
		return
	}
	for i, name := range sensitive.HomeLogins() {
		if path := filepath.Join(string(at.Home), name); i < sensitive.UsualLogins || stampOf(path) != "" {
			x.add(path)
		}
	}
}

// watch lists again the watched folders that have changed, and below them what has changed since.
func (x *fileIndex) watch() {
	stored, err := os.Stat(x.path())
	isNew := func(dir string) bool {
		info, statErr := os.Stat(dir)
		return err != nil || statErr == nil && info.ModTime().After(stored.ModTime().Add(-clockTick))
	}
	for _, f := range slices.Clone(x.Folders) {
		if stampOf(f.Path) != f.Stamp {
			x.watchFolder(f.Path)
			x.walk(f.Path, isNew)
		}
	}
	dir := x.inv.at.Dir
	if location.Within(dir, x.inv.at.Project) && x.folderIndex(dir) < 0 {
		x.watchFolder(dir)
		x.walk(dir, func(string) bool { return false })
	}
}

// walk adds the credential files in root and in the folders below it that enter accepts. It returns the names seen.
func (x *fileIndex) walk(root string, enter func(dir string) bool) (seen int) {
	// An agent that is started in the home directory, above it or in /tmp has no project to sweep.
	deep := !location.Within(string(x.inv.at.Home), root) && root != "/"
	deep = deep && !dirs.IsCommunal(root)
	start := time.Now()
	for queue := []string{root}; len(queue) > 0; queue = queue[1:] {
		if len(x.Files) >= maxFiles || time.Since(start) > searchPatience {
			return max(seen, smallProject)
		}
		dir := queue[0]
		if len(x.Folders) < nearFolders || x.folderIndex(dir) >= 0 {
			x.watchFolder(dir)
		}
		entries, _ := os.ReadDir(dir) // What cannot be listed cannot be read by the agent either.
		seen += len(entries)
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			if !entry.IsDir() {
				x.consider(path)
			} else if deep && mayHoldSecrets(entry.Name()) && enter(path) {
				queue = append(queue, path)
			}
		}
	}
	return seen
}

// mayHoldSecrets leaves out what tools make, what others wrote and what tests make up.
func mayHoldSecrets(folder string) bool {
	switch folder {
	case ".git", "vendor", "site-packages", "worktrees", "testdata", "fixtures", "__fixtures__":
		return false
	}
	return !location.GeneratedPattern(folder)
}

// consider adds a file of the project's if its name says that it may hold credentials.
func (x *fileIndex) consider(path string) {
	if x.rootOf(path) == "" {
		return
	}
	named := !sensitive.SourceCode(path) && sensitive.CredentialOdds(path) > sensitive.Unlikely
	if named || x.inv.Added != nil && x.inv.Added(path) {
		x.add(path)
		if dir := filepath.Dir(path); x.folderIndex(dir) < 0 {
			x.watchFolder(dir)
		}
	}
}

// rootOf returns the work tree of the project's that holds a path, or "".
func (x *fileIndex) rootOf(path string) string {
	for _, root := range []string{x.inv.at.Project, x.Main} {
		if root != "" && location.Within(path, root) {
			return root
		}
	}
	return ""
}

func (x *fileIndex) folderIndex(dir string) int {
	return slices.IndexFunc(x.Folders, func(f folder) bool { return f.Path == dir })
}

func (x *fileIndex) watchFolder(dir string) {
	now := folder{dir, settledStamp(dir)}
	if i := x.folderIndex(dir); i < 0 {
		x.Folders, x.changed = append(x.Folders, now), true
	} else if x.Folders[i] != now {
		x.Folders[i], x.changed = now, true
	}
}
