package undo_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ov-guard/ov/ov/internal/undo"
	"github.com/ov-guard/ov/shared/dirs"
)

// wrapGit has a script run before each command that stores content, for as long as the file ../fault is there.
func (p *project) wrapGit(script string) {
	actual, err := exec.LookPath("git")
	p.must(err)
	p.sh("mkdir ../bin; touch ../fault")
	wrapper := fmt.Sprintf(`#!/bin/sh
		case $* in *fast-import*) if [ -e ~/fault ]; then %s; fi; esac
		exec %s "$@"`, script, actual)
	p.must(os.WriteFile(filepath.Join(p.home, "bin", "git"), []byte(wrapper), 0o755))
	p.env = append(p.env, "PATH="+filepath.Join(p.home, "bin")+":"+os.Getenv("PATH"))
}

func TestAFullDisk(t *testing.T) {
	p := newProject(t, committed+drafts)
	whole := p.tree(p.dir)
	p.wrapGit("trap '' XFSZ; ulimit -f 0") // Git can make files, and write nothing to them.

	said := p.prompt() + p.before("make") + p.after("make") + p.before("make") + p.prompt()
	if count := strings.Count(said, "cannot save snapshots"); count != 1 {
		t.Errorf("told %d times: %s", count, said)
	}
	p.wantAsk("rm src/app.js", "cannot-save")
	p.wantPass("rm README.md")

	p.sh("rm ../fault")
	p.ov("undo", "--list")
	p.call("rm src/app.js")
	p.ov("undo", "--yes")
	p.wantTree(p.dir, whole)
}

func TestAStoreThatCannotBeMade(t *testing.T) {
	p := newProject(t, committed+drafts+"; mkdir -p ../.local/state/ov; touch ../.local/state/ov/undo")
	p.contains(p.prompt(), "cannot save snapshots")
	if said := p.prompt() + p.script("true"); said != "" {
		t.Errorf("told again: %s", said)
	}
	p.wantAsk("echo >src/app.js", "cannot-save")
}

func TestAKilledSnapshotIsTakenAgain(t *testing.T) {
	p := newProject(t, committed+drafts)
	whole := p.tree(p.dir)
	p.wrapGit("rm ~/fault; kill -9 $PPID") // Its parent is the background process that this test started.
	p.prompt()
	p.script("test ! -e ../fault; rm -r src")
	p.ov("undo", "--yes")
	p.wantTree(p.dir, whole)
}

func TestTheProjectsGarbageCollection(t *testing.T) {
	p := newProject(t, committed+drafts+"; git add .; git commit -qm drafts")
	whole := p.tree(p.dir)
	p.prompt()
	p.script("git reset -q --hard HEAD~1; git reflog expire --expire=now --all; git gc -q --prune=now")
	p.ov("undo", "--yes")
	p.wantTree(p.dir, whole)
}

func TestParallelSessions(t *testing.T) {
	const sessions = 6
	p := newProject(t, committed+"; for n in 0 1 2 3 4 5; do echo $n >file$n; done")
	whole := p.tree(p.dir)
	var group sync.WaitGroup
	for i := range sessions {
		own := *p
		own.session = fmt.Sprint(i)
		group.Go(func() {
			own.prompt()
			own.call(fmt.Sprint("rm file", i))
		})
	}
	group.Wait()
	list := p.ov("undo", "--list")
	for i := range sessions {
		p.contains(list, fmt.Sprintf("rm file%d  deleted file%[1]d\n", i))
		p.ov("undo", fmt.Sprint(i+1), "--yes")
	}
	p.wantTree(p.dir, whole)
}

func TestPruning(t *testing.T) {
	p := newProject(t, "for n in 1 2 3; do echo version $n >file$n; done; echo current >kept; mkdir ../other")
	other := *p
	other.dir = filepath.Join(p.home, "other")
	other.prompt()
	other.ov("undo", "--list")
	p.prompt()
	for i := range 3 {
		p.call(fmt.Sprint("rm file", i+1))
	}
	p.contains(p.stored(), "version 1")
	store := undo.At(dirs.Home(p.home), p.dir)

	p.must(store.Prune(t.Context(), time.Now(), int64(len("version 3\n"))))
	if strings.Contains(p.stored(), "version 1") {
		t.Error("what does not fit is still stored")
	}
	p.ov("undo", "2", "--yes")

	p.must(store.Prune(t.Context(), time.Now().AddDate(0, 0, 8), 1<<20))
	if strings.Contains(p.stored(), "version 3") {
		t.Error("what is too old is still stored")
	}
	p.contains(other.ov("undo", "--list"), "no snapshots")
	p.script("rm kept")
	p.ov("undo", "--yes")
	p.contains(p.sh("cat kept file2"), "current\nversion 2")
}

func TestStoredFormat(t *testing.T) {
	p := newProject(t, "echo draft >notes")
	p.call("rm notes")
	p.ov("undo", "--list")
	entry, err := os.ReadFile("testdata/v1-entry.json")
	p.must(err)
	files, _ := filepath.Glob(p.stores() + "/*/entries/1.json")
	p.must(os.WriteFile(files[0], []byte(strings.ReplaceAll(string(entry), "PROJECT", p.dir)), 0o600))
	p.ov("undo", "--yes")
	p.contains(p.sh("ls -l old; cat old"), "-rw-r-----", "draft")

	p.sh(`echo '{"version": 2}' | tee ` + p.stores() + `/*/store.json`)
	out, _ := p.try("undo")
	p.contains(out, "newer format")
}

func TestADamagedHeaderLosesNothing(t *testing.T) {
	p := newProject(t, "echo draft >notes")
	p.call("rm notes")
	p.ov("undo", "--list")
	p.sh(`echo '{"vers' | tee ` + p.stores() + `/*/store.json`)
	p.script("true")
	p.ov("undo", "--yes")
	p.contains(p.sh("cat notes"), "draft")
}

func TestADenialThatIsLiftedCoversWhatCannotBeSaved(t *testing.T) {
	p := newProject(t, committed+drafts+"; mkdir -p ../.local/state/ov; touch ../.local/state/ov/undo")
	p.sh(`printf 'version = 1\n[[rule]]\nid = "r"\naction = "deny"\ncommand = "rm *"\n' >.ov.toml`)
	p.contains(p.before("rm src/app.js"), `"deny"`)
	p.contains(p.ov("allow"), "(r, cannot-save)")
	p.wantPass("rm src/app.js")
}

func TestAToolThatFindsAndReplacesIsWatched(t *testing.T) {
	p := newProject(t, "echo draft >notes")
	call := func() object { return object{"tool_name": "mcp__ide__find_and_replace", "tool_input": object{}} }
	p.hook("pre-tool-use", "PreToolUse", call())
	p.sh("echo other >notes")
	p.ov("undo", "--yes")
	p.contains(p.sh("cat notes"), "draft")
}

func TestARepeatedCallKeepsTheCopyThatMatters(t *testing.T) {
	p := newProject(t, committed+"; mkdir ignored; echo first >ignored/notes.txt")
	p.prompt()
	const command = "make >ignored/notes.txt"
	p.wantPass(command)
	p.hook("pre-tool-use", "PreToolUse", p.bash(command))
	p.sh("echo second >ignored/notes.txt") // The call fails half way, and no hook hears of it.
	p.hook("pre-tool-use", "PreToolUse", p.bash(command))
	p.after(command)
	p.ov("undo", "--yes")
	if got := p.sh("cat ignored/notes.txt"); got != "first\n" {
		t.Errorf("undo gave %q", got)
	}
}
