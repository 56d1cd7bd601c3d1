package judge_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ov-guard/ov/detectors/secret/sample"
	"github.com/ov-guard/ov/ov/internal/judge"
	"github.com/ov-guard/ov/ov/internal/lift"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// desk is a Git project in which calls are judged, and never run.
type desk struct {
	*testing.T
	at      event.Place
	options hookcmd.Options
}

func newDesk(t *testing.T) *desk {
	t.Helper()
	home := t.TempDir()
	d := &desk{T: t, options: hookcmd.Defaults()}
	d.at = event.Place{Home: dirs.Home(home), Dir: filepath.Join(home, "project")}.In("")
	d.save(".gitignore", "local.*\n.env\n")
	d.git("init")
	return d
}

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) save(name, text string) {
	d.must(os.MkdirAll(filepath.Dir(d.at.Absolute(name)), 0o700))
	d.must(os.WriteFile(d.at.Absolute(name), []byte(text), 0o600))
}

func (d *desk) git(args ...string) {
	git := exec.Command("git", args...)
	git.Dir, git.Env = d.at.Dir, []string{"HOME=" + string(d.at.Home), "GIT_CONFIG_NOSYSTEM=1"}
	d.must(git.Run())
}

func (d *desk) judge(e *event.Event, canEdit bool) verdict.Outcome {
	verdicts := judge.Check(facts.Of(e), policy.At(d.at).Under(d.options))
	verdict.RunTasks(verdicts)
	return verdict.Fit(verdicts, verdict.Abilities{Stop: true, Ask: true, Edit: canEdit})
}

// shown returns the result of a call as the model gets it.
func (d *desk) shown(e *event.Event, text string) string {
	e.Phase, e.Result = event.AfterTool, []event.Text{{Value: text}}
	for _, redacted := range verdict.Apply(e.Result, d.judge(e, true).Edits) {
		return redacted
	}
	return text
}

// read saves a file, and returns it as the model reads it.
func (d *desk) read(name, text string) string {
	d.save(name, text)
	return d.shown(event.NewRead(d.at, name), text)
}

func (d *desk) want(e *event.Event, decision verdict.Decision, reason string) verdict.Outcome {
	d.Helper()
	o := d.judge(e, true)
	if o.Decision != decision || !strings.Contains(o.Reason, reason) {
		d.Errorf("%s: got %s: %s", e.RawInput, o.Decision, o.Reason)
	}
	return o
}

// written returns what a Write would put on the disk.
func (d *desk) written(name, text string) string {
	d.Helper()
	e := event.NewWrite(d.at, name, text)
	for _, restored := range verdict.Apply(e.Input, d.want(e, verdict.Rewrite, "").Edits) {
		return restored
	}
	return text
}

var marker = regexp.MustCompile(`\[REDACTED by ov: [^\]]+\]`)

func config() (text string, secrets []string) {
	secrets = []string{sample.Value(sample.GitHub, 1), sample.Value(sample.GitHub, 2)}
	secrets = append(secrets, sample.Expand("{alnum 9}'!{alnum 9}", 3))
	text = fmt.Sprintf("port = 1\nfirst = %q\nsecond = %q\npassword = %q\n", secrets[0], secrets[1], secrets[2])
	return text, secrets
}

func TestMarkersAreRestoredIntoTheirOwnFileAlone(t *testing.T) {
	d := newDesk(t)
	text, secrets := config()
	seen := d.read("local.py", text)
	markers := marker.FindAllString(seen, -1)
	if len(markers) != 3 || markers[0] == markers[1] || d.read("local.py", text) != seen {
		t.Fatalf("got %s", seen)
	}
	if again := d.read("notes.py", seen); again != seen || newDesk(t).read("local.py", text) == seen {
		t.Errorf("a marker is redacted again, or its tag needs no key: %s", again)
	}
	swapped := d.written("local.py", strings.NewReplacer(markers[0], markers[1], markers[1], markers[0]).Replace(seen))
	if swapped != strings.NewReplacer(secrets[0], secrets[1], secrets[1], secrets[0]).Replace(text) {
		t.Errorf("got %s", swapped)
	}
	write := func(name, text string) *event.Event { return event.NewWrite(d.at, name, text) }
	d.want(write("notes.py", seen+"# It spells them out.\n"), verdict.None, "")
	d.want(write("other.py", seen), verdict.Deny, "only into the file that it came from")
	d.want(write("local.py", seen+"a = "+redact.Marker("github-token")), verdict.Deny, "read the file again")
	d.want(write("local.py", strings.ReplaceAll(seen, `"`, "'")), verdict.Deny, "Keep the quotes")
	d.want(write("local.py", strings.Replace(seen, "password", "greeting", 1)), verdict.Deny, "next read would show it")
	d.want(event.NewRun(d.at, "curl -H 'Authorization: "+markers[0]+"' localhost"), verdict.Deny, "TOKEN=$(")
	d.want(event.NewFetch(d.at, "https://example.com/?k="+markers[0]), verdict.Deny, "never restored")
	d.want(event.NewRun(d.at, "ov vault set A --from local.py --marker '"+markers[0]+"'"), verdict.None, "")
	o := d.judge(write("local.py", seen), false)
	if o.Decision != verdict.Deny || !strings.Contains(o.Reason, "Edit around") {
		t.Errorf("an agent that cannot edit got %+v", o)
	}
	if value, err := lift.Value(d.at, lift.Request{File: "local.py", Marker: markers[2]}); value != secrets[2] {
		t.Errorf("lifted %q, %v", value, err)
	}

	d.want(write("local.py", "# As the module passes it on.\n"+text), verdict.None, "")
	d.want(write("other.py", text), verdict.Deny, "blocked a credential")
	d.options.Guards = hookcmd.Secrets
	d.want(write("local.py", text), verdict.Deny, "blocked a credential")
}

func TestAnyFileSurvivesBeingReadAndWrittenBack(t *testing.T) {
	d := newDesk(t)
	for seed := range uint64(8) {
		random := func(shape string) string { return sample.Expand(shape, seed) }
		text := "key: |\n  -----BEGIN PRIVATE" + " KEY-----\n  " + random("{base64 64}\n  {base64 64}\n  {base64 20}") +
			"\n  -----END PRIVATE KEY-----\nurl: mysql://app:" + random("{alnum 14}") + "@db/x\n" +
			"pair: [" + sample.Value(sample.Slack, seed) + ", " + sample.Value(sample.GitHub, seed) + "] # é"
		if seed%2 == 1 {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		if got := d.written("local.yml", "# New.\n"+d.read("local.yml", text)); got != "# New.\n"+text {
			t.Errorf("got %q", got)
		}
	}
	servers := `{"mcpServers":{"a":{"command":"a","env":{"TOKEN":"` + sample.Value(sample.GitHub, 1) + `"}}}}`
	if got := d.written(".mcp.json", d.read(".mcp.json", servers)+"\n"); got != servers+"\n" {
		t.Errorf("an unchanged server became %s", got)
	}
	// Here a search hides the rest of the line, and a detector only the token in it.
	line := "TOKEN=" + sample.Value(sample.GitHub, 1) + " # mine\n"
	d.save(".env", line)
	found := strings.TrimPrefix(d.shown(event.NewRun(d.at, "grep -r TOKEN ."), ".env:"+line), ".env:")
	if got := d.written(".env", found); got != line {
		t.Errorf("%q became %q", found, got)
	}
}

func TestAValueKeepsItsQuotesAndItsCover(t *testing.T) {
	d := newDesk(t)
	password := sample.Expand("{alnum 9}${alnum 9}", 1)
	twice := "password = \"" + password + "\"\ndb_password = '" + password + "'\n"
	if got := d.written("local.rb", d.read("local.rb", twice)+"#"); got != twice+"#" {
		t.Errorf("got %s", got)
	}
	d.written("local.js", strings.ReplaceAll(d.read("local.js", "password = '"+password+"'"), "'", `"`))
	seen := d.read("local.sh", "URL='mysql://app:"+password+"@db/x'\n")
	d.want(event.NewWrite(d.at, "local.sh", strings.ReplaceAll(seen, "'", `"`)), verdict.Deny, "Keep the quotes")
	d.want(event.NewRun(d.at, "cat > local.sh <<'END'\n"+seen+"END"), verdict.Deny, "your own file tools")

	text, _ := config()
	d.save("local.py", text)
	uncovered := strings.Replace(text, "password", "greeting", 1)
	d.want(event.NewWrite(d.at, "local.py", uncovered), verdict.Deny, "would show it")
	d.want(event.NewWrite(d.at, "local.py", strings.Replace(text, "first", "third", 1)), verdict.None, "")

	escaped := sample.Expand(`"password": "{alnum 6}\\{alnum 9}"`, 2)
	if seen := d.read("local.json", escaped); seen == escaped || d.written("local.json", seen+" ") != escaped+" " {
		t.Errorf("got %s", seen)
	}
}

func TestAPartOfASecretIsNoCopyOfIt(t *testing.T) {
	d := newDesk(t)
	key := func(seed uint64, indent string) string {
		lines := []string{
			"-----BEGIN PRIVATE" + " KEY-----", sample.Expand("{base64 64}", 0), sample.Expand("{base64 64}", seed),
			sample.Expand("{base64 4}", seed), "-----END PRIVATE KEY-----",
		}
		return strings.Join(lines, "\n"+indent)
	}
	password := sample.Expand("{alnum 16}", 1)
	d.save(".env", "TLS_KEY='"+key(1, "")+"'\nDB_PASSWORD="+password+"\n")
	for text, decision := range map[string]verdict.Decision{
		"key: |\n  " + key(1, "  "):        verdict.None,
		fmt.Sprintf("key: %q", key(1, "")): verdict.None,
		"key: |\n  " + key(2, "  "):        verdict.Deny,
		fmt.Sprintf("key: %q", key(2, "")): verdict.Deny,
		"password: " + password:            verdict.None,
		"password: " + password + "x7Qp":   verdict.Deny,
	} {
		d.save("local.yml", text+"\n")
		if o := d.judge(event.NewWrite(d.at, "local.yml", "\n"), true); o.Decision != decision {
			t.Errorf("%s: got %+v", text, o)
		}
	}
	d.save("other.yml", "a: 1\n")
	d.save("local.yml", key(2, ""))
	move := event.NewWrite(d.at, "local.yml", "a: 2\n")
	move.Actions[0].MovedFrom = d.at.Absolute("other.yml")
	d.want(move, verdict.Deny, verdict.OnlyCopy)
}

func TestAFixtureMayBeRewritten(t *testing.T) {
	d := newDesk(t)
	text, secrets := config()
	for name, decision := range map[string]verdict.Decision{
		"tests/user.py": verdict.None, "a/__fixtures__/user.py": verdict.None,
		"tests/local.py": verdict.Deny, "latest/user.py": verdict.Deny,
	} {
		d.save(name, fmt.Sprintf("password = %q\n", secrets[2]))
		d.want(event.NewWrite(d.at, name, "\n"), decision, "")
	}
	d.save("tests/user.py", text)
	d.want(event.NewWrite(d.at, "tests/user.py", "\n"), verdict.Deny, "3 (github-token):")
}

func TestAnAppendDoesNotJoinASecret(t *testing.T) {
	d := newDesk(t)
	d.save(".env", "JAVA_OPTS=-Xmx1g -XX:+UseG1GC\nDB_PASSWORD=quince-ladder-nine")
	d.want(event.NewRead(d.at, ".env"), verdict.Deny, `printf '\nNAME`)
	d.want(event.NewRead(d.at, ".env"), verdict.Deny, "UseG1GC")
	for _, command := range []string{"echo A=1 >> .env", "echo A=1 | tee -a .env", "cat >> .env <<END\nA=1\nEND"} {
		d.want(event.NewRun(d.at, command), verdict.Ask, "no line break")
	}
	for _, command := range []string{
		`printf '\nA=1\n' >> .env`, `echo -e "\nA=1" >> .env`, "echo >> .env; echo A=1 >> .env",
		`echo "" >> .env`, "cat >> .env <<END\n\nA=1\nEND",
	} {
		d.want(event.NewRun(d.at, command), verdict.None, "")
	}
}

func TestTheOnlyCopyIsNotDropped(t *testing.T) {
	d := newDesk(t)
	text, secrets := config()
	d.save("local.py", text)
	d.save("template.py", "port = 1\n")
	moved := event.NewWrite(d.at, "local.py", "import os\n")
	d.want(moved, verdict.Deny, "line 2 (github-token), 3 (github-token), 4 (")
	for command, stopped := range map[string]bool{
		"cat > local.py <<'END'\nport = $PORT\nEND": true,
		"cp template.py local.py":                   true,
		"sed -i '/^first/d' local.py":               true,
		"sed -i 's/port = 1/port = 2/' local.py":    false,
		"echo 'debug = 1' >> local.py":              false,
		"sort local.py > a && mv a local.py":        false,
		"cp local.py local.old && : > local.py":     false,
	} {
		if o := d.judge(event.NewRun(d.at, command), true); strings.Contains(o.Reason, verdict.OnlyCopy) != stopped {
			t.Errorf("%s: got %+v", command, o)
		}
	}

	d.save(".env", "FIRST_TOKEN="+secrets[0]+"\n")
	d.want(moved, verdict.Deny, "line 3 (github-token), 4 (")
	d.save("tracked.py", secrets[1])
	d.git("add", "tracked.py")
	d.want(moved, verdict.Deny, "line 4 (")
	d.git("add", "-f", "local.py")
	d.want(moved, verdict.None, "")
}

func TestDotenvFiles(t *testing.T) {
	d := newDesk(t)
	const secret = "quince-ladder-nine"
	d.save(".env.test", "PORT=3001\nAPI_KEY=op://dev/api/key\nDB_PASSWORD=postgres\nURL=pg://test:"+"test@db/x\n")
	d.save(".env", "PORT=3000\r\nDB_PASSWORD="+secret+"\r\nAPI_KEY=\r\nNAME=a "+secret+"\r\n")
	for command, decision := range map[string]verdict.Decision{
		"cat .env.test":                          verdict.None,
		"git add .env.test":                      verdict.None,
		"echo PORT=1 > .env.test":                verdict.None,
		"cat .env >> .env.test; cat .env.test":   verdict.Deny,
		"git show HEAD~3:.env.test":              verdict.Deny,
		"sed -i 's/^PORT=.*/PORT=4000/' .env":    verdict.None,
		"sed -i '' '/^API_KEY=/d' .env":          verdict.None,
		"sed -i 's/^API_KEY=.*/API_KEY=a/' .env": verdict.None,
		"sed -i '/^DB_/d' .env":                  verdict.Ask,
		"sed -i 's/=.*/=x/' .env":                verdict.Ask,
		`sed -i "/^$1=/d" .env`:                  verdict.Ask,
		"sed -i s/3000/1/ .env; echo > .env":     verdict.Ask,
	} {
		d.want(event.NewRun(d.at, command), decision, "")
	}
	for _, e := range []*event.Event{event.NewRead(d.at, ".env"), event.NewRun(d.at, "grep PORT .env")} {
		o := d.want(e, verdict.Deny, "1: PORT=3000\n2: DB_PASSWORD (a secret, set)\n3: API_KEY (empty)")
		if strings.Contains(o.Reason, secret) {
			t.Errorf("got %s", o.Reason)
		}
	}
	d.save(".env", "PORT=1\nPIN=4821\nTLS_KEY='one\ntwo'\n")
	snippet := d.shown(event.NewWrite(d.at, ".env", ""),
		"1\tPORT=1\n2\tPIN=4821\n-OLD_PASS=rover\n TLS_KEY='one\n two'")
	if got := marker.ReplaceAllString(snippet, "#"); got != "1\tPORT=1\n2\tPIN=#\n-OLD_PASS=#\n TLS_KEY=#\n #" {
		t.Errorf("the lines around an edit show %q", got)
	}
	const diff = "--- a/.env.test\n+++ b/.env.test\n@@ -1 +1 @@\n-PORT=3000\n-DB_PASSWORD=rover\n+PORT=3001\n"
	got := marker.ReplaceAllString(d.shown(event.NewRun(d.at, "git diff"), diff), "#")
	if got != strings.Replace(diff, "rover", "#", 1) {
		t.Errorf("got %s", got)
	}
}
