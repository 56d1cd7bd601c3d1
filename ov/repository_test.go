package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/runtime/guard"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
)

// An agent that works on ov under ov must be able to write each of its files:
// none holds a credential or a redaction marker.
func TestEveryFileOfTheRepositoryCanBeWritten(t *testing.T) {
	place, checked := event.Place{Dir: t.TempDir()}, 0
	options := hookcmd.Defaults()
	options.Guards = hookcmd.Secrets | hookcmd.Redact
	err := filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains([]string{"../.git", "../bin", "../dist"}, path) {
			return fs.SkipDir
		}
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		write := facts.Of(event.NewWrite(place, "file", string(content)))
		for _, v := range guard.Check(write, guard.Settings{Options: options}) {
			t.Errorf("%s: %s", path, v.Rule)
		}
		checked++
		return nil
	})
	if err != nil || checked < 100 {
		t.Errorf("checked %d files: %v", checked, err)
	}
}
