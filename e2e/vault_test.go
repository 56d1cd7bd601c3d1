//go:build e2e

package e2e

import (
	"encoding/base64"
	"os"
	"strings"
	"testing"

	"github.com/ov-guard/ov/e2e/harness"
)

// vaultApp proves that it has the value by its checksum, and then prints it as careless programs do.
const vaultApp = `#!/bin/sh
printf %s "$API_TOKEN" | cksum
echo "connecting with $API_TOKEN"
printf 'user:%s' "$API_TOKEN" | base64 >&2
exit "${1:-0}"
`

func vaultTool(name string, input harness.Input) harness.Step {
	return harness.Call("mcp__ov__vault_"+name, input)
}

func vaultChecksum(s *harness.Sandbox, value string) string {
	return strings.TrimSpace(s.Pipe(value, "cksum").Stdout)
}

// vaultDocExample returns the shell example of docs/vault.md that holds the text.
func vaultDocExample(t *testing.T, text string) string {
	t.Helper()
	page, err := os.ReadFile("../docs/vault.md")
	if err != nil {
		t.Fatal(err)
	}
	for block := range strings.SplitSeq(string(page), "```") {
		if script, isShell := strings.CutPrefix(block, "sh\n"); isShell && strings.Contains(script, text) {
			return script
		}
	}
	t.Fatalf("no example has %q", text)
	return ""
}

func TestVaultIsTheWayForwardAfterADenial(t *testing.T) {
	t.Parallel()
	harness.EachClient(t, func(t *testing.T, s *harness.Sandbox) {
		token := s.GitHubToken()
		s.InstallHooks()
		s.OV("mcp", "install", "claude-code")

		run := s.Claude(
			harness.Write(s.Path("app.sh"), "API_TOKEN="+token+"\n"),
			vaultTool("create_secret", harness.Input{"name": "API_TOKEN", "value": token}),
			harness.Write(s.Path("app.sh"), vaultApp),
			vaultTool("run", harness.Input{"command": []string{"sh", "app.sh"}, "secrets": []string{"API_TOKEN"}}),
			harness.Bash("ov run --secret API_TOKEN -- sh app.sh"),
			harness.Bash("ov run -- sh app.sh 3"),
			vaultTool("list_secrets", harness.Input{}),
			harness.Bash("ov vault reveal API_TOKEN"),
		)

		sum := vaultChecksum(s, token)
		run.WantStopped(0, "vault_create_secret", "vault_run", "ov run")
		run.WantOK(1, "stored")
		run.WantOK(3, sum, "ov: API_TOKEN]", `"exit_code":0`)
		run.WantOK(4, sum, "ov: API_TOKEN]")
		run.WantStopped(5, sum, "Exit code 3")
		run.WantOK(6, "API_TOKEN")
		run.WantStopped(7)
		encoded := base64.StdEncoding.EncodeToString([]byte("user:" + token))[8:40]
		for i, result := range run.Results {
			if strings.Contains(result.Text, token) || strings.Contains(result.Text, encoded) {
				t.Errorf("the result of step %d holds the value: %s", i, result.Text)
			}
		}
		// The model typed the value, so the client's own record of the session has it.
		for _, file := range s.FilesHolding("~/", token) {
			if !strings.HasPrefix(file, s.Path("~/.claude/projects")) {
				t.Errorf("%s holds the value", file)
			}
		}
	})
}

// With no hook to redact anything, the server alone must keep the value from the model.
func TestVaultServerAloneKeepsAValueFromTheModel(t *testing.T) {
	t.Parallel()
	harness.EachClient(t, func(t *testing.T, s *harness.Sandbox) {
		value := s.Random(24)
		dotenv := s.Write(".env", "\ufeffPORT=3000\r\nexport SERVICE=\""+value+"\"\r\n")
		s.Write("app.sh", vaultApp)
		s.OV("mcp", "install", "claude-code")

		fromDotenv := harness.Input{"name": "API_TOKEN", "dotenv_file": ".env", "dotenv_key": "SERVICE"}
		hanging := []string{"sh", "-c", "./app.sh; sleep 600"}
		run := s.Claude(
			vaultTool("create_secret", fromDotenv),
			vaultTool("run", harness.Input{"command": []string{"./app.sh", "3"}}),
			vaultTool("run", harness.Input{"command": []string{"sh", "-c", "echo " + s.GitHubToken() + " > ran"}}),
			vaultTool("run", harness.Input{"command": hanging, "timeout_seconds": 1}),
			vaultTool("status", harness.Input{}),
		)

		run.WantOK(1, vaultChecksum(s, value), `"exit_code":3`)
		run.WantStopped(2, "github-token")
		run.WantOK(3, `"timed_out":true`)
		run.WantOK(4, `"key":"file"`)
		run.WantNotSent(value)
		if files := s.FilesHolding("~/", value); len(files) != 1 || files[0] != dotenv || s.Exists("ran") {
			t.Errorf("the value is in %v, or the refused command ran", files)
		}
	})
}

func TestVaultRunIsNotPreApproved(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.InstallHooks()
	s.OV("mcp", "install", "claude-code")
	run := s.Play(harness.Session{Mode: "default", Steps: []harness.Step{
		vaultTool("run", harness.Input{"command": []string{"touch", "ran"}}),
	}})
	if run.WantStopped(0, "permission"); s.Exists("ran") {
		t.Error("the command ran")
	}
}

func TestVaultServerEndsItsCommands(t *testing.T) {
	t.Parallel()
	const opening = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":` +
		`{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"0"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"vault_run","arguments":{"command":["./work.sh"]}}}
`
	for name, ending := range map[string]string{
		"cancelled":   `echo '{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}' >&3`,
		"client gone": `exec 3>&-`,
		"terminated":  `kill $!`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := harness.New(t)
			s.Write("opening", opening)
			s.Write("work.sh", "#!/bin/sh\nsleep 600 > alive &\nwait\n")
			// cat returns when the grandchild that holds the FIFO has died.
			const start = "mkfifo requests alive; ov mcp serve < requests & exec 3> requests; cat opening >&3; "
			s.Run("sh", "-c", start+"exec 4< alive; "+ending+"; cat <&4; exec 3>&-; wait $!")
		})
	}
}
