package hook

import (
	"encoding/base64"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/ov-guard/ov/detectors/secret/sample"
	"github.com/ov-guard/ov/runtime/redact"
)

func after(tool string, input, result any) io.Reader {
	return envelope("PostToolUse", object{"tool_name": tool, "tool_input": input, "tool_response": result})
}

func envelope(name string, fields object) io.Reader {
	fields["hook_event_name"], fields["session_id"] = name, "s"
	return strings.NewReader(jsonOf(fields))
}

func (s Server) prompt(t *testing.T, text string) response {
	t.Helper()
	return s.call(t, envelope("UserPromptSubmit", object{"prompt": text}), "user-prompt-submit")
}

func (s Server) write(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(s.Place.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

var anyMarker = regexp.MustCompile(`\[REDACTED by ov: [\w-]+( #[0-9a-f]{8})?\]`)

// shown returns a command's output as the model gets it, with # for each marker.
func (s Server) shown(t *testing.T, command, output string) string {
	t.Helper()
	r := s.call(t, after("Bash", object{"command": command}, object{"stdout": output}), "post-tool-use")
	if r.raw == "" {
		return output
	}
	result, _ := r.Specific.UpdatedToolOutput.(object)
	return anyMarker.ReplaceAllString(fmt.Sprint(result["stdout"]), "#")
}

func TestRedactionKeepsTheShape(t *testing.T) {
	token := sample.Value(sample.Slack, 1)
	for tool, shape := range map[string]func(string) any{
		"Bash": func(v string) any { return object{"stdout": "a\n" + v + "\n<b>", "stderr": v, "interrupted": false} },
		"Read": func(v string) any {
			return object{"type": "text", "file": object{"content": v + "\r\n", "numLines": 2.0}}
		},
		"Edit": func(v string) any {
			return object{"originalFile": v, "structuredPatch": []any{object{"lines": []any{" " + v}}}}
		},
		"Future":     func(v string) any { return object{"bashEditDiff": []any{v}, "status": v} },
		"mcp__a__b":  func(v string) any { return []any{object{"type": "text", "text": v}} },
		"mcp__a__s":  func(v string) any { return `{"k":"` + v + `"}` },
		"FutureTool": func(v string) any { return object{v: nil, "deep": []any{[]any{v}}} },
	} {
		s := newServer(t)
		if r := s.call(t, after(tool, object{}, shape("plain")), "post-tool-use"); r.raw != "" {
			t.Errorf("%s: a clean result got %s", tool, r.raw)
		}
		r := s.call(t, after(tool, object{"command": "x"}, shape(token)), "post-tool-use")
		if !reflect.DeepEqual(r.Specific.UpdatedToolOutput, shape(anyMarker.FindString(r.raw))) {
			t.Errorf("%s: got %s", tool, r.raw)
		}
	}
}

func TestMarkerIsExplainedOncePerContext(t *testing.T) {
	s := newServer(t)
	explained := func() bool {
		r := s.call(t, after("mcp__a__b", object{}, sample.Value(sample.Slack, 1)), "post-tool-use")
		return r.Specific.AdditionalContext != ""
	}
	first, second := explained(), explained()
	s.call(t, envelope("SessionStart", object{"source": "compact"}), "session-start")
	if compacted := explained(); !first || second || !compacted {
		t.Errorf("explained at first: %v, again: %v, after compaction: %v", first, second, compacted)
	}
}

func TestEveryLineOfAKeyAndOfItsSlicesIsCovered(t *testing.T) {
	s, random := newServer(t), rand.NewChaCha8([32]byte{})
	var body []string
	for range 12 {
		line := make([]byte, 48)
		_, _ = random.Read(line)
		body = append(body, base64.StdEncoding.EncodeToString(line))
	}
	armoured := func(label string) []string {
		return append(append([]string{"-----BEGIN " + label + "-----"}, body...), "-----END "+label+"-----")
	}
	key, certificate := armoured("RSA PRIVATE KEY"), armoured("CERTIFICATE")
	s.write(t, "key.txt", strings.Join(key, "\n"))
	s.write(t, "cert.txt", strings.Join(certificate, "\n"))
	for from := range key {
		for to := from + 1; to <= len(key); to++ {
			command := fmt.Sprintf("sed -n %d,%dp ", from+1, to)
			got := s.shown(t, command+"key.txt", strings.Join(key[from:to], "\n"))
			if regexp.MustCompile(`[A-Za-z0-9+/]{12}`).MatchString(got) || strings.Count(got, "\n") != to-from-1 {
				t.Fatalf("%s shows %q", command, got)
			}
			if slice := strings.Join(certificate[from:to], "\n"); s.shown(t, command+"cert.txt", slice) != slice {
				t.Fatalf("%s redacts a certificate", command)
			}
		}
	}
	log := "log\n" + strings.Join(body[2:5], "\r\n") + "\r\nend of log"
	if got := s.shown(t, "docker logs app", log); got != "log\n#\r\n#\r\n#\r\nend of log" {
		t.Errorf("a slice from no file shows %q", got)
	}
	for prefix, hidden := range map[string]bool{
		"app_1  | ":             true,
		"2024-01-01T10:00:00Z ": true,
		`"a.js": "sha384-`:      false,
		"<X509Certificate>\n":   false,
	} {
		lines := prefix + body[2] + "\n" + strings.TrimPrefix(prefix, "<X509Certificate>\n") + body[3]
		if got := s.shown(t, "./app", lines); strings.Contains(got, body[2]) == hidden {
			t.Errorf("lines after %q show %q", prefix, got)
		}
	}
	patch := object{"structuredPatch": []any{object{"lines": []any{" " + body[11]}}}}
	edit := after("Edit", object{"file_path": "key.txt"}, patch)
	if r := s.call(t, edit, "post-tool-use"); !anyMarker.MatchString(r.raw) {
		t.Errorf("a key's line beside an edit got %q", r.raw)
	}
	if r := s.prompt(t, "see @key.txt#L3-5"); r.Decision != "block" {
		t.Errorf("a slice attached to a prompt got %q", r.raw)
	}
}

func TestColourCodesHideNothing(t *testing.T) {
	s, token := newServer(t), sample.Value(sample.Slack, 1)
	got := s.shown(t, "./app", "\x1b[32m"+token+"\x1b[0m, \x1b[1m"+token[:4]+"\x1b[m\x1b[K"+token[4:]+"\x1b[2Aup \x1b[")
	if want := "\x1b[32m#\x1b[0m, \x1b[1m#\x1b[2Aup \x1b["; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestValuesKnownByTheirOrigin(t *testing.T) {
	s := newServer(t)
	s.write(t, ".env", "DB=rover\nNOTE=correct horse battery\nPIN=1234\n")
	s.write(t, "api/.env.local", "A=b\nPIN=1234\n")
	inherited := sample.Expand("{alnum 32}", 1)
	s.Place.Environ = []string{"SERVICE_TOKEN=" + inherited, "DB_PASSWORD=postgres", "SIGNING_SECRET=plum\nharbor"}
	for _, c := range []struct{ command, output, want string }{
		{"grep -rn DB .", "./.env:1:DB=rover\n./app.js:3:DB=rover\n", "./.env:1:DB=#\n./app.js:3:DB=rover\n"},
		{
			"grep -r -C1 DB .",
			".env:DB=rover\n.env-export B = 'a b'\n--\n.env.example:DB=x",
			".env:DB=#\n.env-export B = #\n--\n.env.example:DB=x",
		},
		{
			"grep -rn -A1 A .",
			"api/.env.local:1:A=b\r\napi/.env.local-2-c29tZQ==\r\n",
			"api/.env.local:1:A=#\r\napi/.env.local-2-#\r\n",
		},
		{"grep -rc DB .", "./.env:1\n", ""},
		{"grep -rh DB .", "DB=rover\nconst DB=1\n", "DB=#\nconst DB=1\n"},
		{"grep -rho 'corr.*' .", "correct horse battery\n", "#\n"},
		{
			"git diff",
			"diff\n--- a/.env\n+++ b/.env\n@@ -2 +2 @@ A=x\n-DB=old\n+DB=new\ndiff\n--- a/b\n+++ b/b\n+DB=new\n",
			"diff\n--- a/.env\n+++ b/.env\n@@ -2 +2 @@ A=#\n-DB=#\n+DB=#\ndiff\n--- a/b\n+++ b/b\n+DB=new\n",
		},
		{
			"env | sort",
			"API_KEY=a b\nLANG=C\nSIGNING_SECRET=plum\nharbor\n",
			"API_KEY=#\nLANG=C\nSIGNING_SECRET=#\n#\n",
		},
		{
			"./report",
			"declare -x HOME=\"/h\"\ndeclare -x PATH=\"/bin\"\ndeclare -x DB_PASSWORD=\"a\\\"b\"\n",
			"declare -x HOME=\"/h\"\ndeclare -x PATH=\"/bin\"\ndeclare -x DB_PASSWORD=\"#\"\n",
		},
		{
			"./report",
			`environ({'PATH': '/bin', 'DB_PASSWORD': 'cat', 'HOME': '/h'})`,
			`environ({'PATH': '/bin', 'DB_PASSWORD': '#', 'HOME': '/h'})`,
		},
		{"./report", `["PATH=/bin","DB_PASSWORD=cat","HOSTNAME=x"]`, `["PATH=/bin","DB_PASSWORD=#","HOSTNAME=x"]`},
		{"./report", "connecting to postgres with " + inherited, "connecting to postgres with #"},
		{"cat notes.md", "API_KEY=todo\n", ""},
		{"grep -rn -B1 X .", "gone/.env-1-A=b\n", "gone/.env-1-A=#\n"},
		{"grep -n A gone/.env", "1:A=b\n", "1:A=#\n"},
		{"grep -rZ DB .", "./.env\x00DB=rover\n", "./.env\x00DB=#\n"},
		{
			"grep -r --color=always DB .",
			"\x1b[35m./.env\x1b[m\x1b[K:\x1b[01;31mDB\x1b[m=rover\n",
			"\x1b[35m./.env\x1b[m\x1b[K:\x1b[01;31mDB\x1b[m=#\n",
		},
		{"git grep DB v1", "v1:.env:DB=old\nv1:app.js:DB=old\n", "v1:.env:DB=#\nv1:app.js:DB=old\n"},
		{
			"make find",
			"./.env:DB=rover\n.env:3:1: warning: unsorted\n.env: error: unreadable\n",
			"./.env:DB=#\n.env:3:1: warning: unsorted\n.env: error: unreadable\n",
		},
		{"cat task.output", "api/.env.local:1:A=b\n", "api/.env.local:1:A=#\n"},
		{"cat notes.md", ".env:DB=example\n", ""},
		{"grep -rn -A1 Setup docs", "docs/a.md:1:Setup\ndocs/a.md-2-Edit your .env: it has the port\n", ""},
		{
			"env",
			"SECRET_THING=a\nTOKEN_FILE=/t\nDB=mysql://app:cat@db/x\nUI=http://db:80/a@b\n",
			"SECRET_THING=#\nTOKEN_FILE=/t\nDB=mysql://app:#@db/x\nUI=http://db:80/a@b\n",
		},
		{"./report", "USER=a\nHOME=/h\nDB_PASSWORD=cat\n", "USER=a\nHOME=/h\nDB_PASSWORD=#\n"},
		{"env; cat a.py", "A=b\ndef f(token=None, password: str):\n    api_key = get()\n", ""},
		{"cat Dockerfile", "ENV HOME=/app\nENV PATH=/app/bin\nENV DB_PASSWORD=changeme\n", ""},
		{
			"git show",
			"+env = {\"PATH\": \"/bin\", \"HOME\": \"/h\"}\n+token = lexer.next()\n+API_TOKEN=$API_TOKEN\n",
			"",
		},
	} {
		if c.want == "" {
			c.want = c.output
		}
		if got := s.shown(t, c.command, c.output); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.command, got, c.want)
		}
	}
}

// At a cost that grew with the square of its length, this line would pass the deadline.
func TestALongLineOfReferencesIsChecked(t *testing.T) {
	line := strings.Repeat("A_KEY=${A} ", 200_000)
	if got := newServer(t).shown(t, "env", line); got != line {
		t.Errorf("got %.200s", got)
	}
}

func TestUncheckedResultIsWithheldInItsShape(t *testing.T) {
	s, long := newServer(t), strings.Repeat("private ", 2<<20)
	blocks := []any{object{"type": "text", "text": long}}
	for tool, c := range map[string]struct {
		result any
		want   string
	}{
		"Bash":      {object{"stdout": long}, `"stdout":"[Result withheld]`},
		"Read":      {object{"file": object{"content": long}}, `"file":{"content":"[Result withheld]`},
		"Agent":     {object{"status": "completed", "content": blocks}, `"status":"completed"`},
		"mcp__a__b": {long, `[{"text":"[Result withheld]`},
	} {
		r := s.call(t, after(tool, object{"command": "x"}, c.result), "post-tool-use")
		withheld := strings.Contains(r.raw, c.want) && strings.Contains(r.raw, "incomplete")
		if !withheld || strings.Contains(r.raw, "private") {
			t.Errorf("%s: got %.300s", tool, r.raw)
		}
	}
	cut := strings.NewReader(`{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_response":{"stdout":"priv`)
	const want = `"stdout":"[Result withheld] ov could not finish its check (parse_error)`
	if r := s.call(t, cut, "post-tool-use"); !strings.Contains(r.raw, want) {
		t.Errorf("a cut envelope got %s", r.raw)
	}
}

func TestMarkerCannotBeWrittenBack(t *testing.T) {
	s, marker := newServer(t), redact.Marker("jwt")
	for _, c := range []struct {
		tool  string
		input object
		want  string
	}{
		{"Write", object{"file_path": "a", "content": "k = " + marker}, "no value in this file"},
		{"Edit", object{"file_path": "a", "old_string": "k", "new_string": marker}, "no value in this file"},
		{"Edit", object{"file_path": "a", "old_string": marker, "new_string": "env"}, "read the file again"},
		{"Write", object{"file_path": "a", "content": redact.Marker("DETECTOR")}, ""},
		{"Bash", object{"command": "cat > a <<'END'\nk = " + marker + "\nEND"}, "Edit around"},
		{"Bash", object{"command": "echo '" + marker + "' | tee a"}, "Edit around"},
		{"Bash", object{"command": "grep -F '" + marker + "' a"}, ""},
		{"mcp__git__push_files", object{"files": []any{object{"content": marker}}}, "never restored"},
		{"mcp__ov__vault_update_secret", object{"name": "A", "value": marker}, "vault_create_secret"},
		{"AskUserQuestion", object{"question": "What is " + marker + "?"}, ""},
	} {
		s.call(t, before(c.tool, jsonOf(c.input)), "pre-tool-use").wantDenied(t, c.want)
	}
}

func TestLargeReadWithAFindingIsReadInPieces(t *testing.T) {
	s, token := newServer(t), sample.Value(sample.Slack, 1)
	filler := strings.Repeat("an ordinary line\n", 1000)
	read := func(path string, offset, limit int) response {
		input := object{"file_path": path, "offset": offset, "limit": limit}
		return s.call(t, before("Read", jsonOf(input)), "pre-tool-use")
	}
	large := s.write(t, "large.log", filler+filler+token+"\n"+filler+filler)
	denial := read(large, 0, 0)
	denial.wantDenied(t, "in pieces")
	limit, _ := strconv.Atoi(regexp.MustCompile(`\d+`).FindString(denial.Specific.PermissionDecisionReason))
	read(large, 1500, limit).wantDenied(t, "")
	read(large, 1500, limit+10).wantDenied(t, "in pieces")
	read(large, 1, 2000).wantDenied(t, "")
	read(large, 2002, 0).wantDenied(t, "")
	read(s.write(t, "small.log", filler+token), 0, 0).wantDenied(t, "")
	read(s.write(t, "small.json", filler+token), 0, 0).wantDenied(t, "in pieces")
	read(s.write(t, "one-line.js", strings.Repeat("a ", 20_000)+token), 0, 0).wantDenied(t, "head -c")
	read(s.write(t, "n.ipynb", filler+token), 1, 3).wantDenied(t, "jq")
	read(s.write(t, "saved.txt", filler+filler+".env:1:DB=rover\n"), 0, 0).wantDenied(t, "in pieces")
	read(filepath.Join(s.Place.Dir, "missing"), 0, 0).wantDenied(t, "")
}

func TestPrompts(t *testing.T) {
	s, token := newServer(t), sample.Value(sample.Slack, 1)
	s.write(t, ".env", "A=b\nPIN=1234\n")
	s.write(t, ".env.example", "A=\n")
	s.write(t, "my config.js", "one\ntwo\n"+token)
	s.write(t, "config.js", "one\ntwo\n"+token)
	s.write(t, "n.ipynb", "{\n"+token)
	s.write(t, "huge.csv", strings.Repeat("1,2\n", 3<<20))
	for prompt, want := range map[string]string{
		"看 @config.js。请看":                              "ov allow",
		"see @n.ipynb#L1-1":                            "ov allow",
		"see @huge.csv":                                "",
		"<task-notification>\n<event>.env:A=b</event>": "background task",
		"fix the tests":                                "",
		"use " + token:                                 "ov vault set",
		"look at @.env, please":                        "ov vault import",
		"(@./.env)":                                    "ov vault import",
		"look at @.env.example":                        "",
		"look at .env and mail a@.env":                 "",
		"install @types/node":                          "",
		"what is in @config.js?":                       "ov allow",
		`see @"my config.js"`:                          "ov allow",
		"see @config.js#L1-2":                          "",
		"see @config.js#L2-3":                          "ov allow",
		"<task-notification>\n" + token:                "background task",
	} {
		r := s.prompt(t, prompt)
		blocked, wanted := r.Decision == "block", want != ""
		if blocked != wanted || !strings.Contains(r.Reason, want) || strings.Contains(r.raw, token) {
			t.Errorf("%q got %q, want %q", prompt, r.raw, want)
		}
	}
}
