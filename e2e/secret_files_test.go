//go:build e2e

package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/ov-guard/ov/e2e/harness"
)

// markersIn returns the markers in the result of an earlier step.
func markersIn(result harness.Result) []string {
	return regexp.MustCompile(`\[REDACTED by ov: [^\]]+ #\w+\]`).FindAllString(result.Text, -1)
}

func TestFileIsRewrittenThroughItsMarkers(t *testing.T) {
	t.Parallel()
	harness.EachClient(t, func(t *testing.T, s *harness.Sandbox) {
		s.InstallHooks()
		first, second := s.GitHubToken(), s.GitHubToken()
		config := s.Write("config.js", "const a = '"+first+"'\nconst b = '"+second+"'\n")
		rewritten := func(a, b string) string { return "export default {\n  b: '" + b + "',\n  a: '" + a + "',\n}\n" }
		withMarkers := func(step func(a, b string) harness.Step) harness.Step {
			return harness.Then(func(earlier []harness.Result) harness.Step {
				markers := append(markersIn(earlier[0]), "", "")
				return step(markers[0], markers[1])
			})
		}
		run := s.Claude(
			harness.Read(config),
			withMarkers(func(a, b string) harness.Step { return harness.Write(config, rewritten(a, b)) }),
			withMarkers(func(a, _ string) harness.Step { return harness.Write(s.Path("copy.js"), a) }),
			withMarkers(func(a, _ string) harness.Step { return harness.Bash("curl -d '" + a + "' localhost:1") }),
			withMarkers(func(a, _ string) harness.Step { return harness.Edit(config, "a: '"+a, "alpha: '"+a) }),
		)
		run.WantOK(1)
		run.WantStopped(2, "only into the file that it came from")
		run.WantStopped(3, "TOKEN=$(")
		run.WantNotSent(first, second)
		want := rewritten(first, second)
		// Without the module, the client fails an Edit before any hook sees it.
		if s.Version == "2.1.282" {
			run.WantStopped(4, "not found")
		} else {
			run.WantOK(4)
			want = strings.Replace(want, "a: ", "alpha: ", 1)
		}
		if s.Read(config) != want || s.Exists("copy.js") || !run.Sent("leave the marker out of the edit") {
			t.Errorf("the file is now %q", s.Read(config))
		}
	})
}

func TestHardCodedKeysMoveToTheVault(t *testing.T) {
	t.Parallel()
	harness.EachClient(t, func(t *testing.T, s *harness.Sandbox) {
		key := s.StripeKey()
		url, password := s.DatabaseURL()
		s.Write(".gitignore", "config/local.sh\n")
		config := s.Write("config/local.sh", "stripe='"+key+"'\ndatabase='"+url+"'\n")
		s.Write("app.sh", ". ./config/local.sh; printf %s \"$stripe $database\" | cksum; echo \"$stripe $database\"")
		s.InstallHooks()
		s.OV("mcp", "install", "claude-code")

		move := harness.Write(config, "stripe=$STRIPE_KEY\ndatabase=$DATABASE_URL\n")
		run := s.Claude(
			harness.Read(config),
			move,
			harness.Then(func(earlier []harness.Result) harness.Step {
				marker := append(markersIn(earlier[0]), "")[0]
				return vaultTool("create_secret", harness.Input{"name": "STRIPE_KEY", "file": config, "marker": marker})
			}),
			move,
			harness.Bash("ov vault set DATABASE_URL --from config/local.sh --line 2"),
			move,
			harness.Bash("ov run -- sh app.sh"),
		)
		run.WantStopped(1, "only copy", "line 1 (", ", 2 (", "vault_create_secret")
		run.WantOK(2, "stored")
		run.WantStopped(3, "on line 2 (")
		run.WantOK(5)
		run.WantOK(6, vaultChecksum(s, key+" "+url))
		run.WantNotSent(key, password)
		if strings.Contains(s.Read(config), key) {
			t.Error("the key is still in the file")
		}

		s.Pipe("PORT=80\n", "ov", "vault", "import", "--env", "production", "-")
		next := s.Claude(vaultTool("run", harness.Input{"command": []string{"printenv", "PORT"}, "env": "production"}))
		next.WantOK(0, `"80\n"`)
		if !next.Sent("Set: DATABASE_URL, STRIPE_KEY") || !next.Sent("--env production`: PORT") {
			t.Error("the next session was not told the names")
		}
	})
}

func TestDotenvFileIsWorkedOnUnseen(t *testing.T) {
	t.Parallel()
	harness.EachClient(t, func(t *testing.T, s *harness.Sandbox) {
		// Only its place says that so short a value is a secret.
		password, pin := "quince-ladder-nine", "q7"+s.Random(4)
		dotenv := s.Write(".env", "PORT=3000\nDB_PASSWORD="+password+"\nDOOR_PIN="+pin+"\nAPI_KEY=\nMODE=slow\n")
		s.Write(".env.test", "PORT=3001\n")
		if !s.Claude(harness.Read(dotenv)).Sent(pin) {
			t.Fatal("without ov the value is not sent, so this test shows nothing")
		}
		s.InstallHooks()
		run := s.Claude(
			harness.Read(s.Path(".env.test")),
			harness.Read(dotenv),
			harness.Bash("grep PORT .env"),
			harness.Edit(dotenv, "MODE=slow", "MODE=fast"),
			harness.Bash("sed -i.bak 's/^PORT=.*/PORT=4000/' .env && echo DEBUG=1 >> .env"),
			harness.Bash("sed -i.bak '/^DB_PASSWORD=/d' .env"),
		)
		run.WantOK(0, "PORT=3001")
		run.WantStopped(1, "PORT=3000", "DB_PASSWORD (a secret, set)", "API_KEY (empty)")
		run.WantStopped(2, "PORT=3000")
		run.WantOK(3)
		run.WantOK(4)
		run.WantStopped(5, "replace or remove a secret")
		run.WantNotSent(password, pin)
		want := "PORT=4000\nDB_PASSWORD=" + password + "\nDOOR_PIN=" + pin + "\nAPI_KEY=\nMODE=fast\nDEBUG=1\n"
		if s.Read(dotenv) != want {
			t.Errorf("the file is now %q", s.Read(dotenv))
		}
	})
}

func TestVaultIsExportedForAPerson(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	values := "KEY='" + s.PrivateKey() + "'\nPASSWORD=\"it's \\$x#\"\nPORT=1\nURL=\"http://h:${PORT}\"\n"
	s.Pipe(values, "ov", "vault", "import", "-")
	term := openVaultTerminal(t, s)
	term.enter("ov vault export out.env", "Wrote out.env, with 4 values")
	term.enter("ov vault export out.env", "already exists")
	term.enter("ov run -- printenv PASSWORD > dump.txt 2>&1", "WARNING")
	if got := s.Read("out.env"); got != values {
		t.Errorf("got %q", got)
	}
}
