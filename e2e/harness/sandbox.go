package harness

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"encoding/pem"
	"errors"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ov-guard/ov/e2e/internal/toolcache"
)

// Sandbox is one user's machine: an empty home directory with a Git project in it.
// Its methods fail the test on any error.
type Sandbox struct {
	// Home is $HOME and Project is ~/project. Dir is where commands run, at first Project.
	Home, Project, Dir string
	// Bin is first on PATH, and holds this sandbox's ov, claude and mcpdemo.
	Bin string
	// Env is the whole environment of every command. Nothing in it is inherited.
	Env map[string]string
	// Version is the client's.
	Version string

	t    *testing.T
	root string
	// launcher, if set, is the start of every command line.
	launcher []string
	random   *rand.Rand
}

// New returns a sandbox with the pinned client.
func New(t *testing.T) *Sandbox {
	t.Helper()
	return newSandbox(t, clientVersions()[0])
}

// EachClient runs a scenario on the pinned client and on the oldest, in parallel subtests.
func EachClient(t *testing.T, scenario func(t *testing.T, s *Sandbox)) {
	t.Helper()
	for _, version := range clientVersions() {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			scenario(t, newSandbox(t, version))
		})
	}
}

func newSandbox(t *testing.T, version string) *Sandbox {
	t.Helper()
	workspace := os.Getenv(workspaceVariable)
	s := &Sandbox{t: t, Version: version, random: rand.New(rand.NewChaCha8(sha256.Sum256([]byte(t.Name()))))}
	var err error
	s.root, err = os.MkdirTemp(workspace, "")
	s.must(err)
	t.Cleanup(s.close)
	s.must(os.Chmod(s.root, 0o755))
	s.Home, s.Bin = filepath.Join(s.root, "home"), filepath.Join(s.root, "bin")
	s.Project = filepath.Join(s.Home, "project")
	s.Dir = s.Project
	s.Env = map[string]string{
		"HOME":   s.Home,
		"PATH":   s.Bin + ":/usr/bin:/bin",
		"TMPDIR": filepath.Join(s.root, "tmp"),
		"SHELL":  "/bin/bash",
		"LANG":   "C.UTF-8",

		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
		// Newer clients would otherwise hide some tools until the model searches for them.
		"ENABLE_TOOL_SEARCH": "false",
	}
	for _, dir := range []string{s.Project, s.Bin, s.Env["TMPDIR"]} {
		s.must(os.MkdirAll(dir, 0o755))
	}
	for _, program := range []string{"ov", "mcpdemo"} {
		s.must(os.Link(filepath.Join(workspace, program), filepath.Join(s.Bin, program)))
	}
	client, err := toolcache.ClaudeCode(version)
	s.must(err)
	s.must(os.Symlink(client, filepath.Join(s.Bin, "claude")))

	s.Write("~/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n")
	s.Run("git", "init", "--quiet")
	return s
}

func (s *Sandbox) close() {
	// A guard that panics fails closed, which a test for a leak would take for success.
	if log, _ := os.ReadFile(s.Path("~/.local/state/ov/log.jsonl")); bytes.Contains(log, []byte(`"scan_failed"`)) {
		s.t.Error("ov logged scan_failed")
	}
	remove(s.root)
}

func (s *Sandbox) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// Path makes a path absolute: "~/x" is under Home, and any other relative one under Project.
// Every method that takes a path reads it so.
func (s *Sandbox) Path(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(s.Home, rest)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.Project, path)
}

// Write makes a file and its folders, and returns its absolute path. A script, which starts with "#!", can be run.
func (s *Sandbox) Write(path, content string) string {
	s.t.Helper()
	path = s.Path(path)
	mode := fs.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
		// A child that another test forks meanwhile would hold the file open, and it could not be run.
		syscall.ForkLock.RLock()
		defer syscall.ForkLock.RUnlock()
	}
	s.must(os.MkdirAll(filepath.Dir(path), 0o755))
	s.must(os.WriteFile(path, []byte(content), mode))
	return path
}

// WriteJSON is Write for a value as JSON.
func (s *Sandbox) WriteJSON(path string, value any) string {
	s.t.Helper()
	text, err := json.MarshalIndent(value, "", "  ")
	s.must(err)
	return s.Write(path, string(text)+"\n")
}

// Read returns a file's content.
func (s *Sandbox) Read(path string) string {
	s.t.Helper()
	content, err := os.ReadFile(s.Path(path))
	s.must(err)
	return string(content)
}

// Exists reports whether there is anything at path.
func (s *Sandbox) Exists(path string) bool {
	_, err := os.Lstat(s.Path(path))
	return err == nil
}

// FilesHolding lists the files under dir that hold the text.
func (s *Sandbox) FilesHolding(dir, text string) []string {
	s.t.Helper()
	var paths []string
	s.must(filepath.WalkDir(s.Path(dir), func(path string, entry fs.DirEntry, err error) error {
		var content []byte
		if err == nil && entry.Type().IsRegular() {
			content, err = os.ReadFile(path)
		}
		if bytes.Contains(content, []byte(text)) {
			paths = append(paths, path)
		}
		if errors.Is(err, fs.ErrNotExist) && path != s.Path(dir) {
			return nil // A process in the background has removed it.
		}
		return err
	}))
	return paths
}

// CopyFromRepository copies a folder of the checkout, which the sandbox's user
// may be unable to enter, to path, and returns that path made absolute.
func (s *Sandbox) CopyFromRepository(dir, path string) string {
	s.t.Helper()
	repository, err := toolcache.Repository()
	s.must(err)
	s.must(os.CopyFS(s.Path(path), os.DirFS(filepath.Join(repository, dir))))
	return s.Path(path)
}

// Need puts one of this machine's programs on the sandbox's PATH and returns where it really is.
func (s *Sandbox) Need(program string) string {
	s.t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		s.t.Fatalf("this scenario needs %s; install it", program)
	}
	s.must(os.Symlink(path, filepath.Join(s.Bin, program)))
	return path
}

// Serve starts a mock on loopback for the rest of the test, and returns its URL.
func (s *Sandbox) Serve(handler http.Handler) string {
	server := httptest.NewServer(handler)
	s.t.Cleanup(server.Close)
	return server.URL
}

// ServeTLS is Serve over HTTPS. The named variable leads commands to the server's certificate.
func (s *Sandbox) ServeTLS(variable string, handler http.Handler) *httptest.Server {
	server := httptest.NewTLSServer(handler)
	s.t.Cleanup(server.Close)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	s.Env[variable] = s.Write("~/ca.pem", string(certificate))
	return server
}

// Await waits for something that a process in the background does.
func (s *Sandbox) Await(what string, done func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(commandTimeout); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("gave up waiting for %s", what)
		}
	}
}
