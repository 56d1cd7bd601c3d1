package policy_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ov-guard/ov/ov/internal/agents"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/ov/internal/policy/document"
	"github.com/ov-guard/ov/runtime/redact"
	"github.com/ov-guard/ov/shared/event"
)

// quiet switches off the guards that would add their own verdicts to a rule's.
const quiet = "[builtin]\ncommands = 'off'\nfiles = 'off'\nfetch = 'off'\n"

const denied = "deny:r@user"

func (m machine) commands(want string, commands ...string) {
	m.Helper()
	for _, command := range commands {
		m.bash(command, want)
	}
}

func TestCommandRules(t *testing.T) {
	m := setup{user: quiet + rule("r", "deny", "command = 'kubectl --context prod *'")}.on(t)
	m.commands(denied,
		"kubectl --context prod apply -f x",
		"cd deploy && sudo env A=1 timeout 5 kubectl --context=prod get pods | head",
		`bash -c 'kubectl --context "prod" delete ns x'`,
		"echo $(kubectl --context prod get pods)",
		"C=prod; kubectl --context $C apply",
		"ls | xargs kubectl --context prod apply -f",
		"ssh bastion kubectl --context prod apply",
	)
	m.commands("",
		"kubectl --context staging apply -f prod",
		"echo kubectl --context prod apply",
		"git commit -m 'kubectl --context prod apply'",
		"cat > notes.md <<'END'\nkubectl --context prod apply\nEND",
	)
	m.bash("echo 'unclosed", "ask:r@user")
	m.want("PowerShell", object{"command": "Get-Date; kubectl --context 'prod' apply"}, denied)
	m.want("mcp__ov__vault_run", object{"command": []string{"kubectl", "--context", "prod", "apply"}}, denied)
}

func TestPathRules(t *testing.T) {
	m := setup{user: quiet + rule("r", "deny", "path = 'db/migrations/**'", "access = 'write'") +
		rule("s", "ask", "path = '*.dump'") +
		rule("t", "log", "command = 'rm *'", "path = 'cache'")}.on(t)
	file, dump := m.write("db/migrations/1.sql", ""), m.write("data/prod.dump", "")
	m.must(os.Symlink(filepath.Dir(file), filepath.Join(m.place.Project, "link")))
	m.want("Edit", object{"file_path": file, "old_string": "a", "new_string": "b"}, denied)
	m.want("Write", object{"file_path": "link/new.sql", "content": ""}, denied)
	m.want("Read", object{"file_path": file}, "")
	m.want("Read", object{"file_path": dump}, "ask:s@user")
	m.want("mcp__pg__restore", object{"dumpFile": "data/prod.dump"}, "ask:s@user")
	m.want("mcp__chat__post", object{"text": "data/prod.dump"}, "")
	m.commands(denied,
		"echo x >> db/migrations/1.sql",
		"cd db && sed -i s/a/b/ migrations/1.sql",
		"rm -r db",
		"mv db/migrations/1.sql x",
		"rm db/*/1.sql",
	)
	m.commands("ask:s@user",
		"cat data/*",
		"unheard-of --from=data/prod.dump",
		"wc < data/prod.dump",
		"find . -name '*.dump' -delete",
	)
	m.commands("",
		"cat db/migrations/1.sql > copy.sql",
		"grep -r x .",
		"echo data/prod.dump",
		"unheard-of v1.dump",
		"rm x; cat cache/y",
		"rm link",
		"find . -name '*.pyc' -delete",
	)
	m.bash("rm cache/y", "log:t@user")
}

func TestHostRules(t *testing.T) {
	m := setup{user: quiet + rule("r", "deny", "host = '*.prod.example.com'")}.on(t)
	m.want("WebFetch", object{"url": "https://u@API.prod.example.com:8443/x"}, denied)
	m.want("mcp__browser__open", object{"tabs": []string{"https://a.prod.example.com"}}, denied)
	m.want("mcp__chat__post", object{"text": "see https://a.prod.example.com for more"}, "")
	m.commands(denied,
		"curl -s a.prod.example.com/x",
		"ssh me@a.prod.example.com ls",
		"psql -h db.prod.example.com",
		"unheard-of https://a.prod.example.com",
		"git clone https://git.prod.example.com/a.git",
		"psql postgres://db.prod.example.com/app",
	)
	m.commands("",
		"curl https://example.com/?next=a.prod.example.com",
		"echo https://a.prod.example.com",
		"grep -r https://a.prod.example.com .",
	)
}

func TestWhere(t *testing.T) {
	const where = `where = ["$[?(@.env == 'prod' && @.rows > 10)]", "$.force"]`
	m := setup{user: rule("r", "deny", "tool = 'mcp__db'", where)}.on(t)
	m.want("mcp__db__drop", object{"env": "prod", "rows": 11}, denied)
	m.want("mcp__db__drop", object{"force": true}, denied)
	m.want("mcp__db__drop", object{"env": "prod", "rows": 10, "force": false}, "")
	m.want("mcp__other__drop", object{"force": true}, "")
}

func TestAllow(t *testing.T) {
	rules := rule("go", "allow", "command = ['go test *', 'git *', 'mkdir *']") +
		rule("head", "allow", "command = 'head *'") +
		rule("out", "allow", "path = 'out/**'") +
		rule("docs", "allow", "host = 'go.dev'")
	m := setup{user: rules}.on(t)
	m.must(os.Symlink(m.write("main.go", ""), filepath.Join(filepath.Dir(m.write("out/a", "")), "link")))
	m.commands("allow:go@user", "go test ./...", "timeout 60 go test ./... 2>&1", "go test >/dev/null", "mkdir -p a/b")
	m.bash("go test ./... | head -5", "allow:go@user allow:head@user")
	m.bash("go test > out/log", "allow:go@user allow:out@user")
	m.commands("",
		"go test && make", "go test $(make)",
		"go test > main.go", "go test > out/link", "go test > $OUT", "head < main.go",
		"GOFLAGS=-exec=x go test", "PATH=.; go test", "export GOFLAGS=-x; go test",
		"./go test", "go test $FLAGS", "$GO test",
		"echo x > out/a", "curl https://go.dev", "xargs go test", "",
	)
	m.want("Bash", object{"command": "go test", "dangerouslyDisableSandbox": true}, "")
	m.want("Write", object{"file_path": "out/b", "content": "x"}, "allow:out@user")
	m.want("WebFetch", object{"url": "https://go.dev/doc"}, "allow:docs@user")
	m.want("PowerShell", object{"command": "go test"}, "")
	m.want("mcp__ov__vault_run", object{"command": []string{"go", "test"}}, "")
	m.want("mcp__web__post", object{"url": "https://go.dev"}, "")
	m.want("WebSearch", object{"query": "x"}, "")

	watched := "[builtin]\ngit-force-push = 'monitor'\n" + rules
	for _, s := range []setup{{user: rules}, {user: rules, flags: "--monitor"}, {user: watched}} {
		verdicts, _ := s.on(t).call("Bash", object{"command": "git push --force origin main"}, nil)
		if strings.Contains(spell(verdicts), "allow") {
			t.Errorf("a guard objects, yet: %s", spell(verdicts))
		}
	}
	setup{user: rules, flags: "--monitor"}.on(t).bash("go test", "(allow:go@user)")
	setup{team: rule("r", "ask", "command = 'go *'"), user: rules}.on(t).bash("go test", "ask:r@team")
}

func TestAllowThroughWrappers(t *testing.T) {
	const commands = "command = ['uv run pytest *', 'npx tsc *', 'pnpm exec *', 'find *', 'bash test.sh']"
	m := setup{user: rule("r", "allow", commands)}.on(t)
	m.commands("allow:r@user", "uv run pytest -q", "bash test.sh", "timeout 60 npx tsc --noEmit")
	m.commands("",
		"pytest -q",
		"uv run deploy pytest",
		"pnpm exec deploy",
		"npx tsc; tsc",
		"find . -name a -exec deploy {} +",
	)
}

func TestAllowStopsShort(t *testing.T) {
	m := setup{user: rule("all", "allow", "tool = ['Write', 'Ask*', 'Exit*']") +
		rule("editor", "allow", "path = '.vscode/**'") +
		rule("cp", "allow", "command = ['cp *', 'git status']") +
		rule("text", "allow", "where = '$[?(@.command =~ /^make/)]'") +
		rule("dev", "allow", "tool = 'mcp__db'", `where = ["$.rows[?(@.env == 'dev')]", "$.env == 'dev'"]`)}.on(t)
	write := func(path, want string) { m.want("Write", object{"file_path": path, "content": "x"}, want) }
	write("a.go", "allow:all@user")
	write(".vscode/tasks.json", "allow:all@user")
	write(".git/hooks/pre-commit", "")
	m.want("AskUserQuestion", object{}, "")
	m.want("ExitPlanMode", object{}, "")
	m.bash("cp a b", "allow:cp@user")
	m.bash("make test", "allow:text@user")
	m.commands("", "cp a .git/hooks/pre-push", `"git status"`, "make; deploy", "make > main.go")

	dev, prod := object{"env": "dev"}, object{"env": "prod"}
	m.want("mcp__db__put", dev, "allow:dev@user")
	m.want("mcp__db__put", object{"rows": []object{dev, dev}}, "allow:dev@user")
	for _, input := range []object{
		{"rows": []object{dev, prod}},
		{"rows": []object{dev, {}}},
		{"env": "prod", "note": dev},
		{"note": dev},
	} {
		m.want("mcp__db__put", input, "")
	}

	e := event.NewWrite(m.place, "a.go", "x")
	e.Planning = true
	if got := spell(m.check(e)); got != "" {
		t.Errorf("a write in plan mode: %s", got)
	}
}

func TestMask(t *testing.T) {
	const account = `pattern = 'acct=(?P<value>\d+)'`
	m := setup{user: rule("a", "mask", "tool = 'mcp__a'", "where = '$.customer'") +
		rule("b", "mask", "tool = 'mcp__b'", "classes = 'email'") +
		rule("c", "mask", "tool = 'mcp__c'", "where = '$.public'", "fields = '$..body'", account)}.on(t)
	for _, c := range []struct {
		tool  string
		input object
		want  string
	}{
		{
			"mcp__a__x",
			object{"customer": object{"name": "Ada", "tags": []string{"x"}}, "n": 1},
			`{"customer":{"name":"MASKED","tags":["MASKED"]},"n":1}`,
		},
		{"mcp__a__x", object{"customer": 7}, `"deny"`},
		{"mcp__b__x", object{"text": "to ada@example.com."}, `{"text":"to MASKED."}`},
		{
			"mcp__c__x",
			object{"body": "acct=12 x", "public": true, "title": "acct=3"},
			`{"body":"acct=MASKED x","public":true,"title":"acct=3"}`,
		},
	} {
		_, reply := m.call(c.tool, c.input, nil)
		if !strings.Contains(reply, c.want) || strings.Contains(reply, `"allow"`) {
			t.Errorf("%v: %s", c.input, reply)
		}
	}
	m.want("mcp__c__x", object{"body": "acct=12"}, "")

	mail := rule("m", "mask", "classes = 'email'")
	setup{project: mail}.on(t).bash("notify ada@example.com", "ask:m@project")
	setup{user: mail}.on(t).want("mcp__ov__vault_create_secret", object{"name": "A", "value": "ada@example.com"}, "")
	unmasking := setup{team: rule("r", "deny", "command = 'deploy *'"), user: rule("m", "mask", "pattern = '#'")}.on(t)
	unmasking.bash("true # ; deploy", "deny:r@team rewrite:m@user")
}

func TestRedactAndWithhold(t *testing.T) {
	m := setup{project: rule("pii", "redact", "classes = ['email', 'card']", "pattern = 'text'") +
		rule("f", "redact", "fields = ['$..salary', '$.stderr']") +
		rule("w", "withhold", "command = 'report *'") +
		rule("x", "withhold", "pattern = 'CONFIDENTIAL'")}.on(t)
	blocks := func(text string) []object { return []object{{"type": "text", "text": text}} }
	for _, c := range []struct {
		tool, command string
		result        any
		want          string
	}{
		{"mcp__a__x", "", blocks("ada@example.com 4111111111111111"), `[{"text":"<pii> <pii>","type":"text"}]`},
		{
			"mcp__a__x",
			"",
			blocks(`[{"id":1,"salary":{"base":10,"note":"a"}}]`),
			`"[{\"id\":1,\"salary\":{\"base\":\"<f>\",\"note\":\"<f>\"}}]"`,
		},
		{"mcp__a__x", "", `{"salary":"10"}`, `"{\"salary\":\"<f>\"}"`},
		{"mcp__a__x", "", object{"salary": 10}, "[Result withheld]"},
		{"Bash", "ls", object{"stdout": "a", "stderr": "b\nc"}, `{"stderr":"<f>\n<f>","stdout":"a"}`},
		{
			"Bash",
			"ls",
			object{"stdout": "text", "contextOfTheOutput": "a"},
			`{"contextOfTheOutput":"a","stdout":"<pii>"}`,
		},
		{"Bash", "report q3 | head", object{"stdout": "a"}, "the rule w of the project policy withholds"},
		{"Bash", "ls", object{"stdout": "CONFIDENTIAL"}, "the rule x"},
	} {
		want := strings.NewReplacer("<pii>", redact.Marker("pii"), "<f>", redact.Marker("f")).Replace(c.want)
		if _, reply := m.call(c.tool, object{"command": c.command}, c.result); !strings.Contains(reply, want) {
			t.Errorf("%v:\n got %s\nwant %s", c.result, reply, want)
		}
	}
	if _, reply := m.call("Bash", object{"command": "ls"}, object{"stdout": "salary: 10"}); reply != "" {
		t.Errorf("a clean result gets %s", reply)
	}
}

// TestPublishedPolicies loads every TOML block of the manual, and the starter with its
// examples switched on, and runs their examples.
func TestPublishedPolicies(t *testing.T) {
	m := setup{}.on(t)
	sources := []string{policy.Starter, regexp.MustCompile(`(?m)^#(\S)`).ReplaceAllString(policy.Starter, "$1")}
	policies := regexp.MustCompile("(?s)```toml\n(.*?)```|^(# A team-sized.*)")
	for _, path := range []string{"../../../docs/policy.md", "../../../docs/teams.md", "testdata/hundred.toml"} {
		page, err := os.ReadFile(path)
		m.must(err)
		for _, block := range policies.FindAllStringSubmatch(string(page), -1) {
			sources = append(sources, block[1]+block[2])
		}
	}
	ran := 0
	for _, source := range sources {
		if !strings.Contains(source, "version = 1") {
			source = "version = 1\n" + source
		}
		parsed, err := document.Parse([]byte(source))
		if err != nil {
			t.Fatalf("%v in\n%s", err, source)
		}
		for _, trial := range (&policy.Layer{Owner: policy.User, Policy: parsed}).Test(m.place, agents.Describe) {
			if ran++; !trial.Passed {
				t.Error(trial)
			}
		}
	}
	if ran < 30 {
		t.Errorf("only %d examples were found", ran)
	}
}
