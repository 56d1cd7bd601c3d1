package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// timed is a line of the table, and the way to measure it.
type timed struct {
	row
	measure func(*lab, time.Duration) (measurement, error)
}

// clientRows time a Bash call in the real Claude Code, from the model's reply to the next request.
func clientRows() []timed {
	twice := []target{timesPeer(2, "two empty hooks")}
	return append([]timed{
		{row{name: "Added to Claude Code's 10th call", targets: twice}, addedAround(10, 6, 8)},
		{row{name: "Added to Claude Code's 500th call", targets: twice}, addedAround(500, 50, 1)},
	}, otherClientRows(twice)...)
}

// addedAround measures the calls that are within spread of one, in some sessions.
func addedAround(call, spread, sessions int) func(*lab, time.Duration) (measurement, error) {
	return func(l *lab, _ time.Duration) (measurement, error) {
		defer l.close()
		var times addedTimes
		for range sessions {
			everything := l.everything("claude-code")
			clients := []*client{l.client(func() {}), l.client(l.addEmptyHooks), l.client(everything)}
			times.take(l, clients, call, spread)
			if l.err == nil && !bytes.Contains(clients[2].last, []byte("Deploy with [REDACTED")) {
				l.check(errors.New("ov's module was not at work"))
			}
			for _, c := range clients {
				c.stop()
			}
			if l.err != nil {
				return measurement{}, l.err
			}
		}
		return times.measurement(), nil
	}
}

// addedTimes are those of calls with no hooks, and what two empty hooks and ov add to them.
type addedTimes struct{ bare, byHooks, byOV []time.Duration }

// take has the three clients take turns call by call, so that a busy moment costs them alike.
func (t *addedTimes) take(l *lab, clients []*client, call, spread int) {
	for n := 1; n <= call+spread && l.err == nil; n++ {
		var took [3]time.Duration
		for _, i := range rand.Perm(len(clients)) {
			took[i] = l.call(clients[i], fmt.Sprint("echo call ", n))
		}
		if n >= call-spread {
			t.bare = append(t.bare, took[0])
			t.byHooks, t.byOV = append(t.byHooks, took[1]-took[0]), append(t.byOV, took[2]-took[0])
		}
	}
}

func (t *addedTimes) measurement() measurement {
	return measurement{
		ov: median(t.byOV), others: []float64{median(t.byHooks), median(t.bare)},
		labels: []string{"two empty hooks add", "the call alone"},
	}
}

func (l *lab) addEmptyHooks() {
	handler := object{"type": "command", "command": filepath.Join(l.programs, "empty")}
	hook := []object{{"matcher": "*", "hooks": []object{handler}}}
	l.write("../.claude/settings.json", l.json(object{"hooks": object{"PreToolUse": hook, "PostToolUse": hook}}))
}

// everything installs all of ov, in a project that has a credential file and a vault.
func (l *lab) everything(agent string) func() {
	return func() {
		l.write(".env", "PORT=3000\nAPI_TOKEN="+l.token()+"\nDB_PASSWORD="+l.randomText(20)+"\n")
		l.do(l.ov("vault", "generate", "SESSION_SECRET"))
		l.do(l.ov("install", agent, "--allow-root"))
	}
}

// client is a running agent whose model waits to be told each command.
type client struct {
	requests chan []byte
	commands chan string
	exited   chan struct{}
	last     []byte
	stop     func()
}

// client starts Claude Code in a new home, and waits for its first request.
func (l *lab) client(setUp func()) *client {
	l.moveHome(l.programs)
	l.write("CLAUDE.md", "Deploy with "+l.token()+"\n") // Only the module redacts this.
	setUp()
	c := newClient()
	cmd := exec.Command(filepath.Join(l.programs, "claude"),
		"-p", "Do the task.", "--allowedTools", "Bash", "--permission-mode", "default")
	cmd.Dir, cmd.Env = l.project, slices.Concat(l.env, []string{
		"ANTHROPIC_BASE_URL=" + l.serve(c.answer), "ANTHROPIC_API_KEY=none",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"SHELL=/bin/bash", "TMPDIR=" + l.dir,
	})
	return l.start(c, cmd)
}

func newClient() *client {
	return &client{requests: make(chan []byte, 1), commands: make(chan string), exited: make(chan struct{})}
}

func (l *lab) start(c *client, cmd *exec.Cmd) *client {
	c.stop = func() {
		close(c.commands)
		<-c.exited
	}
	go func() {
		_ = cmd.Run() // An early end shows as a request that never comes.
		close(c.exited)
	}()
	l.await(c)
	return c
}

func (l *lab) call(c *client, command string) time.Duration {
	start := time.Now()
	select {
	case c.commands <- command:
	case <-c.exited:
	}
	l.await(c)
	return time.Since(start)
}

func (l *lab) await(c *client) {
	select {
	case c.last = <-c.requests:
	case <-c.exited:
		l.check(errors.New("the client ended early"))
	}
}

// answer is the Messages API. It calls Bash with the next command, and ends the turn when there is none.
func (c *client) answer(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":"Done."}`, "end_turn"
	id := rand.Uint64()
	if bytes.Contains(body, []byte(`"input_schema"`)) {
		c.requests <- body
		if command, ok := <-c.commands; ok {
			block, stop = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":"Bash","input":{}}`, id), "tool_use"
			delta = fmt.Sprintf(`{"type":"input_json_delta","partial_json":%q}`, fmt.Sprintf(`{"command":%q}`, command))
		}
	}
	const usage = `"usage":{"input_tokens":10,"output_tokens":10}`
	message := fmt.Sprintf(`{"id":"msg_%d","role":"assistant","model":"m","content":[],%s}`, id, usage)
	var events strings.Builder
	for _, e := range [...]struct{ name, members string }{
		{"message_start", `,"message":` + message},
		{"content_block_start", `,"index":0,"content_block":` + block},
		{"content_block_delta", `,"index":0,"delta":` + delta},
		{"content_block_stop", `,"index":0`},
		{"message_delta", fmt.Sprintf(`,"delta":{"stop_reason":%q},%s`, stop, usage)},
		{"message_stop", ""},
	} {
		fmt.Fprintf(&events, "event: %s\ndata: {\"type\":%q%s}\n\n", e.name, e.name, e.members)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = io.WriteString(w, events.String())
}
