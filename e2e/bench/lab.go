package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
)

// object is a JSON object.
type object = map[string]any

// lab is where one row is set up. It keeps the first error, so that a set-up reads as a list of steps.
type lab struct {
	*home
	source   source
	random   *rand.Rand
	err      error
	cleanups []func()
}

// home is a throw-away home directory with a project in it, and the whole environment that goes with it.
type home struct {
	programs, dir, project string
	env                    []string
}

func newLab(programs string, source source) *lab {
	l := &lab{source: source, random: rand.New(rand.NewPCG(3, 4))}
	l.moveHome(programs)
	l.rewritePrograms()
	return l
}

// moveHome makes a new home for the jobs that are built from now on.
func (l *lab) moveHome(programs string) {
	dir, err := os.MkdirTemp(programs, "home-")
	l.check(err)
	l.home = &home{programs: programs, dir: dir, project: filepath.Join(dir, "project")}
	l.env = []string{"HOME=" + dir, "PATH=" + programs + ":/usr/bin:/bin"}
	l.cleanups = append(l.cleanups, func() { os.RemoveAll(dir) })
	l.check(os.MkdirAll(l.project, 0o755))
	l.git("init", "--quiet")
}

func (l *lab) git(args ...string) {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = l.project, l.env
	l.check(cmd.Run())
}

func (l *lab) check(err error) { l.err = cmp.Or(l.err, err) }

func (l *lab) close() {
	for _, cleanup := range l.cleanups {
		cleanup()
	}
}

func (l *lab) job(argv ...string) job { return job{argv: argv, home: l.home} }

func (l *lab) ov(args ...string) job { return l.job(append([]string{"ov"}, args...)...) }

// do runs a job as a step of the set-up.
func (l *lab) do(j job) { l.check(j.check()) }

// write makes a file at a path relative to the project, and returns its absolute path.
func (l *lab) write(path, content string) string {
	path = filepath.Join(l.project, path)
	l.check(os.MkdirAll(filepath.Dir(path), 0o755))
	l.check(os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (l *lab) serve(handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	l.cleanups = append(l.cleanups, server.Close)
	return server.URL
}

// json writes one line as JavaScript does, with no escapes for HTML.
func (l *lab) json(value any) string {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	l.check(encoder.Encode(value))
	return line.String()
}

// envelope is a hook's input, with the fields that every event has.
func (l *lab) envelope(event string, fields object) string {
	all := object{
		"session_id":      "299bca1c-93a9-4c57-885c-9c632ed6cfd2",
		"transcript_path": filepath.Join(l.project, transcriptFile),
		"cwd":             l.project,
		"permission_mode": "default",
		"hook_event_name": event,
	}
	maps.Copy(all, fields)
	return l.json(all)
}

// randomText returns n letters and digits.
func (l *lab) randomText(n int) string {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	text := make([]byte, n)
	for i := range text {
		text[i] = alphabet[l.random.IntN(len(alphabet))]
	}
	return string(text)
}

// token makes up a credential.
func (l *lab) token() string { return "ghp_" + l.randomText(36) }
