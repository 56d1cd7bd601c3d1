package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// writeProject commits many small files, leaves one changed, and takes the first snapshot.
func (l *lab) writeProject(files int) {
	for i := range files {
		l.write(fmt.Sprintf("src/%d/%d.go", i/50, i), l.source.text[i*20:][:500])
	}
	l.git("add", ".")
	l.git("-c", "user.name=dev", "-c", "user.email=dev@example.com", "-c", "gc.auto=0", "commit", "-qm", "all")
	time.Sleep(time.Second) // Git reads again each file that is as new as its index.
	l.git("status")
	l.do(l.prompt("Go on."))
	l.do(l.ov("undo", "--list"))
	l.write("src/0/0.go", "changed\n")
}

func undoRows() (rows []row) {
	for _, files := range []int{1000, 10_000, 100_000} {
		beside := func(name string, first func(*lab) job, targets ...target) row {
			return row{fmt.Sprintf("Undo, %s, %d files", name, files), func(l *lab) []job {
				l.writeProject(files)
				return []job{first(l), l.job("git", "status").as("git status")}
			}, targets}
		}
		before := func(command string) func(*lab) job {
			return func(l *lab) job { return l.beforeBash(command) }
		}
		rows = append(rows,
			beside("before `git reset --hard`", before("git reset --hard"), timesPeer(1.5, "beside")),
			beside("before `rm -rf src`", before("rm -rf src"), timesPeer(1.5, "beside")),
			beside("before `make`", before("make")),
			beside("the background snapshot", func(l *lab) job {
				return l.ov("undo", "--list").after(l.beforeBash("make").check)
			}),
		)
	}
	return rows
}

// forgetCalls removes the notes of calls that never ran, as the hook after each would have.
func (h *home) forgetCalls() error {
	notes, err := filepath.Glob(filepath.Join(h.dir, ".local/state/ov/undo/*/open/*"))
	for _, note := range notes {
		err = errors.Join(err, os.Remove(note))
	}
	return err
}
