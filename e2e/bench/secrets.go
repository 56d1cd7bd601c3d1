package main

import (
	"fmt"
	"strings"
)

// knownRows time a call in a project with 200 known values, beside the same call in one with none.
func knownRows() []row {
	beside := func(name string, call func(*lab) job, targets ...target) row {
		return row{name, func(l *lab) []job {
			without := call(l).as("with none")
			l.moveHome(l.programs)
			var dotenv strings.Builder
			var value string
			for i := range 200 {
				value = "plum-" + strings.ToLower(l.randomText(8)) + "-harbor"
				fmt.Fprintf(&dotenv, "SERVICE_%d_PASSWORD=%s\n", i, value)
			}
			l.write(".env", dotenv.String())
			l.do(l.afterBash("saw " + value).wanting("SERVICE_199_PASSWORD"))
			return []job{call(l), without}
		}, targets}
	}
	return []row{
		beside("200 known values, small call", func(l *lab) job { return l.beforeBash(readingCommand) }, adds(0.5)),
		beside("200 known values, result 1 MiB", func(l *lab) job { return l.afterRead(l.source.first(mib)) }),
	}
}

// commitRows time the guard of a commit that holds nothing, beside Git's own look at the same work tree.
func commitRows() []row {
	return []row{{"Clean commit, 3 of 5,000 files", func(l *lab) []job {
		text := l.source.first(2 * kb)
		name := func(i int) string { return fmt.Sprintf("src/%d/%d.go", i%100, i) }
		for i := range 5000 {
			l.write(name(i), text)
		}
		l.git("add", ".")
		l.git("-c", "user.name=b", "-c", "user.email=b@example.com", "commit", "-m", "first")
		for i := range 3 {
			l.write(name(i), text+"\n// changed\n")
		}
		status := l.job("git", "status").wanting("modified").as("git status")
		commit := l.beforeBash("git add -A && git commit -m x")
		commit.argv = append(commit.argv, "--guards", "secrets,files,commands") // Snapshots have rows of their own.
		return []job{commit, status}
	}, nil}}
}
