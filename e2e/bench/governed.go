package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/ov-guard/ov/e2e/internal/toolcache"
)

// signPolicy signs the checkout's policy of 100 rules as team.bundle.
func (l *lab) signPolicy() {
	repository, err := toolcache.Repository()
	l.check(err)
	rules, err := os.ReadFile(filepath.Join(repository, "ov/internal/policy/testdata/hundred.toml"))
	l.check(err)
	l.do(l.ov("policy", "keygen"))
	l.do(l.ov("policy", "sign", l.write("team.toml", string(rules))))
}

func (l *lab) joinTeam() {
	l.signPolicy()
	l.do(l.ov("policy", "join", "team.bundle", "--key", filepath.Join(l.dir, ".config/ov/signing.pub")))
	l.do(l.beforeBash("kubectl --context billing-prod get pods").wanting("billing-deploy"))
}

func policyRows() []row {
	governed := func(name string, call func(*lab) job) row {
		return row{"Policy of 100 rules, " + name, func(l *lab) []job {
			plain := call(l).as("no policy")
			l.moveHome(l.programs)
			l.joinTeam()
			return []job{call(l), plain}
		}, []target{adds(1.5)}}
	}
	return []row{
		governed("Bash", func(l *lab) job { return l.beforeBash(shortCommand) }),
		governed("Write 2 KB", func(l *lab) job { return l.beforeWrite(l.source.first(2 * kb)) }),
		governed("result 30 KB", func(l *lab) job { return l.afterBash(l.source.first(30 * kb)) }),
		alone("`ov policy test`, 100 rules", func(l *lab) job {
			l.signPolicy()
			return l.ov("policy", "test", "team.toml")
		}),
		alone("`ov policy sync`, 100 rules", func(l *lab) job {
			l.joinTeam()
			return l.ov("policy", "sync")
		}),
	}
}

// writeTranscript makes a session of about that size, in which each request is followed by that many calls.
func (l *lab) writeTranscript(size, callsPerRequest int) string {
	var transcript strings.Builder
	add := func(entry object, content any) {
		entry["message"] = object{"content": content}
		transcript.WriteString(l.json(entry))
	}
	for call := 0; transcript.Len() < size; call++ {
		if call%callsPerRequest == 0 {
			add(object{"type": "user", "promptSource": "typed"}, "Fix the next failing test.")
		}
		input := object{"command": fmt.Sprintf("go test ./pkg%d 2>&1 | tail -n 200", call)}
		use := object{"type": "tool_use", "id": "toolu_1", "name": "Bash", "input": input}
		result := object{"type": "tool_result", "tool_use_id": "toolu_1", "content": l.source.text[call*kb%mb:][:8*kb]}
		add(object{"type": "assistant", "cwd": l.project}, []object{use})
		add(object{"type": "user"}, []object{result})
	}
	return l.write(transcriptFile, transcript.String())
}

// reviewRows ask a model that answers at once, so all of the time is ov's own.
func reviewRows() []row {
	review := func(name string, size, callsPerRequest int) row {
		return alone("Review, "+name, func(l *lab) job {
			url := l.serve(func(w http.ResponseWriter, r *http.Request) {
				_, _ = io.Copy(io.Discard, r.Body)
				const approval = `{"type":"tool_use","name":"verdict","input":{"decision":"allow"}}`
				fmt.Fprint(w, `{"stop_reason":"tool_use","content":[`+approval+`]}`)
			})
			l.do(l.ov("review", "enable", "--allow-root", "--base-url", url))
			l.writeTranscript(size, callsPerRequest)
			call := toolCall("Bash", object{"command": shortCommand})
			prompt := l.hook("permission-request", "PermissionRequest", call)
			// No run may reuse the last one's verdict.
			prompt.reset = func() error { return os.RemoveAll(filepath.Join(l.dir, ".local/state/ov/review")) }
			return prompt.wanting(`"behavior":"allow"`)
		}, within(10))
	}
	return []row{
		review("50 KB transcript", 50*kb, 20),
		review("50 MB transcript", 50*mb, 20),
		review("50 MB since the last request", 50*mb, mb),
	}
}
