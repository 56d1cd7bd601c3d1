package server

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ov-guard/ov/detectors/secret/sample"
	"github.com/ov-guard/ov/runtime/audit"
	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/dirs"
)

// value is what the tests store. No reply may hold it.
const value = "sesame"

type client struct {
	*mcp.ClientSession
	t    *testing.T
	home dirs.Home
	dir  string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func connect(t *testing.T) client {
	t.Helper()
	// With no bus to be found, the key goes to a file.
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "")
	t.Setenv("XDG_RUNTIME_DIR", "")
	c := client{t: t, home: dirs.Home(t.TempDir()), dir: t.TempDir()}
	ours, theirs := mcp.NewInMemoryTransports()
	_, err := newServer(t.Context(), c.home, c.dir, "0").Connect(t.Context(), theirs, nil)
	must(t, err)
	c.ClientSession, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), ours, nil)
	must(t, err)
	t.Cleanup(func() { _ = c.Close() })
	return c
}

func (c client) call(wantError bool, tool, arguments, want string) {
	c.t.Helper()
	call := &mcp.CallToolParams{Name: "vault_" + tool, Arguments: json.RawMessage(arguments)}
	result, err := c.CallTool(c.t.Context(), call)
	must(c.t, err)
	whole, _ := json.Marshal(result)
	if text := result.Content[0].(*mcp.TextContent).Text; result.IsError != wantError || !strings.Contains(text, want) {
		c.t.Errorf("%s %s\ngot error %v with %s\nwant %s", tool, arguments, result.IsError, text, want)
	} else if strings.Contains(string(whole), value) {
		c.t.Errorf("%s %s shows the value: %s", tool, arguments, whole)
	}
}

func (c client) ok(tool, arguments, want string) {
	c.t.Helper()
	c.call(false, tool, arguments, want)
}

func (c client) fails(tool, arguments, want string) {
	c.t.Helper()
	c.call(true, tool, arguments, want)
}

func (c client) write(name, content string) {
	c.t.Helper()
	must(c.t, os.WriteFile(filepath.Join(c.dir, name), []byte(content), 0o600))
}

func TestToolsAndTheirHints(t *testing.T) {
	listed, err := connect(t).ListTools(t.Context(), nil)
	must(t, err)
	got := map[string]string{}
	for _, tool := range listed.Tools {
		switch hints := tool.Annotations; {
		case hints.ReadOnlyHint:
			got[tool.Name] = "reads"
		case *hints.DestructiveHint:
			got[tool.Name] = "destroys"
		default:
			got[tool.Name] = "adds"
		}
	}
	if diff := cmp.Diff(map[string]string{
		"vault_create_secret": "adds", "vault_update_secret": "destroys",
		"vault_delete_secret": "destroys", "vault_run": "destroys",
		"vault_list_secrets": "reads", "vault_secret_exists": "reads", "vault_status": "reads",
	}, got); diff != "" {
		t.Error(diff)
	}
}

func TestLifeOfASecret(t *testing.T) {
	c := connect(t)
	c.ok("status", `{}`, `"key":""`)
	c.ok("list_secrets", `{}`, `{"secrets":[]}`)
	c.fails("update_secret", `{"name":"A","value":"sesame"}`, "vault_create_secret")
	c.ok("create_secret", `{"name":"A","value":"sesame"}`, `"scope":"project"`)
	c.fails("create_secret", `{"name":"A","value":"sesame too"}`, "vault_update_secret")
	c.ok("create_secret", `{"name":"B","generate":true,"length":12,"global":true}`, `"scope":"global"`)
	c.ok("secret_exists", `{"name":"B"}`, `{"exists":true,"scope":"global"}`)
	c.ok("list_secrets", `{}`, `"name":"A","scope":"project","masked":true`)
	c.ok("status", `{}`, `"key":"file"`)

	const lengths = `{"command":["sh","-c","test ${#A} = 6 && test ${#B} = 12"]}`
	c.ok("run", lengths, `"exit_code":0`)
	c.ok("update_secret", `{"name":"A","value":"open sesame"}`, "updated")
	c.ok("run", lengths, `"exit_code":1`)

	c.fails("delete_secret", `{"name":"B"}`, "no secret named B")
	c.ok("delete_secret", `{"name":"B","global":true}`, "deleted")
	c.ok("secret_exists", `{"name":"B"}`, `{"exists":false}`)
}

func TestADotenvFileIsNoWayToSeeAValue(t *testing.T) {
	c := connect(t)
	c.write(".env", "COLOUR=sesame\nN=42\n")
	c.write("show.sh", `echo "$A $N"`)
	c.ok("create_secret", `{"name":"A","dotenv_file":".env","dotenv_key":"COLOUR"}`, "stored")
	c.ok("create_secret", `{"name":"N","dotenv_file":".env"}`, "stored")
	c.ok("run", `{"command":["sh","show.sh"]}`, redact.Marker("A")+" "+redact.Marker("N"))

	c.write("base64", "sesame==\n")
	c.write("prose", "A=1\nopen sesame\n")
	c.fails("create_secret", `{"name":"B","dotenv_file":"base64"}`, "does not set that variable")
	c.fails("create_secret", `{"name":"B","dotenv_file":"prose"}`, "line 2")
	c.fails("create_secret", `{"name":"B","dotenv_file":"sesame"}`, "no such file")
	c.fails("create_secret", `{"name":"B","dotenv_file":"."}`, "not a regular file")
}

func TestBadArgumentsAreNotRepeated(t *testing.T) {
	c := connect(t)
	c.fails("create_secret", `{"name":"A"}`, "exactly one")
	c.fails("create_secret", `{"name":"A","value":"sesame","generate":true}`, "exactly one")
	c.fails("create_secret", `{"value":"sesame"}`, "name is required")
	c.fails("create_secret", `{"name":"A=sesame","generate":true}`, "letters, digits")
	c.fails("create_secret", `{"name":"A","generate":"sesame"}`, "generate must be of type boolean")
	c.fails("create_secret", `{"name":"A","value":["sesame"]}`, "value must be of type string")
	c.fails("create_secret", `{"name":"A","sesame":true}`, "this tool takes [dotenv_file, ")
	c.fails("create_secret", `{"name":"A","value":"sesame\u0000"}`, "not UTF-8 text")
	c.fails("run", `{"command":"echo sesame"}`, "array of string")
	c.fails("run", `{"command":["echo",1]}`, "array of string")
	c.fails("run", `{"command":[]}`, "at least a program")
	c.fails("run", `{"command":["true"],"Command":["sesame"]}`, "not known")
	c.fails("run", `{"command":["true"],"work_dir":"sesame"}`, "not a directory")
	c.fails("run", `{"command":["true"],"timeout_seconds":1e99}`, "at most 3600")
	c.fails("run", `{"command":["true"],"secrets":["ABSENT"]}`, "no secret named ABSENT")
	c.fails("run", `{"command":["npm test"]}`, "sh -c")
}

func TestRun(t *testing.T) {
	c := connect(t)
	c.ok("create_secret", `{"name":"A","value":"sesame"}`, "stored")
	must(t, os.Mkdir(filepath.Join(c.dir, "sub"), 0o700))
	c.write("sub/fail.sh", `echo "[$A] $B"; echo "$B" >&2; exit 3`)
	c.ok("run", `{"command":["sh","fail.sh"],"secrets":["A=B"],"work_dir":"sub"}`,
		`{"exit_code":3,"stdout":"[] `+redact.Marker("A")+`\n","stderr":"`+redact.Marker("A")+`\n"}`)
	c.ok("run", `{"command":["sleep","600"],"timeout_seconds":0.05}`, `"timed_out":true`)
	c.ok("run", `{"command":["seq","100000"]}`, `\n100000\n","stderr":"","truncated":true`)
}

// The commands are harmless if they do run.
func TestRunRefusesWhatTheHookDenies(t *testing.T) {
	c := connect(t)
	c.write(".env", "DB_PASSWORD="+value+"\n")
	c.fails("run", `{"command":["cat",".env"]}`, "credential")
	c.fails("run", `{"command":["sh","-c","echo `+sample.Value(sample.GitHub, 1)+` > ran"]}`, "vault_create_secret")
	if _, err := os.Stat(filepath.Join(c.dir, "ran")); err == nil {
		t.Error("the command ran")
	}
	log, err := os.ReadFile(audit.Of(c.home).Path())
	if must(t, err); strings.Count(string(log), `"tool":"mcp__ov__vault_run"`) != 2 {
		t.Errorf("the log has %s", log)
	}
}
