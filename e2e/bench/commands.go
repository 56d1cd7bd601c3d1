package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func scanRows() []row {
	tree := func(name string, path func(*lab) string, targets ...target) row {
		return row{"`ov scan`, " + name, func(l *lab) []job {
			path := path(l)
			return []job{
				l.ov("scan", path).finding(),
				l.job("gitleaks", "dir", "--no-banner", path).finding(),
				l.job("betterleaks", "dir", "--no-banner", path).finding(),
			}
		}, targets}
	}
	return []row{
		tree("one 2 KB file", func(l *lab) string { return l.write("main.go", l.source.first(2*kb)) }),
		tree("Go's source tree", func(l *lab) string { return l.source.tree }, faster(5)),
		alone("`ov scan -`, 100 MB", func(l *lab) job { return l.ov("scan", "-").fed(l.source.first(100 * mb)) }),
		alone("`ov scan --staged`, 20 files", func(l *lab) job {
			for i := range 20 {
				l.write(fmt.Sprintf("file%d.go", i), l.source.text[i*10*kb:][:10*kb])
			}
			l.git("add", ".")
			return l.ov("scan", "--staged")
		}),
		alone("`ov scan`, 20 findings in the baseline", func(l *lab) job {
			for i := range 20 {
				l.write(fmt.Sprintf("file%d.py", i), fmt.Sprintf("token = %q\n", l.token()))
			}
			l.do(l.ov("scan", "--write-baseline"))
			return l.ov("scan")
		}),
	}
}

// storeSecrets fills the project's vault. A throw-away home has no keychain, so its key is in a file.
func (l *lab) storeSecrets(count int) (last string) {
	var dotenv strings.Builder
	for i := range count {
		last = l.randomText(40)
		fmt.Fprintf(&dotenv, "SERVICE_%d_TOKEN=%s\n", i, last)
	}
	l.do(l.ov("vault", "import", l.write("../secrets.env", dotenv.String())))
	return last
}

func vaultRows() []row {
	const size = 200 * mb
	run := func(name string, secrets int) row {
		return row{"`ov run`, " + name, func(l *lab) []job {
			l.storeSecrets(secrets)
			return []job{l.ov("run", "--", "empty"), l.job("empty").as("the command alone")}
		}, []target{adds(10)}}
	}
	withVault := func(name string, secrets int, command func(*lab) job) row {
		return alone(fmt.Sprintf("%s, %d secrets", name, secrets), func(l *lab) job {
			l.storeSecrets(secrets)
			return command(l)
		})
	}
	set := func(l *lab) job { return l.ov("vault", "generate", "--overwrite", "SERVICE_0_TOKEN") }
	list := func(l *lab) job { return l.ov("vault", "list").wanting("SERVICE_999_TOKEN") }
	return []row{
		run("1 secret", 1),
		run("50 secrets", 50),
		alone("`ov run`, masking 200 MB for 50 secrets", func(l *lab) job {
			output := l.storeSecrets(50) + "\n" + l.source.first(size)
			return l.ov("run", "--", "cat", l.write("output.txt", output)).wanting(`^\[REDACTED`)
		}, throughput(500, size)),
		withVault("`ov vault generate`", 10, set),
		withVault("`ov vault generate`", 1000, set),
		withVault("`ov vault list`", 1000, list),
	}
}

// writeLog makes a log by repeating one real record.
func (l *lab) writeLog(records int) {
	l.do(l.beforeWrite(l.token()).wanting(denial))
	logs, err := filepath.Glob(filepath.Join(l.dir, ".local/state/ov/*.jsonl"))
	l.check(err)
	for _, path := range logs {
		record, err := os.ReadFile(path)
		l.check(err)
		l.check(os.WriteFile(path, []byte(strings.Repeat(string(record), records)), 0o600))
	}
}

// writeServer makes an MCP server's package from real JavaScript: the peer's own.
func (l *lab) writeServer() string {
	program, err := filepath.EvalSymlinks(filepath.Join(l.programs, "cc-safety-net"))
	l.check(err)
	server := filepath.Dir(l.write("server/package.json", `{"name":"server","version":"1.0.0"}`))
	l.check(os.CopyFS(filepath.Join(server, "dist"), os.DirFS(filepath.Join(program, "../.."))))
	return server
}

func commandRows() []row {
	plain := func(args ...string) row {
		return alone("`ov "+args[0]+"`", func(l *lab) job { return l.ov(args...) })
	}
	install := func(l *lab) job { return l.ov("hook", "install", "claude-code", "--allow-root") }
	return []row{
		plain("version"),
		plain("check", shortCommand),
		plain("rules"),
		plain("detectors"),
		alone("`ov check --replay`, 50 MB", func(l *lab) job {
			return l.ov("check", "--replay", l.writeTranscript(50*mb, 20))
		}),
		alone("`ov hook install`", func(l *lab) job {
			fresh := install(l).wanting("Installed")
			fresh.reset = func() error { return os.RemoveAll(filepath.Join(l.dir, ".claude")) }
			return fresh
		}),
		alone("`ov doctor`, which starts the clients", func(l *lab) job {
			l.do(install(l))
			return l.ov("doctor").finding().wanting("canary")
		}),
		alone("`ov log`, 10 records", func(l *lab) job {
			l.writeLog(10)
			return l.ov("log").wanting("deny")
		}),
		alone("`ov log --summary`, 10,000 records", func(l *lab) job {
			l.writeLog(10_000)
			return l.ov("log", "--summary").wanting("10,?000")
		}),
		alone("`ov allow`, 10,000 records", func(l *lab) job {
			l.writeLog(10_000)
			return l.ov("allow")
		}),
		alone("`ov mcp scan`, a package of JavaScript", func(l *lab) job {
			return l.ov("mcp", "scan", "--rescan", "--no-osv", l.writeServer()).finding()
		}, within(1000)),
		alone("`ov mcp serve`, start and exit", func(l *lab) job { return l.ov("mcp", "serve") }),
	}
}
