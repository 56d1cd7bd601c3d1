package agents

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/runtime/hook"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// recorded is a hook's agent and event, its envelope, and what the call does. Cursor's follow its documents.
type recorded struct{ entry, word, envelope, want string }

func recordings(tb testing.TB) (all []recorded) {
	tb.Helper()
	text, err := os.ReadFile("testdata/envelopes.txt")
	if err != nil {
		tb.Fatal(err)
	}
	for block := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
		call, want, _ := strings.Cut(block, "\n")
		fields := strings.SplitN(call, " ", 3)
		all = append(all, recorded{fields[0], fields[1], fields[2], want})
	}
	return all
}

func (r recorded) decode(home string) (adapter.Call, error) {
	command, err := hookcmd.Parse([]string{"hook", r.entry, r.word})
	if err != nil {
		return nil, err
	}
	at := event.Place{Home: dirs.Home(home), Dir: "/home/dev/project"}
	return Adapter(command.Agent).Decode(command, []byte(r.envelope), at)
}

func summary(e *event.Event) string {
	verbs := map[event.Kind]string{
		event.Read: "read", event.Search: "search", event.Write: "write", event.Delete: "delete", event.Copy: "copy",
		event.Run: "run", event.Fetch: "fetch", event.CallServer: "call",
	}
	var actions, shown []string
	for _, a := range e.Actions {
		path, _ := filepath.Rel(e.Launch, a.Path)
		object := path + a.Command + a.URL + a.Server
		actions = append(actions, verbs[a.Kind]+" "+object+" "+a.ServerTool)
	}
	text := fmt.Sprintf("%s %s: %s", e.Agent, e.Class, strings.ReplaceAll(strings.Join(actions, ", "), " ,", ","))
	for _, result := range e.Result {
		if result.Role == event.Content {
			shown = append(shown, result.Value)
		}
	}
	if shown != nil {
		text += " -> " + strings.Join(shown, "|")
	}
	return strings.Join(strings.Fields(text), " ")
}

func TestRecordedEnvelopes(t *testing.T) {
	for _, r := range recordings(t) {
		for _, start := range []string{"", adapter.ByteOrderMark} {
			r.envelope = start + r.envelope
			if call, err := r.decode("/home/dev"); err != nil || summary(call.Event()) != r.want {
				t.Errorf("%s\ngot  %s, %v\nwant %s", r.envelope, summary(call.Event()), err, r.want)
			}
		}
	}
}

// FuzzDecode checks that whatever arrives, a call that can be stopped is refused aloud.
func FuzzDecode(f *testing.F) {
	all := recordings(f)
	for i, r := range all {
		f.Add(uint(i), r.envelope)
		f.Add(uint(i), r.envelope[:len(r.envelope)-9])
	}
	f.Fuzz(func(t *testing.T, index uint, envelope string) {
		r := all[index%uint(len(all))]
		r.envelope = envelope
		call, _ := r.decode("/home/dev")
		call.Reply(verdict.Outcome{})
		refusal := call.Reply(verdict.Fit([]verdict.Verdict{verdict.ParseError.Verdict()}, call.Abilities()))
		if call.Event().Phase != event.AfterTool && !strings.Contains(string(refusal.Stdout), "parse_error") {
			t.Errorf("%+v is refused with %q", r, refusal.Stdout)
		}
	})
}

func TestTwoHooksAnswerOnce(t *testing.T) {
	own := recorded{entry: "copilot", word: "pre-tool-use"}
	own.envelope = `{"sessionId":"s","timestamp":1,"toolName":"bash","toolArgs":{"command":"COMMAND"}}`
	imported := recorded{entry: string(agent.ClaudeCode.ID), word: "pre-tool-use"}
	imported.envelope = `{"hook_event_name":"PreToolUse","session_id":"s","timestamp":"1",` +
		`"tool_name":"Bash","tool_input":{"command":"COMMAND"}}`
	home := t.TempDir()
	for i, step := range []struct {
		hook            recorded
		command         string
		monitor         bool
		decision        verdict.Decision
		replied, logged bool
	}{
		// An imported hook alone answers every call, repeats included.
		{imported, "a", false, verdict.Ask, true, true},
		{imported, "a", false, verdict.Ask, true, true},
		// One answer covers one call, and no other.
		{own, "b", false, verdict.Ask, true, true},
		{imported, "c", false, verdict.Ask, true, true},
		{imported, "b", false, verdict.Ask, false, false},
		{imported, "b", false, verdict.Ask, true, true},
		// A denial is said twice.
		{own, "d", false, verdict.Deny, true, true},
		{imported, "d", false, verdict.Deny, true, false},
		// A hook that only monitors does not answer for one that enforces.
		{own, "e", true, verdict.Deny, false, true},
		{imported, "e", false, verdict.Deny, true, true},
	} {
		step.hook.envelope = strings.Replace(step.hook.envelope, "COMMAND", step.command, 1)
		call, err := step.hook.decode(home)
		if err != nil {
			t.Fatal(err)
		}
		answer := Once(event.Agent(step.hook.entry), func(r hook.Request) hook.Answer {
			verdicts := []verdict.Verdict{{Decision: step.decision, Monitored: r.Monitor}}
			return hook.Answer{Verdicts: verdicts, Reply: r.Reply(verdict.Fit(verdicts, r.Abilities()))}
		})(hook.Request{Call: call, Options: hookcmd.Options{Monitor: step.monitor}})
		replied, logged := answer.Reply.Stdout != nil, answer.Verdicts != nil
		if replied != step.replied || logged != step.logged {
			t.Errorf("step %d: replied is %v, and logged %v", i, replied, logged)
		}
	}
}

func TestAResultIsWithheldWhenNothingArrives(t *testing.T) {
	for profile, replacing := range map[*agent.Profile]string{
		&agent.ClaudeCode: "updatedToolOutput", &agent.Copilot: "modifiedResult", &agent.Cursor: "updated_mcp",
	} {
		for _, entry := range []event.Agent{profile.ID, agent.ClaudeCode.ID} {
			at := event.Place{Environ: []string{profile.ProjectVariable + "=/project"}}
			call, _ := Adapter(entry).Decode(hookcmd.Command{Agent: entry, Phase: event.AfterTool}, nil, at)
			refusal := call.Reply(verdict.Fit([]verdict.Verdict{verdict.ParseError.Verdict()}, call.Abilities()))
			if !strings.Contains(string(refusal.Stdout), replacing) {
				t.Errorf("%s, through the hook of %s, gets %q", profile.ID, entry, refusal.Stdout)
			}
		}
	}
}
