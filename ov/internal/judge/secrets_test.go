package judge

import (
	"encoding/base64"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/ov-guard/ov/ov/internal/agents"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/runtime/hook"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
)

type object = map[string]any

// machine is a home with a project in it, whose hook is called in this process.
type machine struct {
	*testing.T
	event.Place
}

func newMachine(t *testing.T) *machine {
	home := t.TempDir()
	m := &machine{t, event.Place{Home: dirs.Home(home), Dir: filepath.Join(home, "shop")}}
	m.write("README.md", "")
	return m
}

func (m *machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *machine) write(name, content string) {
	m.must(statefile.Write(m.Absolute(name), []byte(content)))
}

func (m *machine) git(args ...string) {
	git := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
	git.Dir, git.Env = m.Dir, []string{"HOME=" + string(m.Home), "GIT_CONFIG_NOSYSTEM=1"}
	m.must(git.Run())
}

func (m *machine) answer(phase event.Phase, envelope object) hook.Answer {
	m.Helper()
	envelope["hook_event_name"], envelope["session_id"] = agent.ClaudeCode.Events[phase], "s"
	raw, err := json.Marshal(envelope)
	m.must(err)
	call, err := agents.Adapter(agent.ClaudeCode.ID).Decode(hookcmd.Command{Phase: phase}, raw, m.Place)
	m.must(err)
	return Answer(hook.Request{Call: call, Options: hookcmd.Defaults()})
}

func (m *machine) before(tool string, input object) string {
	return string(m.answer(event.BeforeTool, object{"tool_name": tool, "tool_input": input}).Reply.Stdout)
}

// wantShown checks the marker that a program's output gets, or with no name that it stays as it is.
func (m *machine) wantShown(output, name string) {
	m.Helper()
	envelope := object{"tool_name": "Bash", "tool_input": object{"command": "./app"}}
	envelope["tool_response"] = object{"stdout": output}
	reply := string(m.answer(event.AfterTool, envelope).Reply.Stdout)
	if name == "" && reply != "" || name != "" && !strings.Contains(reply, "by ov: "+name+" ") {
		m.Errorf("%q: got %q, want the marker of %q", output, reply, name)
	}
}

// phrase is a password that no detector could tell from prose.
func phrase(word string) string { return "quince-" + word + "-nine" }

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestEverySourceIsKnown(t *testing.T) {
	m := newMachine(t)
	m.write(".env", "PORT=3000\nUSER_PASS=postgres\nDATABASE_URL=postgres://app:"+phrase("url")+"@db/shop\n")
	m.write("services/a/b/c/.env.local", utf16("SMTP_PASSWORD="+phrase("deep")+"\r\n"))
	m.write("node_modules/x/.env", "TOKEN="+phrase("theirs"))
	m.write("~/.netrc", "machine example.com login me password "+phrase("home"))
	m.write("~/.m2/settings.xml", "<server><password>"+phrase("maven")+"</password></server>")
	m.Environ = []string{"DEPLOY_TOKEN=" + phrase("inherited"), "EDITOR=" + phrase("plain")}
	for word, name := range map[string]string{
		"url": "DATABASE_URL", "deep": "SMTP_PASSWORD", "home": "netrc-password", "inherited": "DEPLOY_TOKEN",
		"maven": "password", "theirs": "", "plain": "",
	} {
		m.wantShown("it said "+phrase(word)+" twice", name)
	}
	m.wantShown("postgres on 3000", "")
	m.wantShown(base64.StdEncoding.EncodeToString([]byte("app:"+phrase("url"))), "DATABASE_URL")
	m.wantShown(utf16("it said "+phrase("url")), "DATABASE_URL")

	m.must(filepath.WalkDir(m.Home.Cache(), func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), "quince") {
			t.Errorf("%s holds a value", path)
		}
		return err
	}))
}

func TestAChangeCountsFromTheNextCall(t *testing.T) {
	m := newMachine(t)
	m.wantShown(phrase("aaa"), "")
	for _, word := range []string{"aaa", "bbb", "ccc"} {
		m.write(".env", "A_SECRET="+phrase(word))
		m.wantShown(phrase(word), "A_SECRET")
	}
	m.wantShown(phrase("aaa"), "")
	m.write("new/service/.env", "B_SECRET="+phrase("new"))
	m.write("~/.pgpass", "*:*:*:app:"+phrase("login"))
	m.wantShown(phrase("new"), "B_SECRET")
	m.wantShown(phrase("login"), "pgpass-password")
}

func TestAKnownValueGoesOnlyIntoCredentialFiles(t *testing.T) {
	m := newMachine(t)
	m.write(".env", "DB_PASSWORD="+phrase("own"))
	content := "DB_PASSWORD=" + phrase("own")
	for _, reply := range []string{
		m.before("Write", object{"file_path": "notes.md", "content": "it is " + phrase("own")}),
		m.before("Write", object{"file_path": ".env.example", "content": content}),
		m.before("Bash", object{"command": "./login " + phrase("own")}),
		string(m.answer(event.Prompt, object{"prompt": "try " + phrase("own")}).Reply.Stdout),
	} {
		if !strings.Contains(reply, "the value of DB_PASSWORD") || strings.Contains(reply, phrase("own")) {
			t.Errorf("got %q", reply)
		}
	}
	if reply := m.before("Write", object{"file_path": "api/.env", "content": content}); reply != "" {
		t.Errorf("got %q", reply)
	}
}

func TestOnlyACommittedTemplateMakesAnExample(t *testing.T) {
	m := newMachine(t)
	m.write(".env.example", "A_SECRET="+phrase("shared"))
	m.git("init")
	m.git("add", ".")
	m.git("commit", "-m", "first")
	both := "A_SECRET=" + phrase("shared") + "\nB_SECRET=" + phrase("own")
	m.write(".env", both)
	m.write(".env.example", both)
	m.wantShown(phrase("shared"), "")
	m.wantShown(phrase("own"), "B_SECRET")
}

func TestWhatEveryCloneHasIsNoSecret(t *testing.T) {
	m := newMachine(t)
	m.write("deploy.yml", phrase("cluster")+" "+phrase("leaked"))
	m.write(".env.test", "A_SECRET="+phrase("fixture"))
	m.git("init")
	m.git("add", ".")
	m.git("commit", "-m", "first")
	m.write(".env", "TARGET="+phrase("cluster")+"\nOTHER="+phrase("doubt")+"\nB_SECRET="+phrase("leaked"))
	for word, name := range map[string]string{"cluster": "", "fixture": "", "doubt": "OTHER", "leaked": "B_SECRET"} {
		m.wantShown(phrase(word), name)
	}
}

func TestALinkedWorktreeKnowsTheSecretsOfTheMainOne(t *testing.T) {
	m := newMachine(t)
	m.git("init")
	m.git("commit", "--allow-empty", "-m", "first")
	m.git("worktree", "add", "../topic")
	m.write(".env", "A_SECRET="+phrase("main"))
	m.Dir = m.Absolute("../topic")
	m.wantShown(phrase("main"), "A_SECRET")
}

func TestASummaryHidesAValueByItsPlace(t *testing.T) {
	m := newMachine(t)
	for command, want := range map[string]string{
		"env DB_PASSWORD=V ./x":                      "env DB_PASSWORD=… ./x",
		"app --password 'V V' --api-key=V --port 80": "app --password … --api-key=… --port 80",
		"psql postgres://app:V@db/shop":              "psql postgres://app:…@db/shop",
		"curl 'h/?token=V&page=2'":                   "curl 'h/?token=…&page=2'",
		"curl -H 'Authorization: Bearer V' h":        "curl -H 'Authorization: Bearer …' h",
		"kubectl get secret shop --token-file t":     "kubectl get secret shop --token-file t",
	} {
		call := object{"tool_name": "Bash", "tool_input": object{"command": "sudo " + command}}
		if got := m.answer(event.BeforeTool, call).Summary; got != "sudo "+want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
