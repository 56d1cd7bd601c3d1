//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ov-guard/ov/e2e/harness"
)

// ownSecrets gives a sandbox passwords that look like prose, and the calls that print them.
func ownSecrets(s *harness.Sandbox) (values []string, steps []harness.Step) {
	phrase := func() string {
		values = append(values, fmt.Sprintf("quince-ladder-%s-nine", strings.ToLower(s.Random(5))))
		return values[len(values)-1]
	}
	const dotenv = "PORT=3000\nSESSION_SECRET=%s\nDATABASE_URL=postgres://app:%s@db/shop\n"
	s.Write(".env", fmt.Sprintf(dotenv, phrase(), phrase()))
	s.Write("services/mail/.env", "SMTP_PASS="+phrase()+"\n")
	s.Write("~/.netrc", "machine example.com login me password "+phrase()+"\n")
	s.Env["DEPLOY_TOKEN"] = phrase()
	stored := phrase()
	s.Pipe(stored, "ov", "vault", "set", "STORED")
	s.Write("app.log", "the server said "+stored+"\n")

	s.Write("config.js", `module.exports = require("fs").readFileSync(".env", "utf8")
		.split(/[\n=]/).filter((_, i) => i % 2)`)
	s.Write("start.sh", ". services/mail/.env\ntrue \"$SMTP_PASS\"\n")
	s.Write("report", "#!/bin/sh\nawk '{print $NF}' ~/.netrc; printenv DEPLOY_TOKEN\n")
	return values, []harness.Step{
		harness.Bash(`node -e "console.log(require('./config'))"`),
		harness.Bash("bash -x start.sh"),
		harness.Bash("./report"),
		harness.Read(s.Path("app.log")),
	}
}

func TestOwnSecretsDoNotReachTheModel(t *testing.T) {
	t.Parallel()
	for _, guarded := range []bool{true, false} {
		s := harness.New(t)
		s.Need("node")
		values, steps := ownSecrets(s)
		if guarded {
			s.InstallHooks()
		}
		run := s.Claude(steps...)
		for i, value := range values {
			if run.Sent(value) == guarded {
				t.Errorf("guarded %v: value %d sent %v", guarded, i, run.Sent(value))
			}
		}
		if guarded {
			run.WantOK(0, "3000", redacted+"SESSION_SECRET", "postgres://app:"+redacted+"DATABASE_URL")
			run.WantOK(3, redacted+"STORED")
		}
	}
}

func TestUTF16DoesNotReachTheModel(t *testing.T) {
	t.Parallel()
	for _, guarded := range []bool{true, false} {
		s := harness.New(t)
		key := s.StripeKey()
		wide := func(text string) string { return strings.Join(strings.Split(text, ""), "\x00") }
		s.Write("notes.txt", "\xff\xfe"+wide("key "+key+"\r\n")+"\x00")
		if guarded {
			s.InstallHooks()
		}
		for route, session := range map[string]harness.Session{
			"cat":     {Steps: []harness.Step{harness.Bash("cat notes.txt")}},
			"mention": {Prompt: "Look at @notes.txt"},
		} {
			run := s.Play(session)
			// The client may put a space for each NUL.
			spaced := strings.ReplaceAll(wide(key), "\x00", " ")
			if sent := run.Sent(key) || run.Sent(wide(key)) || run.Sent(spaced); sent == guarded {
				t.Errorf("guarded %v: %s sent %v: %#v", guarded, route, sent, run.Results)
			}
		}
	}
}
