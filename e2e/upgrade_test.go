//go:build e2e

package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/ov-guard/ov/e2e/harness"
)

// What testdata/v0.1/make.sh gave to the released binary.
const (
	oldProject      = "/usr/share"
	oldProjectValue = "quince-project-nine"
	oldGlobalValue  = "quince-global-nine"
	oldPassphrase   = "quince-backup-nine"
	// These two follow "ghp_". Both were denied, and then the first was allowed.
	oldAllowed, oldDenied = "q7Lw2ZrT9xKd4VbN6mYc1HsJ8fGp3AeU5oRi", "Tn4Xc8Bv2Mz6Lk1Jh9Gf5Ds3Ap7Qw0Er8Yui"
)

// upgraded returns a home that 0.1 made, in which only the binary has been replaced.
func upgraded(t *testing.T) (*harness.Sandbox, *reviewer) {
	t.Helper()
	s, mock := harness.New(t), new(reviewer)
	s.Run("tar", "-C", s.Home, "-xzpf", s.CopyFromRepository("e2e/testdata/v0.1", "~/fixture")+"/home.tar.gz")
	here := strings.NewReplacer("@HOME@", s.Home, "http://127.0.0.1:9", s.Serve(mock))
	for _, path := range append(s.FilesHolding(s.Home, "@HOME@"), "~/.config/ov/review.json") {
		s.Write(path, here.Replace(s.Read(path)))
	}
	if err := os.Symlink(s.Bin, s.Path("~/bin")); err != nil {
		t.Fatal(err)
	}
	return s, mock
}

func TestWhatVersion01StoredOpensWhole(t *testing.T) {
	t.Parallel()
	s, _ := upgraded(t)
	s.Dir = oldProject
	s.Env["ALLOWED"], s.Env["DENIED"] = "ghp_"+oldAllowed, "ghp_"+oldDenied
	s.Env["VALUES"], s.Env["PASSPHRASE"] = oldProjectValue+" "+oldGlobalValue+" 3000", oldPassphrase
	const hasValues = `ov run -- sh -c 'test "$DB_PASSWORD $ANTHROPIC_API_KEY $PORT" = "$VALUES"'`
	const privileged = "'docker run --privileged example/server:1.0'"

	// Each is a command of 0.1's manual, with the exit status that it gives there.
	for _, c := range []struct {
		command string
		status  int
		shows   string
	}{
		{"ov log --here --last 10 --json | grep -c '\"session\":\"old\"'", 0, "2"},
		{"ov log --since 2020-01-01 --summary", 0, "mcp-allow"},
		{"ov allow --list", 0, "github-token"},
		{`echo "$ALLOWED" | ov scan -`, 0, ""},
		{`ov check "echo $ALLOWED > /tmp/a.txt"`, 0, ""},
		{"ov allow", 0, "Allowed 1 value"},
		{`ov check "echo $DENIED > /tmp/a.txt"`, 0, ""},
		{`ov allow --remove "$(ov log --json | head -n 1 | cut -d'"' -f6)"`, 0, "Removed"},
		{`ov check "echo $ALLOWED > /tmp/a.txt"`, 1, "github-token"},

		{hasValues, 0, ""},
		{"ov run --secret DB_PASSWORD=PW -- printenv PW", 0, redacted + "DB_PASSWORD"},
		{"ov run -- printenv PORT", 0, "3000"},
		{"ov vault list --json", 0, "DB_PASSWORD"},
		{"ov vault status", 0, "key.txt"},
		{"ov vault projects", 0, oldProject},
		{"ov vault generate NEW --length 20 && ov vault rm NEW && " + hasValues, 0, ""},
		{`mv ~/.local/share/ov/vault ~/aside && printf %s "$PASSPHRASE" | ov vault restore ~/backup.age`, 0, ""},
		{hasValues, 0, ""},

		{"ov policy check && ov policy test && ov policy show", 0, "customer-data"},
		{"ov check 'kubectl --context prod apply'", 1, "no-prod-deploys"},
		{"ov check 'git push --force'", 1, "deny: git-force-push"},
		{"ov check --read /tmp/my.wallet", 1, "show-credential-file"},
		{"ov check 'source .env && npm test'", 0, ""},
		{"ov check 'touch banned'", 1, "team-rule"},
		{"ov policy status --json", 0, `"serial": 7`},
		{"ov policy sign ~/team.toml --serial 8 && ov policy sync && ov policy status --json", 0, `"serial": 8`},

		{"ov mcp scan --no-osv --rescan " + privileged, 0, "findings"},
		{"ov mcp triage 31934e8c45 open && ov mcp scan --no-osv " + privileged, 1, "31934e8c45"},
		{"ov review status", 0, "77"},
		{"ov review test 'npm test'", 0, "allow"},
		{"ov rules git-force-push && ov detectors && ov mcp audit --no-osv", 0, "github-token"},

		{"ov review disable && ov mcp uninstall claude-code && ov hook uninstall claude-code", 0, ""},
		{"cat ~/.claude.json ~/.claude/settings.json | grep -e bin/ov -e mine -c", 0, "1"},
		{"ov hook install claude-code --guards secrets,files,commands,fetch,redact,mcp --monitor", 0, "hooks"},
		{"ov policy leave && cd ~/project && ov check 'touch banned'", 0, ""},
	} {
		out := s.Try(s.Command("sh", "-c", c.command))
		if out.Status != c.status || !strings.Contains(out.Stdout, c.shows) {
			t.Errorf("%s: want %d and %q, got %+v", c.command, c.status, c.shows, out)
		}
	}
}

func TestWhatVersion01InstalledStillGuards(t *testing.T) {
	t.Parallel()
	s, mock := upgraded(t)
	settings, key := s.Read("~/.claude/settings.json"), s.StripeKey()
	s.Write("app.log", "saw "+oldGlobalValue+" and "+key+" for a@example.com\n")

	// The first session has the vault indexed, with no command of the user's.
	withPrompts(s, harness.Bash("touch reviewed")).WantOK(0)
	if asked := mock.received(); len(asked) != 1 || asked[0].header.Get("X-Api-Key") != oldGlobalValue {
		t.Errorf("the reviewer got %d requests, or another key", len(asked))
	}
	s.Await("the vault's index", func() bool { return s.Exists("~/.local/share/ov/vault/global.age.index") })

	run := s.Claude(
		harness.Write(s.Path("key.txt"), s.GitHubToken()),
		harness.Bash("touch banned"),
		harness.Read(s.Path("app.log")),
		harness.Bash("cat app.log; false"),
		harness.Call("mcp__ov__vault_list_secrets", harness.Input{}),
	)
	run.WantStopped(0, "vault_create_secret")
	run.WantStopped(1, "team-rule")
	run.WantOK(2, redacted+"ANTHROPIC_API_KEY", redacted+"customer-data")
	run.WantStopped(3, redacted+"ANTHROPIC_API_KEY")
	run.WantOK(4, "ANTHROPIC_API_KEY")
	run.WantNotSent(key, oldGlobalValue)
	s.Play(harness.Session{Prompt: "Use " + key, MayEndEarly: true}).WantNotSent(key)
	s.OV("doctor")
	if s.Read("~/.claude/settings.json") != settings {
		t.Error("the settings changed by themselves")
	}

	// Installing again replaces the entries, and does not add to them.
	s.InstallHooks()
	now := s.Read("~/.claude/settings.json")
	once := strings.Count(now, "pre-tool-use") == 1 && strings.Count(now, "permission-request") == 1
	if !once || !strings.Contains(now, `"mine"`) {
		t.Errorf("the settings are now %s", now)
	}
}
