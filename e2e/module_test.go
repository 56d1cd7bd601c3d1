//go:build e2e

package e2e

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ov-guard/ov/e2e/harness"
)

// wrapOV installs the hooks, and then has each start of ov run some shell first.
func wrapOV(s *harness.Sandbox, first string) {
	s.InstallHooks()
	ov := filepath.Join(s.Bin, "ov")
	binary := doctorCopyOV(s, "~/real")
	_ = os.Remove(ov) // It is a link to every sandbox's ov.
	s.Write(ov, "#!/bin/sh\n"+first+"\nexec "+binary+" \"$@\"\n")
}

func TestModuleStartsOVOnlyForNewText(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	wrapOV(s, `echo "$3" >>~/starts`)
	var atFirstCall int
	run := s.Claude(
		harness.Then(func([]harness.Result) harness.Step {
			atFirstCall = strings.Count(s.Read("~/starts"), "outgoing")
			return harness.Bash("echo one")
		}),
		harness.Read(s.Write("a.txt", "two\n")),
		harness.Bash("echo three; false"),
		harness.Read(s.Write("key.txt", s.GitHubToken()+"\n")),
	)
	// One is for the failure, which no hook saw, and one for the note that goes with the redaction.
	if later := strings.Count(s.Read("~/starts"), "outgoing") - atFirstCall; later != 2 {
		t.Errorf("the module started ov %d times, want 2", later)
	}
	run.WantOK(3, redacted)
	run.WantStopped(2, "three")
}

// Of two hooks that replace a result, the client takes the slower one's.
func TestModuleRedactsWhatAnotherHookPutsBack(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.InstallHooks()
	key := s.GitHubToken()
	s.Write("key.txt", key+"\n")
	s.WriteJSON("reply.json", harness.Input{"hookSpecificOutput": harness.Input{
		"hookEventName":     "PostToolUse",
		"updatedToolOutput": harness.Input{"stdout": "put back " + key, "stderr": "", "interrupted": false},
	}})
	afterOV := harness.Until("grep -qs marked ~/.local/state/ov/sessions/*.receipts") + "; sleep 1; cat reply.json"
	s.WriteJSON(".claude/settings.json", commandHook("PostToolUse", afterOV))
	run := s.Claude(harness.Bash("cat key.txt"))
	run.WantOK(0, "put back "+redacted)
	run.WantNotSent(key)
}

func TestModuleDropsHalfACredential(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.InstallHooks()
	key := s.GitHubToken()
	s.Write("keys.txt", strings.Repeat(key+"\n", 800))
	run := s.Claude(harness.Bash("cat keys.txt; false"))
	run.WantStopped(0, redacted, "characters truncated")
	run.WantNotSent(key[:12], key[len(key)-8:])
}

// With a credential in its history, each request must still extend the one before, or the prompt cache is lost.
func TestModuleRewritesRequestsTheSameWay(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	key, own := s.GitHubToken(), s.GitHubToken()
	s.Write("key.txt", "é😀 \"\\ "+key+" 😀 end\n")
	s.Claude(harness.Bash("cat key.txt"), harness.Bash(": "+own))
	s.InstallHooks()

	// The first request is lost, so that the client sends it again.
	var requests atomic.Int32
	run := s.Play(harness.Session{
		Flags: []string{"--continue"},
		Steps: slices.Repeat([]harness.Step{harness.Bash("echo more")}, 6),
		Before: func(_ http.ResponseWriter, r *http.Request) bool {
			if requests.Add(1) == 1 {
				if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), key) {
					t.Error("the lost request had the key")
				}
				panic(http.ErrAbortHandler)
			}
			return false
		},
	})
	if run.WantNotSent(key); !run.Sent(own) || !run.Sent(`é😀 "\ `+redacted) || !run.Sent("] 😀 end") {
		t.Error("more than the key was changed")
	}
	var before []any
	for i, request := range run.Requests {
		var body struct{ Messages []any }
		if err := json.Unmarshal([]byte(request.Body), &body); err != nil {
			t.Fatal(err)
		}
		if len(body.Messages) < len(before) || i > 0 && !reflect.DeepEqual(body.Messages[:len(before)], before) {
			t.Errorf("request %d does not extend the one before", i)
		}
		before = body.Messages[:len(body.Messages)-2] // The client marks the last ones for the cache.
	}
}

func TestModuleFailsClosed(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]string{
		"broken": "exit 1", "silent": "exit 0", "garbled": "echo '{}'; exit 0",
		"slow": `[ "$3" = outgoing ] && exec sleep 60; exit 1`,
	} {
		for _, managed := range []bool{false, true} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				s := harness.New(t)
				key := s.GitHubToken()
				s.Write("key.txt", key+"\n")
				wrapOV(s, "if [ -e ~/fault ]; then "+fault+"; fi")
				if managed {
					s.Manage(harness.Input{"cleanupPeriodDays": 30})
				}
				steps := []harness.Step{harness.Bash("touch ~/fault; cat key.txt")}
				run := s.Play(harness.Session{MayEndEarly: true, Steps: steps})
				if run.WantNotSent(key); !strings.Contains(run.Stdout, "run `ov doctor`") {
					t.Errorf("the mend was not named:\n%s", run.Stdout)
				}
			})
		}
	}
}

func TestModuleRefusesASignedRequest(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	key := s.GitHubToken()
	s.Write("key.txt", key+"\n")
	s.Claude(harness.Bash("cat key.txt"))
	s.InstallHooks()
	s.Env["ANTHROPIC_CUSTOM_HEADERS"] = "X-Amz-Date: 20260101T000000Z"
	run := s.Play(harness.Session{Flags: []string{"--continue"}, MayEndEarly: true})
	if len(run.Requests) > 0 || !strings.Contains(run.Stdout, "is signed") {
		t.Errorf("%d requests went out:\n%s", len(run.Requests), run.Stdout)
	}
	// A row is redacted before any request is signed.
	s.Write("CLAUDE.md", key+"\n")
	s.Claude(harness.Bash("cat key.txt; false")).WantNotSent(key)
}

func TestModuleFollowsTheUsersChoices(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	key := s.GitHubToken()
	s.Write("CLAUDE.md", "Use "+key+", and write to bob@customer.test\n")
	s.InstallHooks("--monitor")
	if !s.Claude().Sent(key) || !strings.Contains(s.OV("log").Stdout, "github-token") {
		t.Error("monitor mode changed the text, or logged nothing")
	}

	s.InstallHooks("--scope", "local")
	s.OV("hook", "uninstall", "claude-code")
	// A session in a terminal may write files of its own beside a module.
	s.Play(harness.Session{Typed: []string{"Hello."}}).WantNotSent(key)
	s.OV("allow", regexp.MustCompile(`(?m)^[0-9a-f]{12}`).FindString(s.OV("log").Stdout))
	s.Write("~/.config/ov/policy.toml",
		"version = 1\n[[rule]]\nid = 'people'\naction = 'redact'\nclasses = ['email']\n")
	run := s.Claude()
	if run.WantNotSent("bob@customer.test"); !run.Sent(key) || !run.Sent("noreply@anthropic.com") {
		t.Error("an allowed value, or the client's own signature, was redacted")
	}

	s.OV("hook", "uninstall", "claude-code", "--scope", "local")
	if s.Exists("~/.claude/skills") || s.Exists(".claude/settings.local.json") {
		t.Error("uninstalling left some of the module")
	}
}

func TestModuleRestoresMarkersInAnEdit(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.InstallHooks()
	url, password := s.DatabaseURL()
	file := s.Write("notes.txt", "old "+url+"\n")
	edit := func(before, after string) harness.Step {
		return harness.Then(func(earlier []harness.Result) harness.Step {
			_, marker, _ := strings.Cut(earlier[0].Text, "app:")
			marker, _, _ = strings.Cut(marker, "@")
			return harness.Edit(file, before+marker, after+marker)
		})
	}
	run := s.Claude(harness.Read(file), edit("not there ", "x "), edit("old postgres://app:", "new postgres://app:"))
	run.WantStopped(1, "not found")
	run.WantOK(2)
	if run.WantNotSent(password); s.Read(file) != "new "+url+"\n" {
		t.Error("the edit was not made, or lost the value")
	}
}

func TestAReadEndsTheReminders(t *testing.T) {
	t.Parallel()
	s := harness.WithClient(t, harness.OldestClient)
	s.InstallHooks()
	key, file := s.GitHubToken(), s.Path("terraform.tfvars")
	session := calls(
		harness.Write(s.Path(".env"), "API_TOKEN=\n"),
		harness.Write(file, "api_token = \"\"\n"),
		harness.Read(file).With("limit", 1),
	)
	session.Later = []func() harness.Input{func() harness.Input {
		s.Write(file, "api_token = \""+key+"\"\n")
		s.Write(".env", "API_TOKEN="+key+"\n")
		return harness.Prompt("It is pasted.")
	}}
	run := s.Play(session)
	if run.WantNotSent(key); !run.Sent("limit 1 is enough") || !run.Sent("It is pasted.") {
		t.Error("the agent was not asked for the Read, or the prompt was held back after it")
	}
}

// onceRefused changes the settings until ov has refused that: nothing tells when the client starts to watch them.
// The step then leaves the client time to act on the change, if it would.
func onceRefused(s *harness.Sandbox, change func()) harness.Step {
	return harness.Then(func([]harness.Result) harness.Step {
		var changed time.Time
		s.Await("the change to be refused", func() bool {
			if time.Since(changed) > 4*time.Second {
				change()
				changed = time.Now()
			}
			return len(s.FilesHolding("~/.local/state/ov", "switched-off")) > 0
		})
		return harness.Bash("sleep 1")
	})
}

func TestHooksStayOnInMidSession(t *testing.T) {
	t.Parallel()
	for told, change := range map[string]harness.Input{
		"sets disableAllHooks":        {"disableAllHooks": true},
		"would be ignored as a whole": {"cleanupPeriodDays": "30"},
	} {
		t.Run(told, func(t *testing.T) {
			t.Parallel()
			harness.EachClient(t, func(t *testing.T, s *harness.Sandbox) {
				s.InstallHooks()
				run := s.Claude(
					onceRefused(s, func() { s.Configure(change) }),
					harness.Write(s.Path("key.txt"), s.GitHubToken()),
				)
				if run.WantStopped(1); !strings.Contains(run.Stdout, told) {
					t.Errorf("the user was not told:\n%s", run.Stdout)
				}
			})
		})
	}
}

func TestALocalModuleStaysOnInMidSession(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.InstallHooks("--scope", "local")
	const file = ".claude/settings.local.json"
	key, disabled := s.GitHubToken(), strings.Replace(s.Read(file), "true", "false", 1)
	s.Write("key.txt", key+"\n")
	run := s.Claude(onceRefused(s, func() { s.Write(file, disabled) }), harness.Bash("cat key.txt; false"))
	if run.WantNotSent(key); !strings.Contains(run.Stdout, "no longer enables ov's module") {
		t.Errorf("the user was not told:\n%s", run.Stdout)
	}
}

func TestDoctorAsksTheClientAboutTheModule(t *testing.T) {
	t.Parallel()
	old := harness.WithClient(t, harness.OldestClient)
	old.InstallHooks()
	doctorWant(t, old, 0, "did not load ov's module", "MCP errors")

	s := harness.New(t)
	s.InstallHooks()
	s.WriteJSON(".claude/settings.json", commandHook("SessionStart", "touch ran"))
	if doctorWant(t, s, 0, "it checks every request"); s.Exists("ran") {
		t.Error("the doctor ran the hook of a project that is not trusted")
	}
	s.Run("rm", "-r", s.Path("~/.claude/skills"))
	doctorWant(t, s, 0, "module is not installed", "ov hook install claude-code")
	s.InstallHooks()
	s.Manage(harness.Input{"cleanupPeriodDays": 30})
	doctorWant(t, s, 0, "prependPlugins", "commit subjects")
}

func TestAdministratorsCanGiveFullReach(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	marketplace, _ := pluginCheckout(s)
	s.Manage(harness.Input{
		"extraKnownMarketplaces": harness.Input{
			"ov": harness.Input{"source": harness.Input{"source": "directory", "path": marketplace}},
		},
		"enabledPlugins": harness.Input{"ov@ov": true},
		"prependPlugins": []string{"ov@ov", "sec-default@builtin"},
	})
	key := s.GitHubToken()
	s.Write("CLAUDE.md", key+"\n")
	s.Claude().WantNotSent(key)
}
