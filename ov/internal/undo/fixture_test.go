package undo_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ov-guard/ov/ov/internal/agents"
	"github.com/ov-guard/ov/ov/internal/cli"
	"github.com/ov-guard/ov/ov/internal/judge"
	"github.com/ov-guard/ov/ov/internal/undo"
	"github.com/ov-guard/ov/runtime/hook"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
)

// TestMain lets the test binary stand in for ov, since hooks start it again in the background.
func TestMain(m *testing.M) {
	switch args := os.Args[1:]; {
	case hookcmd.Is(args):
		undo.InOV = true
		os.Exit(hook.Main(args, agents.Adapter(event.Agent(args[1])), judge.Answer))
	case len(args) > 0 && !strings.HasPrefix(args[0], "-"):
		os.Exit(cli.Main(args))
	}
	os.Exit(m.Run())
}

// project is a folder in a home of its own, where a made-up agent works. It destroys only what the test has made.
type project struct {
	*testing.T
	home, dir, session string
	flags, env         []string
	calls              int
}

const committed = `git init -q -b main; mkdir src; echo one >src/app.js; echo two >README.md
	printf 'ignored/\n.env\n' >.gitignore; git add .; git commit -qm start`

func newProject(t *testing.T, setUp string) *project {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	p := &project{T: t, home: home, dir: filepath.Join(home, "project"), session: "one"}
	p.must(err)
	p.must(os.Mkdir(p.dir, 0o755))
	p.env = []string{"HOME=" + home, "TMPDIR=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	p.must(os.WriteFile(filepath.Join(home, ".gitconfig"), []byte("[user]\nname=dev\nemail=dev@example.com\n"), 0o600))
	p.sh(setUp)
	t.Cleanup(func() { _, _ = p.try("undo", "--clear") }) // It waits for the background process.
	return p
}

func (p *project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = p.dir, p.env
	return cmd
}

func (p *project) sh(script string) string {
	p.Helper()
	out, err := p.command("/bin/sh", "-ec", script).CombinedOutput()
	if err != nil {
		p.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

func (p *project) try(args ...string) (string, error) {
	self, _ := os.Executable()
	out, err := p.command(self, args...).CombinedOutput()
	return string(out), err
}

func (p *project) ov(args ...string) string {
	p.Helper()
	out, err := p.try(args...)
	if err != nil {
		p.Fatalf("ov %v: %v\n%s", args, err, out)
	}
	return out
}

type object = map[string]any

func (p *project) hook(word, name string, fields object) string {
	p.Helper()
	fields["hook_event_name"], fields["session_id"], fields["cwd"] = name, p.session, p.dir
	envelope, _ := json.Marshal(fields)
	self, _ := os.Executable()
	cmd := p.command(self, append([]string{"hook", "claude-code", word}, p.flags...)...)
	cmd.Stdin = strings.NewReader(string(envelope))
	out, err := cmd.Output()
	p.must(err)
	return string(out)
}

func (p *project) prompt() string {
	p.Helper()
	defer time.Sleep(15 * time.Millisecond) // The clock of a file's times is coarse, and a model is slower still.
	return p.hook("user-prompt-submit", "UserPromptSubmit", object{"prompt": "Go on."})
}

func (p *project) bash(command string) object {
	return object{"tool_name": "Bash", "tool_input": object{"command": command}, "tool_use_id": strconv.Itoa(p.calls)}
}

// before returns the hook's answer to a command, which is not run.
func (p *project) before(command string) string {
	p.Helper()
	p.calls++
	return p.hook("pre-tool-use", "PreToolUse", p.bash(command))
}

func (p *project) after(command string) string {
	p.Helper()
	fields := p.bash(command)
	fields["tool_response"] = object{"stdout": "", "stderr": ""}
	return p.hook("post-tool-use", "PostToolUse", fields)
}

// call runs a command that the hook must let through.
func (p *project) call(command string) {
	p.Helper()
	p.wantPass(command)
	p.sh(command)
	p.after(command)
}

// hidden is call for work that the hook cannot see. It returns what the hook says afterwards.
func (p *project) hidden(work func()) string {
	p.Helper()
	p.wantPass("make tidy")
	work()
	return p.after("make tidy")
}

func (p *project) script(script string) string {
	p.Helper()
	return p.hidden(func() { p.sh(script) })
}

func (p *project) wantPass(command string) {
	p.Helper()
	if answer := p.before(command); strings.Contains(answer, "permissionDecision") {
		p.Fatalf("%s: got %s", command, answer)
	}
}

func (p *project) wantAsk(command, rule string) {
	p.Helper()
	p.contains(p.before(command), `"permissionDecision":"ask"`, rule)
}

func (p *project) contains(text string, parts ...string) {
	p.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			p.Errorf("no %q in: %s", part, text)
		}
	}
}

// tree describes each file and link below dir, but for the repository's own.
func (p *project) tree(dir string) map[string]string {
	p.Helper()
	files := map[string]string{}
	p.must(filepath.Walk(dir, func(file string, info fs.FileInfo, err error) error {
		switch {
		case err != nil:
			return err
		case file == filepath.Join(p.dir, ".git") && dir == p.dir:
			return filepath.SkipDir
		case info.Mode().IsRegular():
			content, err := os.ReadFile(file)
			files[file] = fmt.Sprintf("%v %q", info.Mode(), content)
			return err
		case !info.IsDir():
			files[file], err = os.Readlink(file)
		}
		return err
	}))
	return files
}

func (p *project) wantTree(dir string, want map[string]string) {
	p.Helper()
	if diff := cmp.Diff(want, p.tree(dir)); diff != "" {
		p.Fatalf("the files differ (-want +got):\n%s", diff)
	}
}

func (p *project) stores() string { return filepath.Join(p.home, ".local", "state", "ov", "undo") }

// stored returns all the content in the stores, uncompressed.
func (p *project) stored() string {
	p.Helper()
	p.ov("undo", "--list")
	return p.sh(`for store in ` + p.stores() + `/*; do cd "$store"
		git --git-dir=git cat-file --batch-all-objects --batch
		find . -type f ! -path './git/*' -exec cat {} +; done`)
}
