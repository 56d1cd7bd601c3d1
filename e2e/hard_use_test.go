//go:build e2e

package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ov-guard/ov/e2e/harness"
)

var hardUseCalls = flag.Int("hook-calls", 10_000, "how many hook calls TestHardUse makes")

const (
	hardUseSettings = "~/.claude/settings.json"
	hardUseLogs     = "~/.local/state/ov/"
	// hardUseOwnSetting is the user's, and must outlive every install.
	hardUseOwnSetting = `"model": "mine"`
)

// hardUser has a policy, a team and hooks, and starts commands from many goroutines.
type hardUser struct {
	*harness.Sandbox
	t     *testing.T
	token string
	// password is known only from the .env file.
	password string
	serial   int
}

// newHomelessUser has only a project with a .env file.
func newHomelessUser(t *testing.T, s *harness.Sandbox) *hardUser {
	t.Helper()
	u := &hardUser{Sandbox: s, t: t, token: s.GitHubToken(), password: "quince-" + "ladder-nine"}
	s.Write(".env", "API_TOKEN="+u.token+"\nDB_PASSWORD="+u.password+"\n")
	return u
}

func newHardUser(t *testing.T, s *harness.Sandbox) *hardUser {
	t.Helper()
	u := newHomelessUser(t, s)
	s.Write(hardUseSettings, "{\n  "+hardUseOwnSetting+"\n}\n")
	s.Write("~/team.toml", teamPolicy("banned")+"[log]\nevery_call = true\n")
	s.InstallHooks()
	s.OV("policy", "keygen")
	s.OV(u.signArgs()...)
	s.OV("policy", "join", s.Path("~/team.bundle"), "--key", s.Path("~/.config/ov/signing.pub"))
	return u
}

// signArgs publishes the team's next bundle.
func (u *hardUser) signArgs() []string {
	u.serial++
	return []string{"policy", "sign", u.Path("~/team.toml"), "--serial", fmt.Sprint(u.serial)}
}

// runner runs a program with the given input and arguments. It never ends the test.
type runner func(stdin string, args ...string) (stdout string, err error)

// runner prepares a command once, since that walks the sandbox's files, and copies it for each run.
func (u *hardUser) runner(program string, first ...string) runner {
	model := u.Command(program)
	return func(stdin string, args ...string) (string, error) {
		var stderr strings.Builder
		cmd := exec.CommandContext(u.t.Context(), model.Path, slices.Concat(first, args)...)
		cmd.Dir, cmd.Env, cmd.SysProcAttr = model.Dir, model.Env, model.SysProcAttr
		cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
		stdout, err := cmd.Output()
		if err != nil {
			err = fmt.Errorf("%v: %w\n%s", args, err, &stderr)
		}
		return string(stdout), err
	}
}

// hardCall is a hook call and its right answer.
type hardCall struct {
	tool  string
	input harness.Input
	// output, if set, makes it the call after the tool.
	output string
	// decision is the log's word, and reply a part of the hook's answer. With no reply the call must pass.
	decision, reply string
	byTeam          bool
}

func (u *hardUser) calls() []hardCall {
	const deny, ask = `"permissionDecision":"deny"`, `"permissionDecision":"ask"`
	const rewrite = "updatedToolOutput"
	write := func(text string) harness.Input { return harness.Input{"file_path": u.Path("app.py"), "content": text} }
	bash := func(command string) harness.Input { return harness.Input{"command": command} }
	return []hardCall{
		{tool: "Write", input: write("print('hello')\n"), decision: "log"},
		{tool: "Write", input: write("token = '" + u.token + "'\n"), decision: "deny", reply: deny},
		{tool: "Read", input: harness.Input{"file_path": u.Path(".env")}, decision: "deny", reply: deny},
		{tool: "Bash", input: bash("git status && npm test"), decision: "log"},
		{tool: "Bash", input: bash("git push --force origin main"), decision: "ask", reply: ask},
		{tool: "Bash", input: bash("touch banned"), decision: "deny", reply: deny, byTeam: true},
		{tool: "Bash", input: bash("./app"), output: "using " + u.token, decision: "rewrite", reply: rewrite},
		{tool: "Write", input: write("it is " + u.password), decision: "deny", reply: "the value of DB_PASSWORD"},
		{tool: "Bash", input: bash("./app"), output: "saw " + u.password, decision: "rewrite", reply: "DB_PASSWORD"},
	}
}

// envelope returns the call's hook event and its input. The long session id fills the log sooner.
func (c hardCall) envelope(dir, id string) (event, text string) {
	event = "pre-tool-use"
	fields := harness.Input{
		"hook_event_name": "PreToolUse", "session_id": strings.Repeat("s", 200), "cwd": dir,
		"tool_name": c.tool, "tool_input": c.input, "tool_use_id": id,
	}
	if c.output != "" {
		event, fields["hook_event_name"] = "post-tool-use", "PostToolUse"
		fields["tool_response"] = harness.Input{"stdout": c.output, "stderr": "", "interrupted": false}
	}
	encoded, _ := json.Marshal(fields)
	return event, string(encoded)
}

// passes reports whether a reply is silent, or only brings word from undo.
func passes(reply string) bool {
	acts := strings.Contains(reply, "permissionDecision") || strings.Contains(reply, "updatedToolOutput")
	return reply == "" || !acts && strings.Contains(reply, "`ov undo")
}

// check makes a call, and returns an error if the answer is wrong.
func (u *hardUser) check(ov runner, c hardCall, id string) error {
	event, envelope := c.envelope(u.Project, id)
	reply, err := ov(envelope, "hook", "claude-code", event)
	// A check that could not finish denies too, but that is not the right answer.
	wrong := !strings.Contains(reply, c.reply) || passes(reply) != (c.reply == "")
	wrong = wrong || strings.Contains(reply, "could not finish")
	if err == nil && (wrong || strings.Contains(reply, u.token) || strings.Contains(reply, u.password)) {
		err = fmt.Errorf("%s %v: got %q, want %q", c.tool, c.input["command"], reply, c.reply)
	}
	return err
}

// checkEveryCall makes each kind of call once.
func (u *hardUser) checkEveryCall(ov runner, withTeam bool) {
	u.t.Helper()
	for _, c := range u.calls() {
		if c.byTeam && !withTeam {
			continue
		}
		if err := u.check(ov, c, "once"); err != nil {
			u.t.Error(err)
		}
	}
}

// checkSettings returns an error if the settings are torn, or have lost the hooks or the user's own value.
func (u *hardUser) checkSettings() error {
	text, err := os.ReadFile(u.Path(hardUseSettings))
	hasBoth := strings.Contains(string(text), hardUseOwnSetting) && strings.Count(string(text), "pre-tool-use") == 1
	if err == nil && (!json.Valid(text) || !hasBoth) {
		err = fmt.Errorf("the settings are now %q", text)
	}
	return err
}

func installArgs(round int) []string {
	return []string{"hook", "install", "claude-code", "--block-at", []string{"medium", "high"}[round%2]}
}

// decisions reads the log, as "ov log" shows it, by tool_use_id.
func (u *hardUser) decisions() map[string][]string {
	u.t.Helper()
	decisions := map[string][]string{}
	for line := range strings.Lines(u.OV("log", "--json").Stdout) {
		var record struct {
			ID       string `json:"tool_use_id"`
			Decision string
		}
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			u.t.Fatalf("%v in %q", err, line)
		}
		decisions[record.ID] = append(decisions[record.ID], record.Decision)
	}
	return decisions
}

// TestHardUse is not parallel: it takes every core, and the other scenarios wait for it.
func TestHardUse(t *testing.T) {
	u := newHardUser(t, harness.New(t))
	// One call's record, repeated, leaves the log a few dozen records short of its 4 MiB.
	u.checkEveryCall(u.runner("ov"), true)
	record, _, _ := strings.Cut(u.Read(hardUseLogs+"log.jsonl"), "\n")
	u.Write(hardUseLogs+"log.jsonl", strings.Repeat(record+"\n", 4<<20/(len(record)+1)-30))

	ov, calls := u.runner("ov"), u.calls()
	id := func(n int) string { return fmt.Sprintf("toolu_%0190d", n) }
	var next, faults, stored, races atomic.Int64
	report := func(err error) {
		if err != nil && faults.Add(1) <= 10 {
			t.Error(err)
		}
	}
	var hooks, beside sync.WaitGroup
	for range 64 {
		hooks.Go(func() {
			for n := int(next.Add(1)); n <= *hardUseCalls; n = int(next.Add(1)) {
				report(u.check(ov, calls[n%len(calls)], id(n)))
			}
		})
	}

	run := func(args ...string) {
		_, err := ov("", args...)
		report(err)
	}
	store := func(int) { run("vault", "generate", fmt.Sprint("N", stored.Add(1))) }
	install := func(round int) { run(installArgs(round)...) }
	var done atomic.Bool
	for _, chore := range []func(round int){
		store, store, install, install,
		func(round int) { run("mcp", []string{"install", "uninstall"}[round%2], "claude-code") },
		func(int) { run(u.signArgs()...); run("policy", "sync") },
		func(int) { run("policy", "sync") },
		func(int) { run("vault", "list") },
		func(round int) { report(u.rotatePassword(ov, round)) },
		func(int) { report(u.raceForAllowance(ov)); races.Add(1) },
		func(round int) { report(u.saveWork(ov, round)) },
		func(int) { report(u.checkSettings()); time.Sleep(time.Millisecond) },
	} {
		beside.Go(func() {
			for round := 0; !done.Load(); round++ {
				chore(round)
			}
		})
	}
	hooks.Wait()
	done.Store(true)
	beside.Wait()

	u.checkUndo(ov)
	decisions := u.decisions()
	for n := 1; n <= *hardUseCalls; n++ {
		if got, want := decisions[id(n)], calls[n%len(calls)].decision; len(got) != 1 || got[0] != want {
			report(fmt.Errorf("call %d has the records %v, want one %s", n, got, want))
		}
	}
	logs, _ := filepath.Glob(u.Path(hardUseLogs + "log*.jsonl"))
	for _, log := range logs {
		for line := range strings.Lines(u.Read(log)) {
			if !json.Valid([]byte(line)) {
				report(fmt.Errorf("%s has the torn line %q", log, line))
			}
		}
	}
	if len(logs) < 2 {
		t.Error("the log was not rotated")
	}
	if names := vaultNames(t, u.Sandbox); len(names) != int(stored.Load()) {
		t.Errorf("the vault holds %d of %d secrets", len(names), stored.Load())
	}
	status := u.OV("policy", "status", "--json").Stdout
	if !strings.Contains(status, fmt.Sprintf(`"serial": %d,`, u.serial)) {
		t.Errorf("after bundle %d the status is %s", u.serial, status)
	}
	t.Logf("%d calls beside %d vault writes, %d allowances, %d bundles and %d rotations: %d faults",
		*hardUseCalls, stored.Load(), races.Load(), u.serial, len(logs)-1, faults.Load())
}
