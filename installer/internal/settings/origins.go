package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/ov-guard/ov/installer/internal/rewrite"
	"github.com/ov-guard/ov/shared/dirs"
)

const originsVersion = 1

// origins is the record by which an uninstall removes what an install made, and no more.
// Only empty things are ever removed, so a lost or stale record costs nothing but tidiness.
type origins struct {
	Version int `json:"version"`
	// Made is true for each file and folder that ov made, and false for a file that it found blank.
	Made map[string]bool `json:"made"`
}

func originsPath(home dirs.Home) string { return filepath.Join(home.State(), "installed.json") }

// parseOrigins takes a damaged record, and a newer one, for one that knows nothing.
func parseOrigins(content []byte) origins {
	var o origins
	if json.Unmarshal(content, &o) != nil || o.Version != originsVersion || o.Made == nil {
		return origins{Version: max(o.Version, originsVersion), Made: map[string]bool{}}
	}
	return o
}

func isBlank(content []byte) bool {
	text := string(bytes.TrimSpace(content))
	return text == "" || text == "{}"
}

// goesWhenBlank reports whether the file is to be removed once it holds nothing.
func (f File) goesWhenBlank(home dirs.Home) bool {
	content, _ := rewrite.Read(originsPath(home))
	made, known := parseOrigins(content).Made[f.Path]
	return (made || !known && f.Disposable) && !rewrite.IsLink(f.Path)
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// missingOnTheWayTo lists what would be made by writing a file: the file, and its folders.
func missingOnTheWayTo(path string) (missing []string) {
	for ; isMissing(path); path = filepath.Dir(path) {
		missing = append(missing, path)
	}
	return missing
}

// noteWrite records what a write of a file has made. After a removal it takes away the folders that ov made
// for the file, and with the last of them the record itself.
func noteWrite(home dirs.Home, path string, made []string, wasBlank bool) {
	if home == "" {
		return
	}
	record := originsPath(home)
	ownFolders := missingOnTheWayTo(filepath.Dir(record))
	var o origins
	_ = rewrite.File(record, 0o600, func(old []byte) ([]byte, error) {
		o = parseOrigins(old)
		o.add(path, made, wasBlank)
		switch {
		case o.Version > originsVersion || old == nil && len(o.Made) == 0:
			return nil, nil
		case o.onlyLeadsTo(record):
			return []byte{}, nil
		}
		for _, folder := range ownFolders {
			o.Made[folder] = true
		}
		return json.Marshal(o)
	})
	o.removeFoldersAbove(record)
}

func (o origins) add(path string, made []string, wasBlank bool) {
	if wasBlank {
		o.Made[path] = false
	}
	for _, created := range made {
		o.Made[created] = true
	}
	if content, err := rewrite.Read(path); err == nil && isBlank(content) {
		delete(o.Made, path)
		o.removeFoldersAbove(path)
	}
}

// removeFoldersAbove removes the folders around a path for as long as they are ov's making, and empty.
func (o origins) removeFoldersAbove(path string) {
	for dir := filepath.Dir(path); o.Made[dir]; dir = filepath.Dir(dir) {
		if syscall.Rmdir(dir) != nil && !isMissing(dir) {
			return
		}
		delete(o.Made, dir)
	}
}

// onlyLeadsTo reports whether the record holds nothing but folders around a path.
func (o origins) onlyLeadsTo(path string) bool {
	for known := range o.Made {
		if !strings.HasPrefix(path, known+string(filepath.Separator)) {
			return false
		}
	}
	return true
}
