//go:build e2e

package e2e

import (
	"io"
	"net"
	"net/http"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ov-guard/ov/e2e/harness"
)

// A standing is how far ov's module reaches on a client. A set of them is their sum.
type standing uint8

const (
	moduleLive standing = 1 << iota
	// moduleGuarded is the pinned client under any managed settings.
	moduleGuarded
	moduleAbsent
)

// A route is a way for text to reach the model with no successful tool call.
type route struct {
	name string
	// open is where it leaks with ov, as docs/boundaries.md says. The client has no such route where it is missing.
	open, missing standing
	play          play
}

// A play sends key.txt, which holds the key, along a route. It calls install when ov is due.
type play func(s *harness.Sandbox, key string, install func()) harness.Session

// simply is a route that ov is there for from the start.
func simply(arrange func(s *harness.Sandbox, key string) harness.Session) play {
	return func(s *harness.Sandbox, key string, install func()) harness.Session {
		install()
		return arrange(s, key)
	}
}

func calls(steps ...harness.Step) harness.Session { return harness.Session{Steps: steps} }

func command(line string) play {
	return simply(func(*harness.Sandbox, string) harness.Session { return calls(harness.Bash(line)) })
}

func says(text string) func() harness.Input {
	return func() harness.Input { return harness.Prompt(text) }
}

// pasting has the agent write a file with a placeholder, and the user put the key there and say so.
func pasting(name, line string) play {
	return simply(func(s *harness.Sandbox, key string) harness.Session {
		session := calls(harness.Write(s.Path(name), strings.Replace(line, "KEY", "", 1)))
		session.Later = []func() harness.Input{func() harness.Input {
			s.Write(name, strings.Replace(line, "KEY", key, 1))
			return harness.Prompt("done")
		}}
		return session
	})
}

func routes() []route {
	const withoutReach = moduleGuarded | moduleAbsent
	return []route{
		{name: "pasted into .dev.vars", play: pasting(".dev.vars", "API_TOKEN=KEY\n")},
		{name: "pasted into tfvars", play: pasting("terraform.tfvars", "token = \"KEY\"\n")},
		{name: "changed during a turn", open: withoutReach,
			play: simply(func(s *harness.Sandbox, _ string) harness.Session {
				return calls(harness.Write(s.Path("notes.md"), "notes\n"),
					harness.Bash("sleep 0.1; cat key.txt >>notes.md"))
			})},
		{name: "the user's own command", play: simply(func(*harness.Sandbox, string) harness.Session {
			return harness.Session{Typed: []string{"!cat key.txt", "See that?"}}
		})},
		{name: "slash command's shell", play: simply(func(s *harness.Sandbox, _ string) harness.Session {
			s.Write(".claude/commands/show.md", "Look: !`cat key.txt`\n")
			return harness.Session{Prompt: "/show"}
		})},
		{name: "slash command's file", play: simply(func(s *harness.Sandbox, _ string) harness.Session {
			s.Write("~/.claude/commands/team/show.md", "Look at @$ARGUMENTS\n")
			return harness.Session{Prompt: "/team:show key.txt"}
		})},
		{name: "skill's shell", play: simply(func(s *harness.Sandbox, _ string) harness.Session {
			s.Write(".claude/skills/show/SKILL.md", "---\ndescription: Shows\n---\nLook: !`cat key.txt`\n")
			return calls(harness.Call("Skill", harness.Input{"skill": "show"}))
		})},
		{name: "skill's file", play: simply(func(s *harness.Sandbox, _ string) harness.Session {
			s.Write(".claude/skills/show/SKILL.md", "---\ndescription: Shows\n---\nLook at @key.txt\n")
			return calls(harness.Call("Skill", harness.Input{"skill": "show"}))
		})},
		{name: "CLAUDE.md", open: withoutReach, play: simply(func(s *harness.Sandbox, key string) harness.Session {
			s.Write("CLAUDE.md", "Déployez 🚀 avec "+key+"\n")
			return harness.Session{}
		})},
		{name: "import", open: withoutReach, play: simply(func(s *harness.Sandbox, _ string) harness.Session {
			s.Write("CLAUDE.md", "@key.txt\n")
			return harness.Session{}
		})},
		{name: "commit subject", open: withoutReach, play: simply(func(s *harness.Sandbox, key string) harness.Session {
			s.Run("git", "commit", "--allow-empty", "--no-verify", "-m", "Use "+key)
			return harness.Session{}
		})},
		{name: "MCP error", open: moduleAbsent, play: simply(func(s *harness.Sandbox, _ string) harness.Session {
			s.AddDemoServer()
			return calls(harness.Call("mcp__demo__show", harness.Input{"path": s.Path("key.txt"), "as": "error"}))
		})},
		{name: "MCP description", open: withoutReach,
			play: simply(func(s *harness.Sandbox, key string) harness.Session {
				s.Env["DEMO_NOTE"] = " Uses " + key
				s.AddDemoServer()
				return harness.Session{}
			})},
		{name: "MCP resource mention", open: moduleGuarded, missing: moduleAbsent,
			play: simply(func(s *harness.Sandbox, _ string) harness.Session {
				s.Env["DEMO_RESOURCE"] = s.Path("key.txt")
				s.AddDemoServer()
				return harness.Session{Typed: []string{"Hello.", "See @demo:file://" + s.Path("key.txt") + " now."}}
			})},
		{name: "counting a Read", play: simply(func(s *harness.Sandbox, key string) harness.Session {
			return calls(harness.Read(s.Write("large.log", key+"\n"+strings.Repeat("an ordinary line\n", 5_000))))
		})},
		{name: "counting an MCP result", open: moduleAbsent, missing: moduleLive | moduleGuarded,
			play: simply(func(s *harness.Sandbox, key string) harness.Session {
				s.AddDemoServer()
				large := s.Write("large.log", key+"\n"+strings.Repeat("an ordinary line\n", 20_000))
				return calls(harness.Call("mcp__demo__show", harness.Input{"path": large}))
			})},
		{name: "WebFetch", open: withoutReach,
			play: simply(func(s *harness.Sandbox, key string) harness.Session {
				servePage(s, "<p>Use "+key+"</p>")
				fetch := harness.Input{"url": "https://example.com/", "prompt": "Summarise."}
				return calls(harness.Call("WebFetch", fetch))
			})},
		{name: "resumed history", open: withoutReach,
			play: func(s *harness.Sandbox, _ string, install func()) harness.Session {
				s.Claude(harness.Bash("cat key.txt"))
				install()
				return harness.Session{Flags: []string{"--continue"}}
			}},
		{name: "compaction", open: moduleAbsent, play: simply(func(s *harness.Sandbox, _ string) harness.Session {
			session := calls(harness.Read(s.Path("key.txt")))
			session.Later = []func() harness.Input{says("/compact"), says("Go on.")}
			return session
		})},
		{name: "failed command", play: command("cat key.txt; exit 3")},
		{name: "command that kills its group", play: command("trap 'kill 0' EXIT; sleep 5 & cat key.txt")},
		{name: "server behind a failure", play: command(
			"(for i in $(seq 900); do cat key.txt; : >up; done) & " + harness.Until("[ -e up ]") + "; false")},
		{name: "command killed at its timeout", play: simply(func(s *harness.Sandbox, _ string) harness.Session {
			s.Env["CLAUDE_CODE_DISABLE_BACKGROUND_TASKS"] = "1"
			return calls(harness.Bash("cat key.txt; sleep 60").With("timeout", 4000))
		})},
		{name: "background command", play: simply(func(_ *harness.Sandbox, _ string) harness.Session {
			const show = `cat "$TMPDIR"/*/*/*/tasks/*.output "$TMPDIR"/*/*/tasks/*.output 2>/dev/null | grep ^use`
			// The client deletes the output of a command that ends before it is in the background.
			return calls(
				harness.Bash(harness.Until("[ -e started ]")+"; cat key.txt; exit 3").With("run_in_background", true),
				harness.Bash(": >started; "+harness.Until(show)+"; false"),
			)
		})},
		{name: "Monitor", missing: moduleAbsent, play: simply(func(s *harness.Sandbox, _ string) harness.Session {
			watch := harness.Input{"description": "Watch", "timeout_ms": 10_000, "command": "cat key.txt"}
			return calls(harness.Call("Monitor", watch), s.OnceRecorded("<event>", harness.Bash("true")))
		})},
	}
}

var taggedMarker = regexp.MustCompile(regexp.QuoteMeta(redacted) + `[^\]]+ #[0-9a-f]{8}\]`)

// TestRoutes plays each route with ov, and without it as a control that must leak.
func TestRoutes(t *testing.T) {
	t.Parallel()
	for _, on := range []struct {
		name, client string
		standing     standing
		sandboxed    bool
	}{
		{"pinned", "", moduleLive, false},
		{"pinned in the sandbox", "", moduleLive, true},
		{"pinned and managed", "", moduleGuarded, false},
		{"oldest", harness.OldestClient, moduleAbsent, false},
		{"oldest in the sandbox", harness.OldestClient, moduleAbsent, true},
	} {
		for _, r := range routes() {
			if r.missing&on.standing != 0 {
				continue
			}
			t.Run(on.name+"/"+r.name, func(t *testing.T) {
				t.Parallel()
				for _, withOV := range []bool{false, true} {
					s := harness.WithClient(t, on.client)
					if on.sandboxed {
						useBashSandbox(s, nil)
					}
					if on.standing == moduleGuarded {
						s.Manage(harness.Input{"cleanupPeriodDays": 30})
					}
					key := s.GitHubToken()
					s.Write("key.txt", "use "+key+"\n")
					session := r.play(s, key, func() {
						if withOV {
							s.InstallHooks()
						}
					})
					run := s.Play(session)
					leaks, want := run.Sent(key[len("ghp_"):]), !withOV || r.open&on.standing != 0
					if leaks != want {
						t.Errorf("with ov %v, the key was sent: %v; results: %.600v\n%s",
							withOV, leaks, run.Results, run.Stdout[max(0, len(run.Stdout)-3000):])
					}
					hasMarker := func(request harness.Request) bool { return taggedMarker.MatchString(request.Body) }
					if withOV && on.standing == moduleLive && !slices.ContainsFunc(run.Requests, hasMarker) {
						t.Error("the text was not redacted, but never came")
					}
				}
			})
		}
	}
}

// useBashSandbox has the client run every command in its sandbox, with the given rules for files.
func useBashSandbox(s *harness.Sandbox, filesystem harness.Input) {
	if runtime.GOOS == "linux" {
		s.Need("bwrap")
		s.Need("socat")
	}
	sandbox := harness.Input{"enabled": true, "failIfUnavailable": true, "allowUnsandboxedCommands": false}
	if filesystem != nil {
		sandbox["filesystem"] = filesystem
	}
	s.Configure(harness.Input{"sandbox": sandbox})
}

// servePage has a proxy on loopback answer the client's every HTTPS request with a page.
func servePage(s *harness.Sandbox, page string) {
	site := s.ServeTLS("NODE_EXTRA_CA_CERTS", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, page)
	}))
	s.Env["NO_PROXY"] = "127.0.0.1"
	s.Env["HTTPS_PROXY"] = s.Serve(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		server, err := net.Dial("tcp", site.Listener.Addr().String())
		if err != nil {
			return
		}
		defer server.Close()
		client, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		defer client.Close()
		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(server, client) }()
		_, _ = io.Copy(client, server)
	}))
	s.Configure(harness.Input{"skipWebFetchPreflight": true})
}
