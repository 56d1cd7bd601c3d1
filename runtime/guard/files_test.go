//go:build unix

package guard_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ov-guard/ov/shared/verdict"
)

func (w workplace) want(t *testing.T, rule, example string) {
	t.Helper()
	if got := verdict.Strictest(check(w.call(t, example, ruleGuards))).Rule; got != rule {
		t.Errorf("%s: the rule is %q, want %q", example, got, rule)
	}
}

// Nothing writes to the pipes, so a guard that opened one would never return.
func TestPipesAndLinkLoopsDoNotBlock(t *testing.T) {
	w := newWorkplace(t)
	must(t, syscall.Mkfifo(filepath.Join(w.project, "pipe.pem"), 0o600))
	must(t, os.Symlink("/dev/zero", filepath.Join(w.project, "zero.key")))
	must(t, os.Symlink("loop.pem", filepath.Join(w.project, "loop.pem")))
	examples := []string{
		"Read pipe.pem", "cat pipe.pem/* zero.key", "cat loop.pem", "rm -rf pipe.pem/*", "grep -r x pipe.pem",
	}
	for _, example := range examples {
		w.want(t, "", example)
	}
}

func TestADanglingLinkIsFollowed(t *testing.T) {
	w := newWorkplace(t)
	must(t, os.Symlink("/etc/not-there-yet.conf", filepath.Join(w.project, "new.conf")))
	w.want(t, "system-edit", "Write new.conf")
}

func TestAHomeBehindALinkIsKnownByBothNames(t *testing.T) {
	w := newWorkplace(t)
	actual := w.home
	w.home = filepath.Join(t.TempDir(), "link")
	w.project = filepath.Join(w.home, "project")
	must(t, os.Symlink(actual, w.home))
	w.want(t, "wipe-home", "rm -rf "+actual)
	w.want(t, "wipe-project", "rm -rf "+actual+"/project")
	w.want(t, "delete-unsaved", "rm -rf src")
	w.want(t, "", "rm -rf dist lib/old")
}

func TestAWritesDestinationIsJudgedByNameAlone(t *testing.T) {
	w := newWorkplace(t)
	w.want(t, "show-credential-file", "Read certs/bundle.pem")
	w.want(t, "", "Write certs/bundle.pem")
}

func TestPolicyAddsCredentialFiles(t *testing.T) {
	w := newWorkplace(t)
	must(t, os.Symlink("customers.csv", filepath.Join(w.project, "list")))
	for _, example := range []string{"cat customers.csv", "Read list", "rm customers.csv"} {
		c := w.call(t, example, ruleGuards)
		layers := map[string]string{"customers.csv": "user"}
		c.AddedCredential = func(path string) string { return layers[filepath.Base(path)] }
		if v := verdict.Strictest(check(c)); v.Guard != "files" || v.Layer != "user" {
			t.Errorf("%s: got %+v", example, v)
		}
	}
}

func TestUncommittedChangesAreFoundInEveryIndexFormat(t *testing.T) {
	w := newWorkplace(t)
	legacy := filepath.Join(w.project, "lib/old/legacy.js")
	content, err := os.ReadFile(legacy)
	must(t, err)
	w.git(t, "add", "--intent-to-add", "debug.log") // an entry with extended flags
	for i, version := range []string{"3", "4"} {
		w.git(t, "update-index", "--index-version", version)
		must(t, os.WriteFile(legacy, content, 0o600))
		must(t, os.Chtimes(legacy, time.Time{}, time.Unix(int64(i), 0)))
		w.want(t, "", "git restore lib")
		must(t, os.WriteFile(legacy, []byte(strings.ToUpper(string(content))), 0o600))
		w.want(t, "git-discard-file", "git restore lib")
	}
}

func TestMovedSettingsAreGuarded(t *testing.T) {
	w := newWorkplace(t)
	c := w.call(t, "Write ~/work-profile/settings.json", ruleGuards)
	c.Environ = []string{"CLAUDE_CONFIG_DIR=" + w.home + "/work-profile/"}
	if v := verdict.Strictest(check(c)); v.Rule != "ov-weaken" {
		t.Errorf("got %+v", v)
	}
	w.want(t, "", "Write ~/work-profile/settings.json")
}
