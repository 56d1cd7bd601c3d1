//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ov-guard/ov/e2e/harness"
)

// underCaps runs ov with 512 MiB of data and 20 seconds of processor time, which a busy machine does not stretch.
func underCaps(t *testing.T, s *harness.Sandbox, stdin, want string, args ...string) {
	t.Helper()
	cmd := s.Command("sh", append([]string{"-c", `ulimit -d 524288 && ulimit -t 20 && exec ov "$@"`, "sh"}, args...)...)
	cmd.Stdin = strings.NewReader(stdin)
	out := s.Try(cmd)
	said, name := out.Stdout+out.Stderr, fmt.Sprintf("ov %.60s", strings.Join(args, " "))
	t.Logf("%s: %v", name, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	gaveUp := !cmd.ProcessState.Exited() || hasAny(said, "goroutine ", "could not finish")
	if gaveUp || !strings.Contains(said, want) {
		t.Errorf("%s: %v, want %q in\n%.600s", name, cmd.ProcessState, want, said)
	}
}

// numbered repeats a line, with each # in it replaced by the count so far.
func numbered(line string, count int) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.ReplaceAll(line, "#", fmt.Sprint(i)))
	}
	return text.String()
}

func hookUnderCaps(t *testing.T, s *harness.Sandbox, c hardCall) {
	t.Helper()
	event, envelope := c.envelope(s.Project, "toolu_1")
	underCaps(t, s, envelope, c.reply, "hook", "claude-code", event)
}

// hardUseSource is about 9 MB of code in which every line makes a detector look twice.
func hardUseSource() string {
	return numbered("const token# = client.getKey(\"user_#\", password);\n", 150_000)
}

func TestHardUseWithLargeCalls(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	leak := hardUseSource() + "token = '" + s.GitHubToken() + "'\n"
	edits := make([]harness.Input, 3000)
	for i := range edits {
		edits[i] = harness.Input{"old_string": fmt.Sprint("old", i), "new_string": leak[len(leak)-1000 : len(leak)-50]}
	}
	edits[len(edits)-1]["new_string"] = leak[len(leak)-1000:]
	manyTokens := numbered(s.GitHubToken()[:37]+"#\n", 900)
	bash := func(command string) harness.Input { return harness.Input{"command": command} }
	const push = "git push --force origin main"
	for _, c := range []hardCall{
		{tool: "Write", input: harness.Input{"file_path": s.Path("app.js"), "content": leak}, reply: `"deny"`},
		{tool: "MultiEdit", input: harness.Input{"file_path": s.Path("app.js"), "edits": edits}, reply: `"deny"`},
		{tool: "Bash", input: bash("./app"), output: leak, reply: "updatedToolOutput"},
		{tool: "Bash", input: bash("./app"), output: manyTokens, reply: "updatedToolOutput"},
		{tool: "Bash", input: bash(numbered("cp src/a#.js out/a#.js && echo done #\n", 5000) + push), reply: `"ask"`},
		{tool: "Bash", input: bash("rm -f " + numbered("build/a#.o ", 20_000) + "; " + push), reply: `"ask"`},
		{tool: "Bash", input: bash(numbered("V#=$PWD/#; cd d#; ", 3000) + push), reply: `"ask"`},
		{tool: "Bash", input: bash("cat > app.js <<'END'\n" + leak[:900_000] + "\nEND\n" + push), reply: `"ask"`},
	} {
		hookUnderCaps(t, s, c)
	}
}

func TestHardUseWithLargeSettings(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	rules := numbered(`"Bash(tool# *)",`, 50_000) + `"Read"`
	hooks := numbered(`{"matcher":"Tool#","hooks":[{"type":"command","command":"echo #"}]},`, 2000) + `{"hooks":[]}`
	s.Write(hardUseSettings, `{"permissions":{"allow":[`+rules+`]},"hooks":{"PreToolUse":[`+hooks+`]}}`)
	projects := numbered(`"/code/#":{"history":["`+strings.Repeat("words ", 800)+`"]},`, 10_000)
	s.Write("~/.claude.json", `{"projects":{`+projects+`"/code":{}}}`)
	servers := numbered(`"s#":{"command":"node","args":["server.js","#"]},`, 300)
	s.Write(".mcp.json", `{"mcpServers":{`+servers+`"last":{"command":"node","args":["server.js"]}}}`)
	s.Write("server.js", hardUseSource()[:1<<20]+"\n")
	underCaps(t, s, "", "Installed", "hook", "install", "claude-code")
	underCaps(t, s, "", ".claude.json", "mcp", "install", "claude-code")
	hookUnderCaps(t, s, hardCall{tool: "mcp__last__find", input: harness.Input{"query": "x"}})
	underCaps(t, s, "", "last", "mcp", "audit")
	underCaps(t, s, "", "canary", "doctor")
	underCaps(t, s, "", "Removed", "hook", "uninstall", "claude-code")
}

func TestHardUseWithALargeVault(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	var dotenv strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&dotenv, "KEY_%d=%s\n", i, s.StripeKey())
	}
	s.Write("big.env", dotenv.String())
	s.Write("app.js", hardUseSource())
	underCaps(t, s, "", "10000 added", "vault", "import", "big.env")
	underCaps(t, s, s.Random(127<<10), "Stored", "vault", "set", "LONG")
	underCaps(t, s, "", "KEY_9999", "vault", "list")
	underCaps(t, s, "", "ov: KEY_9999]", "run", "--", "cat", "app.js", "big.env")
	underCaps(t, s, "", "ov: LONG]", "run", "--secret", "LONG", "--", "sh", "-c", `echo "$LONG" | base64`)
	underCaps(t, s, "two words", "10001 secrets", "vault", "backup", "backup.age")
	underCaps(t, s, "two words", "10001 unchanged", "vault", "restore", "backup.age")
}

func TestHardUseWithALargePolicy(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	const commandRule = "[[rule]]\nid = 'c#'\naction = 'deny'\ncommand = 'tool# deploy *'\n"
	policy := s.Write(userPolicy, "version = 1\n"+
		numbered(commandRule+"matches = ['tool# deploy x']\n", 3000)+
		numbered("[[rule]]\nid = 'p#'\naction = 'deny'\npath = 'area#/**'\n", 1000)+
		numbered("[[rule]]\nid = 'r#'\naction = 'redact'\npattern = 'account#=\\d+'\n", 500))
	underCaps(t, s, "", "4500", "policy", "check")
	underCaps(t, s, "", "3000", "policy", "test")
	underCaps(t, s, "", "c2999", "policy", "show")
	script := harness.Input{"command": numbered("cp a# b#\n", 200) + "tool2999 deploy x"}
	hookUnderCaps(t, s, hardCall{tool: "Bash", input: script, reply: "c2999"})
	app, printed := harness.Input{"command": "./app"}, hardUseSource()[:1<<20]+" account499=1"
	hookUnderCaps(t, s, hardCall{tool: "Bash", input: app, output: printed, reply: "updatedToolOutput"})
	s.OV("policy", "keygen")
	underCaps(t, s, "", ".bundle", "policy", "sign", policy)
}

func TestHardUseWithLargeRecords(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	hookUnderCaps(t, s, hardCall{tool: "Bash", input: harness.Input{"command": "git push --force"}, reply: `"ask"`})
	// Rotation keeps fewer records than this.
	s.Write(hardUseLogs+"log.jsonl", strings.Repeat(s.Read(hardUseLogs+"log.jsonl"), 50_000))
	underCaps(t, s, "", "50000", "log", "--summary")
	underCaps(t, s, "", "ask", "log")
	underCaps(t, s, "", "ask", "log", "--last", "5", "--json")

	call := `{"type":"assistant","cwd":"/code","message":{"content":[` +
		`{"type":"tool_use","id":"t#","name":"Bash","input":{"command":"git push --force origin b#"}}]}}` + "\n"
	result := `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t#","content":"` +
		strings.Repeat("words ", 800) + `"}]}}` + "\n"
	underCaps(t, s, "", "30000", "check", "--replay", s.Write("~/transcript.jsonl", numbered(call+result, 30_000)))
}

func TestHardUseWithLargeScans(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	leak := "token = '" + s.GitHubToken() + "'\n"
	for i := range 10_000 {
		s.Write(fmt.Sprintf("src/%d/%d.js", i%100, i), fmt.Sprint("export const n = ", i))
	}
	s.Write("src/one-line.js", strings.Repeat(strings.ReplaceAll(hardUseSource(), "\n", ""), 10)+leak)
	s.Write("src/keys.js", strings.Repeat(leak, 10_000))
	underCaps(t, s, "", "one-line.js:1:", "scan")
	underCaps(t, s, "", "keys.js", "scan", "--format", "sarif")
	s.Run("git", "add", "src")
	underCaps(t, s, "", "one-line.js:1:", "scan", "--staged")
}
